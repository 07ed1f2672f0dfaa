"""The test card in every format, and in the forms of each that take their own path in a reader.

`python3 -m support.samples.catalogue DIR` writes them all, as seeds for fuzzing.
"""
import base64
import dataclasses
import functools
import gzip
import pathlib
import struct
import sys
import typing
import zlib

import numpy

from support.samples import documents, rasters
from support.samples.card import (ALPHA, BILEVEL, CARD, GREY, HEIGHT, ON_WHITE, RGB, RGBA, WIDTH,
                                  linear, saved, through)
from support.samples.documents import CARD_CONTENT, pdf, postscript, scanned_pdf
from support.samples.heif import box, container, grid, nclx
from support.samples.rasters import bmp, psd, tiff, tiff_page


@dataclasses.dataclass
class Sample:
    format: str
    make: typing.Callable[[], bytes]
    shows: numpy.ndarray = dataclasses.field(default_factory=RGB.copy)
    slack: float = 3

    @functools.cached_property
    def data(self):
        return self.make()


DEEP = RGB.astype("u2") * 257
INDEXED = CARD.quantize(24)
SIXTEEN = CARD.quantize(16)
PALETTE = numpy.array((INDEXED.getpalette() + [0] * 768)[:768], "u1").reshape(-1, 3)
PNG, JPEG = saved(RGB, "PNG"), saved(RGB, "JPEG", quality=95, subsampling=0)
# A decoy with more bytes than the card, and fewer pixels.
NOISE = saved(numpy.random.default_rng(1).integers(0, 256, (40, 40, 3), "u1"), "PNG")
RGB_565 = ((RGB // (8, 4, 8)) @ (1 << 11, 1 << 5, 1)).astype("<u2")
DIM = RGB * 2 // 3  # below where the tone curve for highlights begins


def lab():
    """The card in D50 Lab, with a and b signed."""
    xyz = linear(RGB) @ numpy.array([[0.4361, 0.2225, 0.0139], [0.3851, 0.7169, 0.0971],
                                     [0.1431, 0.0606, 0.7141]]) / (0.9642, 1, 0.8251)
    x, y, z = numpy.cbrt(xyz).transpose(2, 0, 1)
    return numpy.dstack([(116 * y - 16) * 2.55, 500 * (x - y), 200 * (y - z)]).round().astype(int)


def bottom_up(pixels):
    return pixels[::-1].tobytes()


def alpha_bmp(pixels):
    masks = struct.pack("<4I52x", 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    return bmp(bottom_up(pixels[..., [2, 1, 0, 3]]), WIDTH, HEIGHT, 32, 3, masks, 108)


def tiffcp(options, pixels=RGB, mode=None):
    return lambda: through(f"tiffcp {options} in out", saved(pixels, "TIFF", mode))


def one_page(*arguments, **options):
    return lambda: tiff(tiff_page(*arguments, **options))


def cjxl(options, pixels=RGB):
    return lambda: through(f"cjxl {options} in.png out", saved(pixels, "PNG"), "in.png")


def heif(options):
    return lambda: through(f"heif-enc -q 90 {options} in.png -o out", PNG, "in.png")


def heif_grid(av1=False):
    turned = numpy.pad(numpy.rot90(RGB), ((0, 32), (0, 0), (0, 0)), "edge")
    return container(grid(turned, (HEIGHT, WIDTH), nclx(), box("irot", b"\3"), av1=av1))


def with_late_height(stated):
    """As a sheet-fed scanner writes it: the real height is in a DNL marker."""
    at = JPEG.index(b"\xff\xc0") + 5
    return (JPEG[:at] + struct.pack(">H", stated) + JPEG[at + 2:-2]
            + struct.pack(">4H", 0xFFDC, 4, HEIGHT, 0xFFD9))


def script():
    text = base64.b64encode(JPEG).decode().replace("/", "\\/")
    return f'var photo = atob("{text[:200]}" +\n "{text[200:]}");'.encode()


SAMPLES = {
    "jpeg": Sample("JPEG", lambda: JPEG),
    "jpeg-progressive": Sample("JPEG", lambda: saved(RGB, "JPEG", quality=95, progressive=True)),
    "jpeg-no-height": Sample("JPEG", lambda: with_late_height(0)),
    "jpeg-longest-paper": Sample("JPEG", lambda: with_late_height(65500)),
    "jpeg-repeated-symbol": Sample("JPEG", lambda: JPEG.replace(b"\xf9\xfa", b"\xf9\xf9", 1)),
    "png": Sample("PNG", lambda: PNG),
    "webp": Sample("WebP", lambda: saved(RGB, "WEBP", quality=95), slack=5),
    "webp-lossless": Sample("WebP", lambda: saved(RGB, "WEBP", lossless=True)),
    "heic": Sample("HEIC", heif(""), slack=5),
    "avif": Sample("AVIF", heif("-A"), slack=5),
    "heif-grid": Sample("HEIC", heif_grid, slack=5),
    "heif-grid-av1": Sample("AVIF", lambda: heif_grid(av1=True), slack=5),

    "bmp": Sample("BMP", lambda: saved(RGB, "BMP")),
    "bmp-top-down": Sample("BMP", lambda: bmp(RGB[..., ::-1].tobytes(), WIDTH, -HEIGHT, 24)),
    "bmp-1-bit": Sample("BMP", lambda: saved(BILEVEL, "BMP", "1"), BILEVEL),
    "bmp-palette": Sample("BMP", lambda: saved(INDEXED, "BMP")),
    "bmp-565": Sample("BMP", lambda: bmp(bottom_up(RGB_565), WIDTH, HEIGHT, 16, 3,
                                         struct.pack("<3I", 0xF800, 0x7E0, 0x1F)), slack=8),
    "bmp-alpha": Sample("BMP", lambda: alpha_bmp(RGBA), ON_WHITE),
    "bmp-unused-alpha": Sample("BMP", lambda: alpha_bmp(numpy.dstack([RGB, 0 * ALPHA]))),
    "bmp-rle8": Sample("BMP", lambda: rasters.bmp_runs(INDEXED, 8)),
    "bmp-rle4": Sample("BMP", lambda: rasters.bmp_runs(SIXTEEN, 4),
                       numpy.asarray(SIXTEEN.convert("RGB"))),
    "bmp-jpeg": Sample("BMP", lambda: bmp(JPEG, WIDTH, HEIGHT, 0, 4)),

    "psd": Sample("PSD", lambda: psd(RGB, 3)),
    "psd-stored": Sample("PSD", lambda: psd(RGB, 3, packed=False)),
    "psd-large": Sample("PSB", lambda: psd(RGB, 3, large=True)),
    "psd-16-bit": Sample("PSD", lambda: psd(DEEP, 3)),
    "psd-32-bit": Sample("PSD", lambda: psd(linear(RGB).astype("f4"), 3)),
    "psd-grey": Sample("PSD", lambda: psd(GREY, 1), GREY),
    "psd-bitmap": Sample("PSD", lambda: psd(BILEVEL == 0, 0, bits=1), BILEVEL),
    "psd-indexed": Sample("PSD", lambda: psd(numpy.asarray(INDEXED), 2,
                                             palette=PALETTE.T.tobytes())),
    "psd-lab": Sample("PSD", lambda: psd((lab() + (0, 128, 128)).astype("u1"), 9), slack=5),
    "psd-selection": Sample("PSD", lambda: psd(
        RGBA, 3, layers=1, resources=rasters.psd_resource(1006, b"\4Mask"))),
    "psd-painted": Sample("PSD", lambda: psd(RGBA, 3, layers=1), ON_WHITE),
    "psd-on-white": Sample("PSD", lambda: psd(numpy.dstack([ON_WHITE, ALPHA]), 3, layers=-1),
                           ON_WHITE),
    "psd-clear": Sample("PSD", lambda: psd(RGBA, 3, layers=-1), ON_WHITE),

    "tiff": Sample("TIFF", tiffcp("-c lzw:2 -r 8")),
    "tiff-stored": Sample("TIFF", one_page(RGB, 2, deflate=False)),
    "tiff-packbits": Sample("TIFF", tiffcp("-c packbits")),
    "tiff-big": Sample("TIFF", tiffcp("-8 -B -c zip")),
    "tiff-tiles": Sample("TIFF", tiffcp("-t -w 80 -l 48 -c zip")),
    "tiff-planes": Sample("TIFF", tiffcp("-p separate -r 10 -c lzw")),
    "tiff-jpeg": Sample("TIFF", tiffcp("-c jpeg:95 -r 16")),
    "tiff-jpeg-first": Sample("TIFF", lambda: tiff(
        (tiff_page(RGB, 6, {259: 7, 530: [1, 1]})[0], JPEG))),
    "tiff-old-jpeg": Sample("TIFF", lambda: tiff(
        (tiff_page(RGB, 6, {259: 6, 530: [1, 1]})[0], JPEG))),
    "tiff-ycbcr": Sample("TIFF", one_page(numpy.asarray(CARD.convert("YCbCr")), 6, {530: [1, 1]})),
    "tiff-g3": Sample("TIFF", tiffcp("-c g3:2d -f lsb2msb", BILEVEL, "1"), BILEVEL),
    "tiff-g4": Sample("TIFF", tiffcp("-c g4", BILEVEL, "1"), BILEVEL),
    "tiff-palette": Sample("TIFF", tiffcp("-c lzw", INDEXED)),
    "tiff-4-bit": Sample("TIFF", one_page((GREY[:, ::2] // 16 * 17), 1, {256: WIDTH, 258: 4}),
                         GREY // 16 * 17),
    "tiff-white-is-zero": Sample("TIFF", one_page(255 - GREY, 0), GREY),
    "tiff-16-bit": Sample("TIFF", one_page(DEEP, 2)),
    "tiff-signed": Sample("TIFF", one_page((DEEP - 32768).astype("i2"), 2)),
    "tiff-32-bit": Sample("TIFF", one_page(DEEP.astype("u4") * 65537, 2)),
    "tiff-half": Sample("TIFF", one_page(linear(RGB).astype("f2"), 2)),
    "tiff-float": Sample("TIFF", one_page(linear(RGB).astype("f4"), 2)),
    "tiff-double": Sample("TIFF", one_page(linear(RGB), 2)),
    "tiff-lab": Sample("TIFF", lambda: tiff(tiff_page(lab().astype("u1"), 8)), slack=5),
    "tiff-lab-16-bit": Sample("TIFF", lambda: tiff(tiff_page(
        (lab() * (257, 256, 256)).astype("u2"), 8)), slack=5),
    "tiff-lab-signed": Sample("TIFF", lambda: tiff(tiff_page(
        (lab() * (257, 256, 256)).astype("i2"), 8)), slack=5),
    "tiff-alpha": Sample("TIFF", one_page(RGBA, 2, {338: 2}), ON_WHITE),
    "tiff-premultiplied": Sample("TIFF", one_page(numpy.dstack(
        [RGB * (ALPHA[..., None] / 255), ALPHA]).round().astype("u1"), 2, {338: 1}), ON_WHITE),
    "tiff-selection": Sample("TIFF", one_page(RGBA, 2, {338: 0})),
    "tiff-turned": Sample("TIFF", one_page(numpy.rot90(RGB), 2, {274: 6})),
    "tiff-with-thumbnail": Sample("TIFF", lambda: tiff(tiff_page(RGB[::4, ::4], 2, {254: 1}),
                                                       tiff_page(RGB, 2))),

    "raw-preview": Sample("DNG", lambda: rasters.camera_raw(linear(255 - RGB), JPEG)),
    "raw-new-camera": Sample("RAW", lambda: rasters.camera_raw(
        linear(255 - RGB), JPEG, dng=False, tags={259: 54321})),

    "gif": Sample("GIF", lambda: saved(INDEXED, "GIF", interlace=False)),
    "gif-interlaced": Sample("GIF", lambda: saved(INDEXED, "GIF", interlace=True)),
    "gif-animated": Sample("GIF", lambda: saved(INDEXED, "GIF", save_all=True,
                                                append_images=[INDEXED.rotate(180)])),
    "jxl": Sample("JPEG XL", cjxl("-d 0.3"), slack=4),
    "jxl-lossless": Sample("JPEG XL", cjxl("-d 0 --container=1", RGBA), ON_WHITE),
    "jxl-grey": Sample("JPEG XL", cjxl("-d 0", GREY), GREY),
    "jpeg2000": Sample("JPEG 2000", lambda: saved(RGB, "JPEG2000")),
    "jpeg2000-bare": Sample("JPEG 2000", lambda: saved(RGBA, "JPEG2000", no_jp2=True), ON_WHITE),
    "openexr": Sample("OpenEXR", lambda: rasters.openexr(linear(DIM)), DIM),
    "openexr-grey": Sample("OpenEXR", lambda: rasters.openexr(linear(DIM[..., :1]), "Y"),
                           DIM[..., 0]),
    "openexr-wide-pixels": Sample("OpenEXR", lambda: rasters.openexr(linear(DIM[:, ::2]), aspect=2),
                                  DIM),
    "radiance": Sample("Radiance", lambda: rasters.radiance(linear(DIM)), DIM),
    "radiance-stored": Sample("Radiance", lambda: rasters.radiance(linear(DIM), packed=False), DIM),
    "radiance-turned": Sample("Radiance", lambda: rasters.radiance(
        linear(numpy.rot90(DIM)), "-X {} -Y {}"), DIM),
    "netpbm": Sample("Netpbm", lambda: saved(RGB, "PPM").replace(b"\n", b"\n# a scanner\n", 1)),
    "netpbm-16-bit": Sample("Netpbm", lambda: b"P5 96 64 65535\n" + (
        GREY.astype("u2") * 256 + 99).astype(">u2").tobytes(), GREY),
    "netpbm-bitmap": Sample("Netpbm", lambda: saved(BILEVEL, "PPM", "1"), BILEVEL),

    "svg": Sample("SVG", lambda: documents.CARD_SVG),
    "svg-compressed": Sample("SVG", lambda: gzip.compress(documents.CARD_SVG, mtime=0)),
    "pdf": Sample("PDF", lambda: pdf((CARD_CONTENT, ""))),
    "pdf-object-streams": Sample("PDF", lambda: through(
        "qpdf --object-streams=generate --linearize --static-id in out", pdf((CARD_CONTENT, "")))),
    "pdf-no-printing": Sample("PDF", lambda: through(
        "qpdf --encrypt '' owner 256 --print=none -- in out", pdf((CARD_CONTENT, "")))),
    "pdf-jpeg-scan": Sample("PDF", lambda: scanned_pdf(JPEG, "DCTDecode")),
    "pdf-deflated-scan": Sample("PDF", lambda: scanned_pdf(zlib.compress(RGB.tobytes()),
                                                           "FlateDecode")),
    "pdf-illustrator": Sample("AI", lambda: pdf((CARD_CONTENT, "/PieceInfo<</Illustrator<<>>>>"))),
    "postscript": Sample("PostScript", lambda: postscript(
        "%!PS-Adobe-3.0", "%%Pages: 1\n", "showpage\n",
        "<</PageSize[23.04 15.36]>> setpagedevice " + documents.CARD_PROGRAM)),
    "postscript-eps": Sample("EPS", postscript),
    "postscript-eps-shown": Sample("EPS", lambda: postscript(ending="showpage\n")),
    "postscript-eps-quoting": Sample("EPS", lambda: postscript(
        program="(%%EOF) pop\n" + documents.CARD_PROGRAM)),
    "postscript-eps-preview": Sample("EPS", lambda: documents.with_preview(postscript())),
    "postscript-illustrator": Sample("AI", lambda: postscript(
        "%!PS-Adobe-3.0", "%%Creator: Adobe Illustrator(R) 8.0\n%%Pages: 1\n")),

    "web-html": Sample("HTML", lambda: documents.html(NOISE, PNG)),
    "web-script": Sample("JavaScript", script),
    "web-mhtml": Sample("MHTML", lambda: documents.mhtml(NOISE, PNG)),
    "web-mhtml-binary": Sample("MHTML", lambda: documents.mhtml(NOISE, JPEG, binary=True)),
    "web-safari": Sample("Web archive", lambda: documents.web_archive(NOISE, JPEG)),
    "zip": Sample("Zip", lambda: documents.zipped({"card.jpg": JPEG})),
}

if __name__ == "__main__":
    for name, sample in SAMPLES.items():
        pathlib.Path(sys.argv[1], name).write_bytes(sample.data)
