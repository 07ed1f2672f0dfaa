"""What the zip reader makes of members, and of zips that are locked, damaged or too large."""
import pathlib
import struct
import zipfile

import pytest

from support.samples.batch import convert_all, watch_once
from support.samples.card import RGB, difference, through
from support.samples.catalogue import JPEG, PNG
from support.samples.documents import zipped


def reasons(tmp_path, data):
    lines = convert_all(tmp_path, {"order.zip": data})
    for line in lines.values():
        assert all(difference(output, RGB) <= 3 for output in line["outputs"])
    return {name: line["reason"] for name, line in lines.items() if name != "order.zip"}


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2,
                                    zipfile.ZIP_LZMA])
def test_a_damaged_member_costs_only_itself(tmp_path, method):
    data = bytearray(zipped({"a.png": PNG, "b.jpg": JPEG, "c.png": PNG}, method))
    data[data.index(b"b.jpg") + 300] ^= 0xFF
    assert reasons(tmp_path, bytes(data)) == {"a.png": None, "b.jpg": "damaged", "c.png": None}


def test_a_locked_member_costs_only_itself(tmp_path):
    locked = through("zip -P secret out.zip locked.png", PNG, "locked.png", "out.zip")
    (tmp_path / "mixed.zip").write_bytes(locked)
    with zipfile.ZipFile(tmp_path / "mixed.zip", "a") as archive:
        archive.writestr("open.png", PNG)
    assert reasons(tmp_path, (tmp_path / "mixed.zip").read_bytes()) == {"locked.png": "password",
                                                                        "open.png": None}


def test_names_in_utf8_and_in_cp932_arrive_whole(tmp_path):
    data = zipped({"写真.png": PNG, "XXXX.png": PNG}).replace(b"XXXX", "表紙".encode("cp932"))
    lines = convert_all(tmp_path, {"order.zip": data})
    assert {pathlib.Path(output).name for line in lines.values()
            for output in line["outputs"]} == {"写真.jpg", "表紙.jpg"}


def test_limits_bound_the_members_and_their_size_even_if_the_headers_lie(tmp_path):
    bomb = zipped({"zeros": bytes(3_000_000)})
    liar = bomb.replace(struct.pack("<I", 3_000_000), struct.pack("<I", 1000))
    many = zipped({f"{number}.png": PNG for number in range(4)})
    for data in bomb, liar, many:
        lines = watch_once(tmp_path, data, limits="{file_size: 1MB, pages: 3}")
        assert [line["reason"] for line in lines if "reason" in line] == ["too-large"]
