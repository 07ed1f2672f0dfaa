"""HEIC and AVIF: the direct route against libheif, and the forms that phones write."""
import functools
import io
import struct

import numpy
import pytest
from PIL import Image

from support import pictures
from support.pictures import psnr, render, rendered
from support.samples import heif
from support.samples.batch import convert_all
from support.samples.card import RGB, saved, through
from support.samples.heif import Item, box, coded, container, nclx
from support.scenery import landscape

GRAIN = numpy.random.default_rng(2).integers(-12, 13, (128, 192, 1))
SCENE = (numpy.asarray(landscape(1, (192, 128))) + GRAIN).clip(0, 255).astype("u1")
SIZE = 180, 110


@functools.cache
def tiled(av1):
    return heif.grid(SCENE, SIZE, av1=av1)


def photo(*properties, av1=False):
    """The items of a grid that has these further properties."""
    first, *tiles = tiled(av1)
    return [Item("grid", first.data, [*first.properties, *properties], first.references), *tiles]


def by_libheif(file):
    return Image.open(io.BytesIO(through("heif-convert in out.png", file, result="out.png")))


TURNS = {"upright": [], "mirror-0": [box("imir", b"\0")], "mirror-1": [box("imir", b"\1")],
         **{f"turn-{n}": [box("irot", bytes([n]))] for n in (1, 2, 3)},
         "turn-mirror": [box("irot", b"\1"), box("imir", b"\1")]}
CROP = box("clap", struct.pack(">8i", 100, 1, 60, 1, -20, 1, 11, 1))


@pytest.mark.parametrize("av1", [False, True], ids=["hevc", "av1"])
@pytest.mark.parametrize("changes", [*TURNS.values(), [CROP], [CROP, *TURNS["turn-1"]]],
                         ids=[*TURNS, "crop", "crop-turn"])
def test_direct_route_agrees_with_libheif(tmp_path, changes, av1):
    file = container(photo(nclx(), *changes, av1=av1))
    output, wanted = rendered(tmp_path, file, quality=100), by_libheif(file)
    assert output.size == wanted.size
    assert psnr(output.convert("L"), wanted.convert("L")) > 50 and psnr(output, wanted) > 40


def test_exif_orientation_is_not_applied_on_top_of_the_containers(tmp_path):
    tags = Image.Exif()
    tags.update({0x0112: 6, 0x0110: "Phone"})
    items = photo(box("irot", b"\3"))
    items.append(Item("Exif", struct.pack(">I", 6) + tags.tobytes(), [], {"cdsc": items[:1]}))
    output = rendered(tmp_path, container(items))
    assert psnr(output, numpy.rot90(SCENE[:SIZE[1], :SIZE[0]], 3)) > 33
    assert output.getexif()[0x0110] == "Phone"


def test_profile_comes_before_nclx(tmp_path):
    profile = pictures.matrix_profile(pictures.DISPLAY_P3)
    file = container([coded(RGB, nclx(primaries=9), box("colr", b"prof", profile))])
    wanted = pictures.to_srgb(Image.fromarray(RGB), profile)[8::16, 8::16]
    assert pictures.delta_e(pictures.patches(rendered(tmp_path, file).filename), wanted) < 1.5


def test_gain_map_and_many_auxiliary_pictures_leave_the_base(tmp_path):
    items = photo()
    extras = [coded(RGB, heif.full_box("auxC", b"urn:example:matte\0"), hidden=True) for _ in "ab"]
    mapped = Item("tmap", bytes(8), [heif.size_box(*SIZE)], {"dimg": [items[0], extras[0]]})
    extras[1].references = {"auxl": [items[0], mapped]}
    line = render(tmp_path, container([*items, mapped, *extras], [("altr", [mapped, items[0]])]))
    assert [Image.open(path).size for path in line["outputs"]] == [SIZE]
    assert len(line["notes"]) == 1 and "HDR" in line["notes"][0]


def test_tiled_alpha_lies_on_white(tmp_path):
    cover = numpy.zeros_like(SCENE)
    cover[:, 96:] = 255
    items = photo()
    alpha = heif.grid(cover, SIZE, heif.full_box("auxC", heif.ALPHA_NAME))
    alpha[0].references["auxl"] = items[:1]
    wanted = numpy.where(cover, SCENE, 255)[:SIZE[1], :SIZE[0]]
    assert psnr(rendered(tmp_path, container(items + alpha)), wanted) > 34


def test_collection_gives_pages_but_a_stereo_pair_one_picture(tmp_path):
    items = [coded(RGB), coded(SCENE)]
    for groups, sizes in (([], [(96, 64), (192, 128)]), ([("ster", items[::-1])], [(96, 64)])):
        line = render(tmp_path, container(items, groups))
        assert [Image.open(path).size for path in line["outputs"]] == sizes


def test_derived_picture_goes_through_libheif(tmp_path):
    base = coded(SCENE, hidden=True)
    turned = Item("iden", b"", [heif.size_box(192, 128), box("irot", b"\2")], {"dimg": [base]})
    assert psnr(rendered(tmp_path, container([turned, base])), SCENE[::-1, ::-1]) > 33


def test_deep_samples(tmp_path):
    deep = through("vips colourspace in.png out.png rgb16", saved(SCENE, "PNG"),
                   "in.png", "out.png")
    for options in ("", "-A -b 12", "-p chroma=422", "-p chroma=444"):
        file = through(f"heif-enc -q 90 -b 10 {options} in.png -o out", deep, "in.png")
        assert psnr(rendered(tmp_path, file), SCENE) > 34, options


@pytest.mark.parametrize("av1", [False, True], ids=["hevc", "av1"])
def test_a_damaged_or_missing_tile_is_never_concealed(tmp_path, av1):
    whole = container(photo(av1=av1))
    files = {}
    for number, tile in enumerate(tiled(av1)[1:]):
        at = whole.index(tile.data) + len(tile.data) // 3
        files[f"damaged {number}"] = whole[:at] + bytes(256) + whole[at + 256:]
        files[f"truncated cut {number}"] = whole[:at]
        files[f"truncated zeros {number}"] = whole[:at].ljust(len(whole), b"\0")
    reasons = {name: line["reason"] for name, line in convert_all(tmp_path, files).items()}
    assert reasons == {name: name.split()[0] for name in files}


def test_a_tile_that_lacks_a_slice_is_damaged(tmp_path):
    sliced = coded(SCENE, options="-p x265:slices=2 -p x265:ctu=32")
    assert render(tmp_path, container([sliced]))["reason"] is None
    sliced.data = sliced.data[:4 + int.from_bytes(sliced.data[:4], "big")]
    assert render(tmp_path, container([sliced]))["reason"] == "damaged"


def test_a_grid_that_claims_gigapixels_is_too_large(tmp_path):
    items = photo()
    items[0].data = struct.pack(">2x2B2H", 1, 2, 60000, 60000)
    assert render(tmp_path, container(items))["reason"] == "too-large"


def test_what_a_crop_removed_stays_out_of_a_prints_border(tmp_path):
    square = box("clap", struct.pack(">8i", 60, 1, 60, 1, 20, 1, 0, 1))
    dark = numpy.zeros((128, 192, 3), "u1")
    printed = rendered(tmp_path, container([coded(dark, square)]), print="L", fit="pad")
    assert [printed.getpixel((x, 500))[0] > 250 for x in (50, 750, 1450)] == [True, False, True]
