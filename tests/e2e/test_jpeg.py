"""JPEG in its many forms: what is kept, what is forgiven, and what is refused."""
import io
import pathlib
import struct

import numpy
import pytest
from PIL import Image, ImageOps

from support import pictures
from support.pictures import APP1, APP2, render, rendered, segment, split, with_segments
from support.samples.batch import convert_all
from support.samples.card import RGB, difference, saved, through
from support.scenery import landscape

GRAIN = numpy.random.default_rng(5).integers(-9, 10, (200, 300, 1))
SCENE = (numpy.asarray(landscape(0, (300, 200))) + GRAIN).clip(0, 255).astype("u1")
PHOTO = saved(SCENE, "JPEG", quality=90)
SCAN = split(PHOTO)[1]
END = b"\xff\xd9"


def cjpeg(options, pixels=SCENE):
    return through(f"cjpeg -quality 95 {options} -outfile out in", saved(pixels, "PPM"))


def exif(tags):
    block = Image.Exif()
    block.update(tags)
    return block.tobytes()


def scan_of(picture):
    return split(pathlib.Path(picture.filename).read_bytes())[1]


def without(jpeg, marker):
    segments, scan = split(jpeg)
    return jpeg[:2] + b"".join(segment(*each) for each in segments if each[0] != marker) + scan


@pytest.mark.parametrize("options", ["", "-sample 2x1", "-sample 1x1", "-optimize", "-restart 1"])
def test_plain_pixels_keep_their_compressed_data(tmp_path, options):
    source = cjpeg(options)
    output = rendered(tmp_path, source)
    assert scan_of(output) == split(source)[1]
    assert output.tobytes() == Image.open(io.BytesIO(source)).tobytes()


HARMLESS = {
    "no end marker": PHOTO[:-2],
    "video after": PHOTO + b"\0\0\0\x18ftypmp42" + bytes(range(256)),
    "zeros after": PHOTO + bytes(5000),
    "fill bytes": PHOTO[:-2] + b"\xff\xff" + END,
    "stray bytes in the header": PHOTO.replace(b"\xff\xdb", b"\0\1\2\xff\xdb", 1),
    "scan header of zeros": PHOTO.replace(b"\x00\x3f\x00" + SCAN, bytes(3) + SCAN),
    "no Huffman tables": without(PHOTO, pictures.DHT),
    "sRGB profile": saved(SCENE, "JPEG", quality=90,
                          icc_profile=pictures.matrix_profile(pictures.SRGB)),
    "XMP": with_segments(PHOTO, segment(APP1, b"http://ns.adobe.com/xap/1.0/\0<x/>")),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_oddities_are_dropped_and_the_data_kept(tmp_path, name):
    assert scan_of(rendered(tmp_path, HARMLESS[name])) == SCAN


@pytest.mark.parametrize("padding", [bytes(500), b"padding " * 60], ids=["zeros", "text"])
@pytest.mark.parametrize("options", ["", "-progressive"])
def test_padding_before_the_end_marker_is_harmless(tmp_path, options, padding):
    source = cjpeg(options)
    output = rendered(tmp_path, source[:-2] + padding + END)
    assert output.tobytes() == rendered(tmp_path, source).tobytes()


@pytest.mark.parametrize("options", [
    "-progressive", "-arithmetic", "-arithmetic -progressive", "-rgb", "-grayscale",
    "-grayscale -sample 2x2", "-sample 1x2", "-sample 4x1", "-sample 3x2", "-sample 2x2,2x1,1x2",
    "-sample 1x1,2x2,2x2", "-sample 2x1 -progressive"])
def test_other_forms_are_made_plain_at_every_size(tmp_path, options):
    source = cjpeg(options, SCENE[:197, :299])
    wanted = Image.open(io.BytesIO(source)).convert("RGB")
    for side, least in ((299, 36), (110, 36), (55, 34), (25, 30)):
        output = rendered(tmp_path, source, max=side)
        assert pictures.psnr(output, wanted.resize(output.size, Image.LANCZOS)) > least, side


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("size", [(96, 64), (83, 51)])
def test_orientation(tmp_path, orientation, size):
    source = saved(RGB[:size[1], :size[0]], "JPEG", quality=98, exif=exif({0x0112: orientation}))
    wanted = ImageOps.exif_transpose(Image.open(io.BytesIO(source)))
    assert pictures.psnr(rendered(tmp_path, source, quality=98), wanted) > 34


@pytest.mark.parametrize("options", ["", "-optimize", "-restart 1", "-progressive", "-arithmetic"])
def test_missing_data_never_gives_a_picture(tmp_path, options):
    whole = cjpeg(options)
    files = {}
    for tenth in range(1, 10):
        at = len(whole) * tenth // 10
        files[f"truncated cut {tenth}"] = whole[:at]
        files[f"truncated zeros {tenth}"] = whole[:at].ljust(len(whole), b"\0")
        files[f"damaged hole {tenth}"] = whole[:at] + bytes(512) + whole[at + 512:]
    reasons = {name: line["reason"] for name, line in convert_all(tmp_path, files).items()}
    assert reasons == {name: name.split()[0] for name in files}


def test_zeros_that_finish_a_scan_early_are_no_padding(tmp_path):
    whole = cjpeg("-progressive")
    end = whole.index(b"\xff\xc4", whole.index(b"\xff\xda"))
    assert render(tmp_path, whole[:end - 100] + bytes(80) + whole[end - 20:])["reason"] == "damaged"


def test_data_that_a_resumed_copy_repeated_is_damage(tmp_path):
    whole = cjpeg("")
    files = {at: whole[:at + 8000] + whole[at:] for at in range(2000, 12000, 1000)}
    lines = convert_all(tmp_path, {str(at): data for at, data in files.items()})
    assert {line["reason"] for line in lines.values()} == {"damaged"}


def test_an_even_gradient_coded_as_zeros_is_no_hole(tmp_path):
    ramp = numpy.tile(numpy.linspace(255, 0, 2048).round().astype("u1")[:, None], (200, 1, 3))
    source = saved(ramp, "JPEG", optimize=True, subsampling=0)
    assert bytes(64) in source
    assert pictures.psnr(rendered(tmp_path, source), ramp) > 45


@pytest.mark.parametrize("comment, size", [(b"Lavc59.37.100", (400, 200)), (b"", (300, 267))])
def test_ffmpeg_gives_a_pixels_shape_the_other_way_round(tmp_path, comment, size):
    wide = PHOTO.replace(b"\0\0\1\0\1", b"\0\0\4\0\3", 1)
    assert rendered(tmp_path, with_segments(wide, segment(0xFE, comment))).size == size


def test_a_cut_is_not_mended_by_an_end_marker(tmp_path):
    assert render(tmp_path, PHOTO[:len(PHOTO) // 2] + END)["reason"] == "truncated"


def test_progressive_file_cut_between_scans_is_truncated(tmp_path):
    whole = cjpeg("-progressive")
    assert render(tmp_path, whole[:whole.rindex(b"\xff\xc4")])["reason"] == "truncated"
    assert render(tmp_path, whole[:-2])["reason"] is None


@pytest.mark.parametrize("padding", [b"", bytes(16)], ids=["bare", "padded"])
@pytest.mark.parametrize("options", ["-optimize", "-progressive"])
def test_blank_paper_coded_as_zeros_is_no_hole(tmp_path, options, padding):
    page = numpy.full((1600, 1200, 3), 255, "u1")
    page[:64, :96] = page[-64:, :96] = RGB
    source = cjpeg(options, page)[:-2] + padding + END
    assert bytes(1024) in source
    assert pictures.psnr(rendered(tmp_path, source), page) > 45


def test_gain_map_and_second_view_are_dropped_with_a_note(tmp_path):
    gain_map = with_segments(PHOTO, segment(APP2, b"urn:iso:std:iso:ts:21496:-1\0"))
    index = b"MPF\0MM\0*" + struct.pack(">IHHHIIII28x", 8, 1, 0xB002, 7, 32, 26, 0, 0x020002)
    stereo = with_segments(PHOTO, segment(APP2, index)) + PHOTO
    for source, words in ((PHOTO + gain_map, "HDR"), (stereo, "several")):
        line = render(tmp_path, source)
        assert words in "".join(line["notes"])
        assert scan_of(Image.open(line["outputs"][0])) == SCAN


def test_twelve_bits_are_unsupported(tmp_path):
    deep = PHOTO.replace(b"\xff\xc0\x00\x11\x08", b"\xff\xc1\x00\x11\x0c")
    assert render(tmp_path, deep)["reason"] == "unsupported"


CREDITS = {0x010F: "Maker", 0x0110: "Model", 0x013B: "Artist", 0x8298: "Copyright"}
TAKEN = {0x9003: "2020:01:02 03:04:05"}
PRIVATE = exif({**CREDITS, 0x010E: "secret", 0x8825: {1: "N", 28: b"secret"},
                0x8769: {**TAKEN, 0x927C: b"secret", 0xA431: "secret"}})


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_exif_keeps_credits_and_nothing_private(tmp_path, form):
    line = render(tmp_path, saved(RGB, form, exif=PRIVATE), {}, {"exif": False})
    kept, bare = (Image.open(path).getexif() for path in line["outputs"])
    assert CREDITS.items() <= dict(kept).items() and TAKEN.items() <= kept.get_ifd(0x8769).items()
    assert b"secret" not in pathlib.Path(line["outputs"][0]).read_bytes()
    assert not bare


def test_density_is_one_value_and_scales_with_the_pixels(tmp_path):
    tags = exif({**CREDITS, 0x011A: 240, 0x011B: 240})
    for options, dpi in (({"dpi": (350, 350)}, 350), ({}, 240)):
        line = render(tmp_path, saved(RGB, "JPEG", exif=tags, **options), {}, {"max": 48})
        for path, wanted in zip(line["outputs"], (dpi, dpi / 2), strict=True):
            output = Image.open(path)
            assert output.info["jfif_density"] == (wanted, wanted)
            assert output.getexif()[0x011A] == wanted


def test_pixels_are_made_square(tmp_path):
    output = rendered(tmp_path, saved(RGB[::2], "JPEG", quality=98, subsampling=0, dpi=(200, 100)))
    assert difference(output.filename, RGB) < 3 and output.info["dpi"] == (200, 200)
