"""Each reason that a file can give, and that no part of a file passes for the whole."""
import gzip
import random
import struct

import numpy
import pytest

from support.samples import documents
from support.samples.batch import convert_all, convert_one, watch_once
from support.samples.card import GREY, HEIGHT, RGB, RGBA, WIDTH, difference, linear, saved, through
from support.samples.catalogue import PNG, SAMPLES
from support.samples.documents import CARD_CONTENT, pdf, zipped
from support.samples.rasters import bmp, camera_raw, psd, psd_resource, radiance, tiff, tiff_page

HUGE = 60000
NOISE = numpy.random.default_rng(4).integers(1, 256, RGB.shape, "u1")


def with_size(data, at, layout):
    return data[:at] + struct.pack(layout, HUGE, HUGE) + data[at + struct.calcsize(layout):]


def with_zeros(data, start, end=None):
    return data[:start] + bytes(len(data[start:end])) + data[start:][len(data[start:end]):]


def cr3(sample_at):
    tables = b"stsz" + struct.pack(">3I", 0, 64, 1) + b"co64" + struct.pack(">2IQ", 0, 1, sample_at)
    return struct.pack(">I8sI4s", 12, b"ftypcrx ", 8 + len(tables), b"moov") + tables + b"x" * 99


# reason, the format that it is said to be, and how to make the file
REFUSED = {
    "no bytes": ("empty", None, lambda: b""),
    "nothing but zeros": ("truncated", None, lambda: bytes(5000)),
    "page without its last": ("truncated", "TIFF", lambda: tiff(
        tiff_page(RGB, 2), tiff_page(RGB, 2))[:len(tiff(tiff_page(RGB, 2)))]),
    "CR3 without its samples": ("truncated", "CR3", lambda: cr3(5000)),
    "zeros in a dim picture": ("truncated", "BMP", lambda: with_zeros(
        saved(NOISE // 14 + 1, "BMP"), 9000)),
    "zeros in a profile": ("truncated", "TIFF", lambda: with_zeros(through(
        "tiffcp in out", saved(RGB, "TIFF", icc_profile=NOISE.tobytes())), -5000)),
    "hole in JPEG 2000": ("damaged", "JPEG 2000", lambda: with_zeros(
        saved(NOISE, "JPEG2000"), 8192, 12288)),
    "hole in Radiance": ("damaged", "Radiance", lambda: with_zeros(
        radiance(linear(NOISE)), 8192, 12288)),
    "garbled strip": ("damaged", "TIFF", lambda: tiff((tiff_page(RGB, 2)[0], b"garbage" * 40))),
    "bad depth": ("damaged", "BMP", lambda: bmp(b"x" * 99, 2, 2, 7)),
    "bad XML": ("damaged", "SVG", lambda: documents.CARD_SVG.replace(b"/>", b">", 1)),
    "bad PDF": ("damaged", "PDF", lambda: b"%PDF-1.4\nnothing\n%%EOF\n"),
    "half a photo in a PDF": ("damaged", "PDF", lambda: documents.scanned_pdf(
        saved(NOISE, "JPEG")[:2000], "DCTDecode", after="0 0 2 2 re f")),
    "noise": ("not-an-image", None, lambda: random.Random(1).randbytes(999)),
    "text": ("not-an-image", "Text", lambda: "写真は明日です。The document. ".encode("cp932")),
    "video": ("not-an-image", "MP4", lambda: b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom"),
    "camcorder video": ("not-an-image", "MPEG transport stream",
                        lambda: (b"\0\0\0\0G" + b"\1" * 187) * 5),
    "sound": ("not-an-image", "WAV", lambda: b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0"),
    "program": ("not-an-image", "Windows program", lambda: b"MZ\x90\0\3\0"),
    "shortcut": ("not-an-image", "Internet shortcut", lambda: b"[InternetShortcut]\r\nURL=x"),
    "Word": ("not-an-image", "Word", lambda: zipped(
        {"[Content_Types].xml": "", "word/document.xml": "", "word/media/1.png": PNG})),
    "OpenDocument": ("not-an-image", "OpenDocument", lambda: zipped({"META-INF/manifest.xml": ""})),
    "Pages": ("not-an-image", "iWork", lambda: zipped({"Index/Document.iwa": "", "a.png": PNG})),
    "empty zip": ("not-an-image", "Zip", lambda: zipped({})),
    "zip of folders": ("not-an-image", "Zip", lambda: zipped({"photos/": ""})),
    "link": ("web-page", "HTML", lambda: b'<html><img src="photo.jpg"></html>'),
    "icon": ("web-page", "HTML", lambda: documents.html(saved(RGB[:16, :16], "PNG"))),
    "script": ("web-page", "JavaScript", lambda: b"window.location = 'photo.jpg';"),
    "locked PDF": ("password", "PDF", lambda: through("qpdf --encrypt user owner 256 -- in out",
                                                      pdf((CARD_CONTENT, "")))),
    "locked zip": ("password", "Zip", lambda: through("zip -P secret out.zip in", PNG, "in",
                                                      "out.zip")),
    "layers alone": ("no-preview", "PSD", lambda: psd(
        RGB, 3, layers=2, resources=psd_resource(1057, b"\0\0\0\1\0"))),
    "duotone": ("unsupported", "PSD", lambda: psd(GREY, 8)),
    "spot channel": ("unsupported", "PSD", lambda: psd(
        RGBA, 3, resources=psd_resource(1077, b"\0\0\0\1" + bytes(12) + b"\2"))),
    "other inks": ("unsupported", "TIFF", lambda: tiff(tiff_page(RGBA, 5, {332: 2}))),
    "other coding": ("unsupported", "TIFF", lambda: tiff(tiff_page(RGB, 2, {259: 54321}))),
    "new camera, small preview": ("unsupported", "RAW", lambda: camera_raw(
        linear(RGB), saved(RGB[::2, ::2], "JPEG"), dng=False, tags={259: 54321})),
    "sensor of two colours": ("unsupported", "DNG", lambda: camera_raw(
        linear(RGB), tags={33422: bytes([0, 1, 1, 0])})),
    "unknown CR3": ("unsupported", "CR3", lambda: cr3(40)),
    "WebP in SVG": ("unsupported", "SVG", lambda: documents.svg_of(
        documents.address(SAMPLES["webp"].data))),
    "ten-bit Netpbm": ("unsupported", "Netpbm", lambda: b"P5 1 1 1023\n\1\1"),
    "RAR": ("unsupported", "RAR", lambda: b"Rar!\x1a\x07\1\0"),
    "gzip": ("unsupported", "gzip", lambda: gzip.compress(PNG)),
    "GIMP": ("unsupported", "GIMP XCF", lambda: b"gimp xcf v011\0"),
    "huge BMP": ("too-large", "BMP", lambda: with_size(SAMPLES["bmp-rle8"].data, 18, "<II")),
    "huge PSD": ("too-large", "PSD", lambda: with_size(SAMPLES["psd"].data, 14, ">II")),
    "huge GIF": ("too-large", "GIF", lambda: with_size(SAMPLES["gif"].data, 6, "<HH")),
    "huge second page": ("too-large", "TIFF", lambda: tiff(
        tiff_page(RGB, 2), tiff_page(RGB, 2, {256: HUGE, 257: HUGE}))),
    "huge Radiance": ("too-large", "Radiance", lambda: radiance(linear(RGB), "-Y 60000 +X 60000")),
    "huge PDF": ("too-large", "PDF", lambda: pdf(("", "/MediaBox[0 0 14400 14400]"))),
    "huge EPS": ("too-large", "EPS", lambda: b"%!PS-Adobe-3.0 EPSF-3.0\n"
                                             b"%%BoundingBox: 0 0 14400 14400\n"),
    "huge SVG": ("too-large", "SVG", lambda: b'<svg xmlns="http://www.w3.org/2000/svg" '
                                             b'width="200in" height="200in"/>'),
    "long PDF": ("too-large", "PDF", lambda: pdf(*[("", "")] * 2001)),
    "long TIFF": ("too-large", "TIFF", lambda: tiff(*[tiff_page(GREY[:1, :1], 1)] * 2001)),
}

# Samples that end in uncompressed rows, and the bytes in each row.
BARE_ROWS = {"bmp": 3 * WIDTH, "bmp-top-down": 3 * WIDTH, "bmp-alpha": 4 * WIDTH,
             "bmp-unused-alpha": 4 * WIDTH, "bmp-565": 2 * WIDTH, "psd-stored": WIDTH,
             "tiff-stored": 3 * WIDTH, "radiance-stored": 4 * WIDTH, "netpbm": 3 * WIDTH,
             "netpbm-16-bit": 2 * WIDTH}
# Here a zero is the first colour of the palette, which any stretch of the picture may have.
BARE_INDICES = {"bmp-1-bit", "bmp-palette", "netpbm-bitmap"}


@pytest.mark.parametrize("name", REFUSED)
def test_reason(tmp_path, name):
    reason, format_name, make = REFUSED[name]
    line = convert_one(tmp_path, make())
    assert (line["reason"], line["format"] or None, line["outputs"]) == (reason, format_name, [])


def test_a_program_that_never_ends_is_timed_out(tmp_path):
    [line] = watch_once(tmp_path, b"%!PS\n{} loop\n", limits="{time: 500ms}")
    assert line["reason"] == "timed-out"


def test_a_large_file_is_refused_by_its_opening_before_it_is_loaded(tmp_path):
    small = "{megapixels: 0.001, memory: 20MB}"
    [line] = watch_once(tmp_path, PNG + bytes(40 << 20), limits=small)
    assert (line["reason"], "megapixels" in line["detail"]) == ("too-large", True)


def could_be_black(name, data, length):
    """Zeros that begin at the edge of an uncompressed row, or in the last, may be the picture."""
    if name not in BARE_ROWS:
        return name in BARE_INDICES
    row = BARE_ROWS[name]
    zeros = len(data) - length
    return zeros <= row or not 20 <= zeros % row <= row - 20 or zeros > row * HEIGHT * (
        3 if name == "psd-stored" else 1)


@pytest.mark.parametrize("name", SAMPLES)
def test_part_of_a_file_gives_a_refusal_or_the_whole_picture(tmp_path, name):
    sample = SAMPLES[name]
    data = sample.data
    chance = random.Random(name)
    count = 4 if name.startswith("postscript") else 20  # some of those start Ghostscript
    lengths = {*chance.sample(range(1, len(data)), count),
               *chance.sample(range(len(data) - 40, len(data)), count // 4)}
    files = {f"cut-{length}": data[:length] for length in lengths}
    files |= {f"zeros-{length}": with_zeros(data, length) for length in lengths
              if not could_be_black(name, data, length)}
    lines = convert_all(tmp_path, files)
    assert len(lines) == len(files)
    for file, line in lines.items():
        assert line["reason"] not in ("crashed", "timed-out"), file
        if line["reason"] is None:
            assert difference(line["outputs"][0], sample.shows) <= sample.slack, file


def test_stray_bytes_in_a_header_kill_no_reader(tmp_path):
    chance = random.Random(6)
    files = {"illegal-symbol": SAMPLES["jpeg"].data.replace(b"\x0b\xff\xc4", b"\x80\xff\xc4", 1)}
    for name, sample in SAMPLES.items():
        for count in range(0 if name.startswith(("pdf", "postscript", "zip")) else 3):
            data = files[f"{name}-{count}"] = bytearray(sample.data)
            data[chance.randrange(min(len(data), 400))] = chance.choice([0, 1, 128, 255])
    lines = convert_all(tmp_path, files)
    assert len(lines) == len(files)
    assert [name for name, line in lines.items() if line["reason"] == "crashed"] == []


def test_half_a_file_is_called_truncated_so_that_the_rest_is_waited_for(tmp_path):
    halves = {name: sample.data[:len(sample.data) * 2 // 3] for name, sample in SAMPLES.items()
              if name != "gif-animated"}  # whose first frame is whole by then
    lines = convert_all(tmp_path, halves)
    assert {name: line["reason"] for name, line in lines.items()} == dict.fromkeys(halves,
                                                                                   "truncated")
