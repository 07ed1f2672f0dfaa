"""What a picture's colours are taken to mean, and PNG's and WebP's ways of saying it."""
import io
import struct
import zlib

import numpy
import pytest
from PIL import Image

from support import pictures
from support.pictures import DISPLAY_P3, PRESS_PROFILE, matrix_profile, render, rendered, to_srgb
from support.samples import rasters
from support.samples.batch import convert_all, watch_once
from support.samples.card import CARD, ON_WHITE, RGB, RGBA, difference, linear, saved
from support.scenery import landscape

P3 = matrix_profile(DISPLAY_P3)
P3_SHOWN = to_srgb(CARD, P3)
LINEAR_GAMA = struct.pack(">I", 100000)
P3_CHRM = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)


def png(pixels, **chunks):
    """An RGB PNG of 8 or 16 bits, with these chunks before its data."""
    rows = b"".join(b"\0" + row.astype(pixels.dtype.newbyteorder(">")).tobytes() for row in pixels)
    return rasters.png(pixels.shape[1::-1], 8 * pixels.itemsize, 2, rows, **chunks)


def iccp(profile):
    return b"name\0\0" + zlib.compress(profile)


def deep(levels):
    return (numpy.asarray(levels) * 65535).round().astype("u2")


def pq(nits):
    power = (numpy.asarray(nits) / 10000) ** (2610 / 16384)
    return deep(((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32))


TAGGED = {
    "untagged": (png(RGB), RGB),
    "profile": (png(RGB, iCCP=iccp(P3)), P3_SHOWN),
    "profile before sRGB": (png(RGB, sRGB=bytes(1), iCCP=iccp(P3)), P3_SHOWN),
    "profile beside a bad gamma": (png(RGB, gAMA=bytes(4), iCCP=iccp(P3)), P3_SHOWN),
    "profile before codes": (png(RGB, cICP=bytes([9, 13, 0, 1]), iCCP=iccp(P3)), P3_SHOWN),
    "codes": (png(RGB, cICP=bytes([12, 13, 0, 1])), P3_SHOWN),
    "codes before gamma": (png(RGB, cICP=bytes([1, 13, 0, 1]), gAMA=LINEAR_GAMA), RGB),
    "gamma": (png(deep(linear(RGB)), gAMA=LINEAR_GAMA), RGB),
    "chromaticities": (png(RGB, cHRM=P3_CHRM), P3_SHOWN),
    "jpeg": (saved(RGB, "JPEG", quality=98, icc_profile=P3), P3_SHOWN),
    "webp": (saved(RGB, "WEBP", quality=100, icc_profile=P3), P3_SHOWN),
    "webp lossless": (saved(RGB, "WEBP", lossless=True, icc_profile=P3), P3_SHOWN),
    "png alpha": (saved(RGBA, "PNG"), ON_WHITE),
    "webp alpha": (saved(RGBA, "WEBP", quality=100), ON_WHITE),
    "png animation": (saved(RGB, "PNG", save_all=True, append_images=[CARD.rotate(180)]), RGB),
    "webp animation": (saved(RGBA, "WEBP", lossless=True, save_all=True,
                             append_images=[CARD.rotate(180)]), ON_WHITE),
}


@pytest.mark.parametrize("name", TAGGED)
def test_tags(tmp_path, name):
    file, shown = TAGGED[name]
    got = pictures.patches(rendered(tmp_path, file).filename)
    assert pictures.delta_e(got, shown[8::16, 8::16]) < 1


@pytest.mark.parametrize("width", [300, 299])
def test_a_phones_photo_is_recoloured_as_lcms2_would(tmp_path, width):
    """With an even width, each square of four pixels that shares its chroma is converted once."""
    grain = numpy.random.default_rng(3).integers(-9, 10, (200, width, 1))
    scene = (numpy.asarray(landscape(0, (width, 200))) + grain).clip(0, 255).astype("u1")
    file = saved(scene, "JPEG", quality=95, icc_profile=P3)
    wanted = Image.fromarray(to_srgb(Image.open(io.BytesIO(file)), P3).astype("u1"))
    output = rendered(tmp_path, file, quality=100)
    assert pictures.psnr(output.convert("L"), wanted.convert("L")) > 50
    assert pictures.psnr(output, wanted) > 45


@pytest.mark.parametrize("profile", [
    P3[:300], b"rubbish" * 99, PRESS_PROFILE.read_bytes(), matrix_profile([(0, 0, 0)] * 3),
    matrix_profile(DISPLAY_P3, numpy.zeros_like)], ids=["cut", "rubbish", "CMYK", "black", "flat"])
@pytest.mark.parametrize("form", ["JPEG", "PNG"])
def test_unusable_profile_is_ignored_with_a_note(tmp_path, form, profile):
    line = render(tmp_path, saved(RGB, form, quality=98, icc_profile=profile))
    assert difference(line["outputs"][0], RGB) < 3
    assert "profile" in "".join(line["notes"])


@pytest.mark.parametrize("scale", [1, 4], ids=["through lcms2", "through the table"])
def test_cmyk_goes_through_its_profile_or_the_press_profile(tmp_path, scale):
    inks = numpy.random.default_rng(4).integers(0, 200, (4, 6, 4), "u1")
    chart = Image.fromarray(inks, "CMYK")
    wanted = to_srgb(chart, PRESS_PROFILE.read_bytes())
    chart = chart.resize((96 * scale, 64 * scale), Image.NEAREST)
    for profile in (PRESS_PROFILE.read_bytes(), None):
        line = render(tmp_path, saved(chart, "JPEG", quality=98, icc_profile=profile))
        assert pictures.delta_e(pictures.patches(line["outputs"][0]), wanted) < 1
        assert "CMYK" in "".join(line["notes"])


def test_cmyk_profile_setting_replaces_the_press_profile(tmp_path):
    other = PRESS_PROFILE.with_name("ps_cmyk.icc")
    file = saved(CARD, "JPEG", "CMYK", quality=98)
    line, = watch_once(tmp_path, file, f"cmyk_profile: {other}")
    wanted = to_srgb(Image.open(io.BytesIO(file)), other.read_bytes())
    assert difference(line["outputs"][0], wanted) < 3


def test_hdr_keeps_mid_tones_and_hue_and_rolls_off_highlights(tmp_path):
    stops = numpy.array([0.05, 0.18, 0.5, 1, 2, 5])[None, :, None]
    hues = numpy.array([(1, 1, 1), (1, 0.4, 0.1), (0.2, 1, 0.5), (0.3, 0.4, 1)])[:, None]
    file = png(pq(203 * stops * hues).repeat(16, 0).repeat(16, 1), cICP=bytes([1, 16, 0, 1]))
    line = render(tmp_path, file, {"quality": 100})
    light = linear(pictures.patches(line["outputs"][0]))
    assert light[:, :3] == pytest.approx((stops * hues)[:, :3], rel=0.05, abs=0.001)
    assert light / light.max(2, keepdims=True) == pytest.approx(hues + 0 * stops, abs=0.03)
    assert (numpy.diff(light[0, :, 0]) > 0.03).all() and light[0, 3, 0] > 0.75
    assert "HDR" in "".join(line["notes"])


def test_hlg_puts_reference_grey_where_pq_does(tmp_path):
    """BT.2408: 38% of the HLG signal is 26 nits, and 75% is diffuse white at 203."""
    def greys(levels, transfer):
        chart = numpy.tile(levels.repeat(48)[None, :, None], (64, 1, 3))
        file = png(chart, cICP=bytes([9, transfer, 0, 1]))
        return pictures.patches(rendered(tmp_path, file).filename)

    assert greys(deep([0.38, 0.75]), 18) == pytest.approx(greys(pq([26, 203]), 16), abs=1.5)


@pytest.mark.parametrize("form, options", [("PNG", {}), ("WEBP", {}), ("WEBP", {"lossless": True})])
def test_zeros_in_place_of_data_are_refused_but_blank_pictures_are_not(tmp_path, form, options):
    noise = numpy.random.default_rng(6).integers(0, 256, (128, 128, 3), "u1")
    whole = saved(noise, form, **options)
    files = {f"blank {level}": saved(numpy.full((900, 1200, 3), level, "u1"), form, **options)
             for level in (0, 128, 255)}
    for fifth in range(1, 5):
        at = len(whole) * fifth // 5
        files[f"truncated {fifth}"] = whole[:at].ljust(len(whole), b"\0")
        files[f"damaged {fifth}"] = whole[:at] + bytes(1024) + whole[at + 1024:]
    lines = convert_all(tmp_path, files)
    assert {name: line["reason"] or "blank" for name, line in lines.items()} == {
        name: name.split()[0] for name in files}
