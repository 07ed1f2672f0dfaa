"""PDF, Illustrator and PostScript files: pages, resolution, inks, fonts and damage."""
import shutil
import zlib

import numpy
import pytest
from PIL import Image

from support import product
from support.samples.batch import convert_all, convert_one, watch_once
from support.samples.card import HEIGHT, PATCH, RGB, WIDTH, difference, pixels_of, saved, through
from support.samples.catalogue import JPEG
from support.samples.documents import (CARD_CONTENT, CARD_PROGRAM, pdf, postscript, scanned_pdf,
                                       stream)
from support.samples.rasters import psd, tiff, tiff_page
from support.servers import open_folder

ILLUSTRATOR = "/PieceInfo<</Illustrator<<>>>>"
JAPANESE_FONT = ("/Resources<</Font<</F<</Type/Font/Subtype/Type0/BaseFont/MS-Gothic"
                 "/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2"
                 "/BaseFont/MS-Gothic/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)"
                 "/Supplement 2>>/FontDescriptor<</FontName/MS-Gothic/Flags 4>>>>]>>>>>>")


def japanese(text):
    return f"BT /F 12 Tf 5 3 Td <{text.encode('utf-16-be').hex()}> Tj ET"


def sizes(line):
    return [Image.open(output).size for output in line["outputs"]]


def test_each_page_has_its_own_size_crop_and_turn(tmp_path):
    line = convert_one(tmp_path, pdf((CARD_CONTENT, ""), (CARD_CONTENT, "/Rotate 90"),
                                     (CARD_CONTENT, "/CropBox[0 0 11.52 7.68]")))
    for output, wanted in zip(line["outputs"], [RGB, numpy.rot90(RGB, -1), RGB[32:, :48]],
                              strict=True):
        assert difference(output, wanted) <= 3


def test_postscript_gives_every_page_on_a4_unless_it_says_otherwise(tmp_path):
    line = convert_one(tmp_path, b"%!PS\n/#copies 3 def showpage showpage\n")
    assert sizes(line) == [(2479, 3508)] * 2


def test_postscript_that_names_no_paper_is_not_cut_to_a4(tmp_path):
    line = convert_one(tmp_path, b"%!PS-Adobe-3.0\n%%BoundingBox: 0 0 720 72\n%%EndComments\n"
                                 b"%%Page: 1 1\nshowpage\n")
    assert sizes(line) == [(3000, 300)]


def test_dpi_setting_sets_the_size_of_a_drawn_page(tmp_path):
    [line] = watch_once(tmp_path, pdf((CARD_CONTENT, "")), "dpi: 600")
    assert difference(line["outputs"][0], RGB.repeat(2, 0).repeat(2, 1)) <= 3
    assert Image.open(line["outputs"][0]).info["dpi"] == (600, 600)


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("matrix, stored", [
    ("48 0 0 32 0 0", RGB), ("48 0 0 -32 0 32", RGB[::-1]),
    ("0 32 -48 0 48 0", numpy.rot90(RGB, -1)),
    ("0 32 48 0 0 0", numpy.rot90(RGB, -1)[::-1])], ids=["upright", "flipped", "turned", "both"])
def test_a_scan_keeps_its_resolution_and_is_placed_as_the_page_says(tmp_path, rotate, matrix,
                                                                    stored):
    misleading = Image.Exif()
    misleading[274] = 3
    codings = {"DCTDecode": saved(stored, "JPEG", quality=95, exif=misleading, dpi=(72, 72)),
               "FlateDecode": zlib.compress(stored.tobytes())}
    lines = convert_all(tmp_path, {
        coding: scanned_pdf(data, coding, stored.shape[1::-1], matrix, keys=f"/Rotate {rotate}")
        for coding, data in codings.items()})
    for coding, line in lines.items():
        assert difference(line["outputs"][0], numpy.rot90(RGB, -rotate // 90)) <= 3, coding
        assert Image.open(line["outputs"][0]).info["dpi"] == (144, 144)


def test_only_a_page_that_shows_nothing_but_its_scan_counts_as_one(tmp_path):
    lines = convert_all(tmp_path, {
        "searchable": scanned_pdf(JPEG, "DCTDecode", after="BT 3 Tr /F 9 Tf (a \\) f) Tj ET"),
        "captioned": scanned_pdf(JPEG, "DCTDecode", after="BT /F 9 Tf (words) Tj ET"),
        "stamped": scanned_pdf(JPEG, "DCTDecode", after="0 0 9 9 re f"),
        "with-margins": scanned_pdf(JPEG, "DCTDecode", matrix="24 0 0 16 12 8")})
    assert (pixels_of(lines["searchable"]["outputs"][0]).shape == RGB.shape)
    for name in "captioned", "stamped", "with-margins":
        assert sizes(lines[name]) == [(200, 133)], name


def test_a_small_fine_picture_does_not_blow_up_its_page(tmp_path):
    lines = convert_all(tmp_path, {
        "photo": scanned_pdf(JPEG, "DCTDecode", after="7.2 0 0 4.8 0 0 cm /I Do"),
        "logo": scanned_pdf(JPEG, "DCTDecode", after="3 0 0 2 0 0 cm /I Do")})
    assert (sizes(lines["photo"]), sizes(lines["logo"])) == ([(400, 267)], [(200, 133)])


def test_the_same_inks_give_the_same_colours_in_every_format(tmp_path):
    inks = numpy.dstack([255 - RGB, RGB[..., 0] // 4])
    patches = [(" ".join(f"{ink / 255:.4f}" for ink in inks[y, x]), x, HEIGHT - PATCH - y)
               for y in range(0, HEIGHT, PATCH) for x in range(0, WIDTH, PATCH)]
    lines = convert_all(tmp_path, {
        "tiff": tiff(tiff_page(inks, 5)),
        "psd": psd(255 - inks, 4),
        "pdf": pdf((CARD_CONTENT + "".join("%s k %d %d 16 16 re f\n" % p for p in patches), "")),
        "eps": postscript(program=CARD_PROGRAM + "".join(
            "%s setcmykcolor %d %d 16 16 rectfill\n" % p for p in patches))})
    wanted = pixels_of(lines["tiff"]["outputs"][0])
    assert difference(lines["tiff"]["outputs"][0], RGB) > 20
    for name, line in lines.items():
        assert difference(line["outputs"][0], wanted) <= 3, name
    assert lines["pdf"]["notes"] == lines["tiff"]["notes"]


def japanese_svg(text):
    return ('<svg xmlns="http://www.w3.org/2000/svg" width="32" height="20"><text x="5" y="16" '
            f'font-family="MS Gothic" font-size="16">{text}</text></svg>').encode()


def japanese_eps(font, encoding):
    return lambda text: postscript(
        program=f"/{font} 12 selectfont 5 3 moveto <{text.encode(encoding).hex()}> show\n")


@pytest.mark.parametrize("write", [
    japanese_svg, lambda text: pdf((japanese(text), JAPANESE_FONT)),
    japanese_eps("ShinGo-Bold-83pv-RKSJ-H", "cp932"), japanese_eps("MS-Mincho-EUC-H", "euc_jp"),
    japanese_eps("HiraKakuPro-W3-UniJIS-UTF16-H", "utf-16-be")])
def test_japanese_text_is_drawn_without_its_font(tmp_path, write):
    lines = convert_all(tmp_path, {text: write(text) for text in "一鬱"})
    ink = {text: 255 - pixels_of(line["outputs"][0])[..., 0] > 128 for text, line in lines.items()}
    assert ink["鬱"].sum() > 3 * ink["一"].sum()  # missing glyphs would be boxes, all alike
    assert ink["一"].any(0).sum() > 3 * ink["一"].any(1).sum() > 0  # one level stroke
    assert write is japanese_svg or "font" in lines["一"]["notes"][0]


def test_adobes_notice_is_told_from_artwork_in_any_language(tmp_path):
    notice = stream(japanese("内容を含めずに保存"), f"/Subtype/Form/BBox[0 0 99 99]{JAPANESE_FONT}")
    form = ILLUSTRATOR + "/Resources<</XObject<</Fm0 3 0 R>>/Properties<</MC0<<>>>>>>"
    lines = convert_all(tmp_path, {
        "notice": pdf(("q /Fm0 Do Q q 1 0 0 1 0 9 cm /Fm0 Do Q", form), objects=[notice]),
        "artwork": pdf(("/Layer /MC0 BDC /Fm0 Do EMC", form), objects=[notice]),
        "no-procedures": postscript("%!PS-Adobe-3.0", "%%Creator: Adobe Illustrator(TM) 5.0\n",
                                    program="Adobe_Illustrator_AI5 /initialize get exec\n")})
    assert {name: line["reason"] for name, line in lines.items()} == {
        "notice": "no-preview", "artwork": None, "no-procedures": "no-preview"}


def test_a_zeroed_hole_is_damage_but_natural_zeros_are_not(tmp_path):
    noise = numpy.random.default_rng(2).integers(0, 256, RGB.shape, "u1")
    blank = numpy.zeros((2000, 2000), "u1")
    whole = {
        "deflated": scanned_pdf(zlib.compress(noise.tobytes()), "FlateDecode"),
        "jpeg": scanned_pdf(saved(noise, "JPEG"), "DCTDecode", after="0 0 9 9 re f"),
        "jpeg2000": scanned_pdf(saved(noise, "JPEG2000"), "JPXDecode"),
        "content": pdf((CARD_CONTENT * 3, ""))}
    whole["encrypted"] = through("qpdf --encrypt '' owner 256 -- in out", whole["deflated"])
    natural = {
        "blank-deflated": scanned_pdf(zlib.compress(blank.tobytes()), "FlateDecode", blank.shape,
                                      space="/DeviceGray"),
        "blank-jpeg": scanned_pdf(saved(blank + 128, "JPEG", optimize=True), "DCTDecode",
                                  blank.shape, space="/DeviceGray")}
    assert all(bytes(256) in data for data in natural.values())
    holed = {f"holed-{name}": data[:len(data) // 2] + bytes(512) + data[len(data) // 2 + 512:]
             for name, data in whole.items()}
    for name, line in convert_all(tmp_path, whole | natural | holed).items():
        assert line["reason"] == ("damaged" if name in holed else None), name


def test_a_page_whose_picture_is_not_in_the_file_is_damaged(tmp_path):
    scan = scanned_pdf(zlib.compress(RGB.tobytes()), "FlateDecode")
    lines = convert_all(tmp_path, {"lost": scan.replace(b"/I 3 0 R", b"/I 9 0 R"),
                                   "spelled": scan.replace(b"q 48 0 0 32 0 0 cm /I Do Q",
                                                           b"48 0 0 32 0 0 cm /#49 Do  ")})
    assert (lines["lost"]["reason"], lines["spelled"]["reason"]) == ("damaged", None)


def test_a_document_gives_all_of_its_pages_or_none(tmp_path):
    line = convert_one(tmp_path, b"%!PS\n<</PageSize[9 9]>> setpagedevice showpage mistake\n")
    assert (line["reason"], list(tmp_path.glob("*/out/**/*.jpg"))) == ("damaged", [])


def convert_card(folder, programs):
    (folder / "card.pdf").write_bytes(pdf((CARD_CONTENT, "")))
    return product.run("convert", folder / "card.pdf", "-o", folder / "out",
                       env={"PATH": str(programs), "LC_ALL": "C.UTF-8"})


def test_without_ghostscript_the_machine_is_at_fault_and_not_the_file(tmp_path):
    ran = convert_card(tmp_path, programs="/nonexistent")
    assert ran.returncode != 0
    assert "package ghostscript" in ran.stderr and "damaged" not in ran.stderr


def test_a_ghostscript_that_cannot_start_is_no_fault_of_the_file(tmp_path):
    with open_folder() as programs:
        for program in ("env", "gs"):
            (programs / program).symlink_to(shutil.which(program))
        ran = convert_card(tmp_path, programs)
    assert ran.returncode != 0
    assert "stdbuf" in ran.stderr and "damaged" not in ran.stderr


def test_a_file_cannot_pass_its_own_failure_off_as_the_machines(tmp_path):
    assert convert_one(tmp_path, b"%!PS\n1 -5 .quit\nshowpage\n%%EOF\n")["reason"] == "damaged"
