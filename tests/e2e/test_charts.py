"""Colour charts in awkward forms, each with its known answer in tests/samples/MANIFEST.tsv."""
import base64
import csv

import numpy
import pytest
from PIL import Image

from support import pictures, product

SAMPLES = product.ROOT / "tests/samples"
ROWS = list(csv.DictReader((SAMPLES / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["path"])
def test_chart(tmp_path, row):
    converted = product.convert(SAMPLES / row["path"], "-o", tmp_path)
    assert converted.line["reason"] == (row["reason"] or None)
    assert len(converted.outputs) == int(row["pages"] or 0)
    if row["expect"] == "quarantine":
        return
    for path in converted.outputs:
        pictures.assert_plain(path)
    first = Image.open(converted.outputs[0])
    size = int(row["width"]), int(row["height"])
    assert first.size == pytest.approx(size, rel=float(row["size_slack"] or 0))
    if row["dpi"]:
        assert first.info["dpi"] == (int(row["dpi"]),) * 2
    wanted = numpy.frombuffer(base64.b64decode(row["look"]), "u1").reshape(4, 6, 3)
    assert pictures.delta_e(pictures.patches(first.filename), wanted) <= float(row["delta_e"])
