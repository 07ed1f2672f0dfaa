"""The peak memory of a job's largest process."""
import numpy
import pytest

from bench.runners import timed
from support.product import BINARY
from support.samples import documents
from support.samples.card import saved
from support.samples.rasters import camera_raw, psd
from support.scenery import landscape

pytestmark = pytest.mark.memory

TWELVE_MEGAPIXELS = {
    "RAW": lambda pixels: camera_raw(pixels.astype("f4") / 255),
    "PSD": lambda pixels: psd(pixels, 3),
    "progressive JPEG": lambda pixels: saved(pixels, "JPEG", progressive=True, subsampling=0),
    "TIFF in one strip": lambda pixels: saved(pixels, "TIFF"),
}


def peak_megabytes(folder, data):
    (folder / "source").write_bytes(data)
    return timed(folder, BINARY, "convert", "-j", 1, "source", "-o", "out",
                 "--thumbnail", 320).megabytes


@pytest.mark.parametrize("kind", TWELVE_MEGAPIXELS)
def test_twelve_megapixels_take_under_150_megabytes(tmp_path, kind):
    pixels = numpy.asarray(landscape(0, (504, 378)).resize((4032, 3024)))
    assert peak_megabytes(tmp_path, TWELVE_MEGAPIXELS[kind](pixels)) < 150


def test_a_long_document_takes_the_memory_of_one_page(tmp_path):
    page = ("0 0 1 rg 50 50 200 300 re f", "/MediaBox[0 0 595 842]")
    one = peak_megabytes(tmp_path, documents.pdf(page))
    assert peak_megabytes(tmp_path, documents.pdf(*[page] * 30)) < 1.2 * one
