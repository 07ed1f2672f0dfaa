"""Sizes, prints and limits on bytes."""
import filecmp
import io
import os

import numpy
import pytest
from PIL import Image, ImageOps

from support.pictures import psnr, render, rendered
from support.samples.batch import convert_one
from support.samples.card import RGB, saved
from support.scenery import landscape

SCENE = landscape(2, (1800, 1200))
PHOTO = saved(SCENE, "JPEG", quality=95)
NOISE = numpy.random.default_rng(7).integers(0, 256, (400, 600, 3), "u1")


def sizes(line):
    return [Image.open(path).size for path in line["outputs"]]


def test_max_shrinks_and_never_enlarges(tmp_path):
    line = render(tmp_path, PHOTO, {"max": 320}, {"max": 5000}, {"max": 1}, {"max": 320}, {})
    assert sizes(line) == [(320, 213), (1800, 1200), (1, 1), (320, 213), (1800, 1200)]
    assert psnr(Image.open(line["outputs"][0]), SCENE.resize((320, 213), Image.LANCZOS)) > 42


@pytest.mark.parametrize("quality, subsampling", [(92, 2), (100, 0)])
def test_joined_bands_are_as_true_and_as_small_as_one_scan(tmp_path, quality, subsampling):
    pixels = numpy.array(SCENE.crop((0, 0, 1283, 811)))
    pixels[:400, :600] = NOISE
    ours = rendered(tmp_path, saved(pixels, "BMP"), quality=quality)
    theirs = saved(pixels, "JPEG", quality=quality, subsampling=subsampling)
    assert psnr(ours, pixels) > psnr(Image.open(io.BytesIO(theirs)), pixels) - 0.05
    assert os.path.getsize(ours.filename) < 1.01 * len(theirs) + 2000


@pytest.mark.threads
def test_the_bytes_do_not_depend_on_how_many_cores_help(tmp_path):
    source = saved(SCENE, "BMP")
    alone, helped = (convert_one(tmp_path, source, "-j", cores)["outputs"][0] for cores in (1, 5))
    assert filecmp.cmp(alone, helped, shallow=False)


def test_shrinking_does_not_alias(tmp_path):
    stripes = numpy.tile(numpy.array([0, 0, 255], "u1"), (600, 400))
    inside = numpy.asarray(rendered(tmp_path, saved(stripes, "PNG"), max=310))[:, 4:-4]
    assert inside == pytest.approx(85, abs=2)


@pytest.mark.parametrize("keys, size, dpi", [
    ({"print": "L"}, (1500, 1051), 300),
    ({"print": "127x89mm"}, (1500, 1051), 300),
    ({"print": "L", "dpi": 200}, (1000, 701), 200),
    ({"print": "L", "bleed": "2mm"}, (1524, 1075), 300),
    ({"print": "2L"}, (2102, 1500), 300)])
def test_print_fills_its_paper_from_the_middle(tmp_path, keys, size, dpi):
    output = rendered(tmp_path, PHOTO, **keys)
    assert output.size == size and output.info["dpi"] == (dpi, dpi)
    assert psnr(output, ImageOps.fit(SCENE, size, Image.LANCZOS)) > 44


@pytest.mark.parametrize("orientation", [3, 6, 8])
def test_paper_turns_to_match_the_upright_picture(tmp_path, orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    output = rendered(tmp_path, saved(SCENE, "JPEG", quality=95, exif=tags), print="L")
    upright = SCENE.rotate({3: 180, 6: 270, 8: 90}[orientation], expand=True)
    assert output.size == ((1500, 1051) if orientation == 3 else (1051, 1500))
    assert psnr(output, ImageOps.fit(upright, output.size, Image.LANCZOS)) > 44


@pytest.mark.parametrize("size", [(1500, 501), (900, 1051)])
def test_pad_shows_all_of_the_picture_on_white(tmp_path, size):
    picture = SCENE.resize(size)
    line = render(tmp_path, saved(picture, "BMP"), {"print": "L", "fit": "pad"})
    output = Image.open(line["outputs"][0])
    assert psnr(output, ImageOps.pad(picture, output.size, Image.LANCZOS, "white")) > 30
    assert output.getpixel((0, 0)) == (255, 255, 255) and line["notes"] == []


def test_coarse_and_much_cropped_prints_are_noted(tmp_path):
    assert render(tmp_path, PHOTO, {"print": "L"})["notes"] == []
    note, = render(tmp_path, saved(NOISE, "BMP"), {"print": "L"})["notes"]
    assert "114" in note
    note, _ = render(tmp_path, saved(NOISE[:1, :1], "BMP"), {"print": "L"})["notes"]
    assert " 1 dpi" in note
    note, = render(tmp_path, saved(SCENE.crop((0, 0, 1200, 1200)), "BMP"), {"print": "L"})["notes"]
    assert "30" in note


@pytest.mark.parametrize("form", ["BMP", "JPEG"])
def test_max_bytes_lowers_quality_and_then_size(tmp_path, form):
    limits = 1_000_000, 250_000, 20_000
    line = render(tmp_path, saved(NOISE, form, quality=100), *({"max_bytes": n} for n in limits))
    written = [os.path.getsize(path) for path in line["outputs"]]
    assert all(size <= limit for size, limit in zip(written, limits, strict=True))
    assert written[1] > 0.9 * limits[1] and written[2] > 0.8 * limits[2]
    assert sizes(line)[:2] == [(600, 400)] * 2 and sizes(line)[2] < (600, 400)
    assert len(line["notes"]) == 1


def test_a_print_keeps_its_size_or_is_refused(tmp_path):
    assert rendered(tmp_path, PHOTO, print="L", max_bytes=50_000).size == (1500, 1051)
    line = render(tmp_path, PHOTO, {}, {"print": "L", "max_bytes": 10_000})
    assert (line["reason"], line["outputs"]) == ("too-large", [])


def test_a_side_too_long_for_jpeg_is_scaled_down(tmp_path):
    line = render(tmp_path, saved(numpy.full((4, 131_000), 99, "u1"), "PNG"))
    assert sizes(line) == [(65_500, 2)] and len(line["notes"]) == 1
    assert Image.open(line["outputs"][0]).getextrema() == ((99, 99),) * 3


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (40, 1), (17, 33)])
@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_tiny_pictures(tmp_path, form, size):
    colour = tuple(RGB[0, 0])
    file = saved(Image.new("RGB", size, colour), form, progressive=True, quality=98)
    line = render(tmp_path, file, {}, {"max": 8}, {"print": "L", "dpi": 72})
    assert sizes(line)[0] == size
    for path in line["outputs"]:
        assert abs(numpy.asarray(Image.open(path), int) - colour).max() <= 3


def test_a_padded_print_keeps_the_picture_out_of_the_bleed(tmp_path):
    black = saved(numpy.zeros((400, 600, 3), "u1"), "PNG")
    row = numpy.asarray(rendered(tmp_path, black, print="L", fit="pad", bleed="3mm"))[500, :, 0]
    assert len(row) == 1535 and abs(int((row < 128).sum()) - 1500) <= 2
