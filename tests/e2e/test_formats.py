"""Every format, in each of its forms, gives the right picture."""
import struct

import numpy
import pytest
from PIL import Image

from support.samples import documents
from support.samples.batch import convert_all, convert_one, watch_once
from support.samples.card import (BILEVEL, HEIGHT, RGB, WIDTH, difference, linear, pixels_of, saved,
                                  through)
from support.samples.catalogue import JPEG, PNG, SAMPLES
from support.samples.rasters import camera_raw, psd, psd_resource, tiff, tiff_page

PICTURES = [name for name in SAMPLES if name != "zip"]


def size_and_dpi(path):
    with Image.open(path) as picture:
        return picture.size, round(picture.info["dpi"][0])


@pytest.mark.parametrize("name", PICTURES)
def test_sample_shows_the_card(tmp_path, name):
    sample = SAMPLES[name]
    line = convert_one(tmp_path, sample.data)
    assert (line["reason"], line["format"], len(line["outputs"])) == (None, sample.format, 1)
    assert difference(line["outputs"][0], sample.shows) <= sample.slack


def test_density_is_kept(tmp_path):
    resolution = psd_resource(1005, struct.pack(">IHHIHH", 350 << 16, 1, 1, 350 << 16, 1, 1))
    lines = convert_all(tmp_path, {
        "bmp": saved(RGB, "BMP", dpi=(350, 350)),
        "psd": psd(RGB, 3, resources=resolution),
        "tiff": saved(RGB, "TIFF", dpi=(350, 350)),
        "tiff-cm": tiff(tiff_page(RGB, 2, {282: 137.8, 283: 137.8, 296: 3}))})
    for name, line in lines.items():
        assert size_and_dpi(line["outputs"][0]) == ((WIDTH, HEIGHT), 350), name


def test_tiff_pages_may_differ_and_a_fax_is_made_square(tmp_path):
    line = convert_one(tmp_path, tiff(tiff_page(RGB, 2), tiff_page(RGB[::8, ::8], 2, {254: 1}),
                                      tiff_page(BILEVEL[::2], 1, {282: 200.0, 283: 100.0}),
                                      tiff_page(RGB[:32, :48].astype("u2") * 257, 2)))
    for output, wanted in zip(line["outputs"], [RGB, BILEVEL, RGB[:32, :48]], strict=True):
        assert difference(output, wanted) <= 3


def test_tiff_keeps_its_camera_and_is_not_taken_for_raw(tmp_path):
    facts = {271: "NIKON CORPORATION", 33432: "Someone", 36867: "2020:01:02 03:04:05"}
    line = convert_one(tmp_path, tiff(tiff_page(RGB, 2, facts), tiff_page(RGB[::8, ::8], 2)))
    assert (line["format"], len(line["outputs"])) == ("TIFF", 1)
    exif = Image.open(line["outputs"][0]).getexif()
    assert {tag: {**exif, **exif.get_ifd(0x8769)}[tag] for tag in facts} == facts


def test_a_garbled_fax_line_costs_only_that_line(tmp_path):
    fax = bytearray(through("tiffcp -c g3 in out", saved(BILEVEL, "TIFF", "1")))
    fax[101] ^= 0x24
    line = convert_one(tmp_path, bytes(fax))
    wrong_rows = (abs(pixels_of(line["outputs"][0])[..., 0] - BILEVEL) > 128).any(1)
    assert wrong_rows.sum() <= 1


def test_black_at_the_end_of_a_file_is_still_a_picture(tmp_path):
    letterboxed, framed = RGB.copy(), numpy.zeros_like(RGB)
    letterboxed[:16] = letterboxed[-16:] = 0
    framed[16:-16, 16:-16] = RGB[16:-16, 16:-16]
    noisy_bars = letterboxed.copy()
    noisy_bars[-16] = noisy_bars[-15, :40] = noisy_bars[15] = noisy_bars[14, :40] = 1
    for picture in letterboxed, framed, noisy_bars, 0 * RGB:
        lines = convert_all(tmp_path, {"bmp": saved(picture, "BMP"),
                                       "psd": psd(picture, 3, packed=False),
                                       "packed-psd": psd(picture, 3),
                                       "tiff": tiff(tiff_page(picture, 2, deflate=False))})
        for name, line in lines.items():
            assert line["reason"] is None, name
            assert difference(line["outputs"][0], picture) <= 3


def test_gif_frame_lies_on_white_where_it_is_clear_or_absent(tmp_path):
    gif = bytearray(SAMPLES["gif"].data)
    gif[6:10] = struct.pack("<HH", WIDTH + 16, HEIGHT)
    line = convert_one(tmp_path, bytes(gif))
    wanted = numpy.pad(RGB, ((0, 0), (0, 16), (0, 0)), constant_values=255)
    assert difference(line["outputs"][0], wanted) <= 3


def developed_likeness(line):
    """LibRaw chooses the brightness, so only the pattern of a developed picture is known."""
    return numpy.corrcoef(pixels_of(line["outputs"][0]).ravel(), RGB.ravel())[0, 1]


def test_raw_with_a_small_preview_is_developed(tmp_path):
    line = convert_one(tmp_path, camera_raw(linear(RGB), saved(255 - RGB[::2, ::2], "JPEG")))
    assert developed_likeness(line) > 0.95
    assert "Developed" in line["notes"][0]


def test_raw_develop_setting_passes_over_the_preview(tmp_path):
    [line] = watch_once(tmp_path, camera_raw(linear(RGB), saved(255 - RGB, "JPEG")), "raw: develop")
    assert developed_likeness(line) > 0.95


def test_raw_preview_is_turned_and_credited_as_the_raw_says(tmp_path):
    line = convert_one(tmp_path, camera_raw(linear(RGB), JPEG, orientation=8))
    assert difference(line["outputs"][0], numpy.rot90(RGB)) <= 3
    exif = Image.open(line["outputs"][0]).getexif()
    assert (exif[272], exif[315]) == ("Model 1", "A. Photographer")
    assert exif.get_ifd(0x8769)[36867] == "2024:05:06 07:08:09"


def test_svg_loads_nothing_from_outside_and_says_so(tmp_path):
    (tmp_path / "secret.png").write_bytes(saved(0 * RGB, "PNG"))
    line = convert_one(tmp_path, documents.svg_of(
        documents.address(PNG), tmp_path / "secret.png", f"file://{tmp_path}/secret.png",
        "../../secret.png"))
    assert difference(line["outputs"][0], RGB) <= 3
    assert "linked" in line["notes"][0]


@pytest.mark.parametrize("stated", ["image/png", "image/jpg", "img/png"])
def test_svg_shows_its_picture_whatever_type_it_is_said_to_be(tmp_path, stated):
    address = documents.address(JPEG).replace("image/png", stated)
    line = convert_one(tmp_path, documents.svg_of(address))
    assert difference(line["outputs"][0], RGB) <= 3
    assert line["notes"] == []


@pytest.mark.parametrize("attributes, size", [
    ('width="96" height="48"', (300, 150)), ('viewBox="5 5 96 48"', (300, 150)),
    ('width="100%" height="100%" viewBox="0 0 96 48"', (300, 150)),
    ('width="127mm" height="89mm"', (1500, 1051))])
def test_svg_is_drawn_at_its_size_on_paper(tmp_path, attributes, size):
    line = convert_one(tmp_path, f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}/>'.encode())
    assert size_and_dpi(line["outputs"][0]) == (size, 300)


@pytest.mark.parametrize("write", [
    lambda text: f'<img src="{text}">'.replace("+", "&#x2B;"),
    lambda text: f"<div style=\"background: url({text.replace('+', '%2B')})\">",
    lambda text: f"export default '{text}'",
    lambda text: '{"photo": "%s"}' % text.replace("/", "\\/"),
    lambda text: "<img src='%s'>" % "\n  ".join(text[i:i + 76] for i in range(0, len(text), 76)),
    lambda text: "<html>" + "<p>words</p>" * 5000 + f"<img src={text} alt=photo>"])
def test_picture_in_a_page_is_found_however_it_is_written(tmp_path, write):
    line = convert_one(tmp_path, write(documents.address(JPEG)).encode())
    assert difference(line["outputs"][0], RGB) <= 3
    assert "web page" in line["notes"][0]
