"""PNG's picture data, which reaches libpng by way of ISA-L."""
import io
import zlib

import numpy
import pytest
from PIL import Image

from support.pictures import render, rendered
from support.samples import rasters

SIZE = 301, 233
CHANNELS = {0: 1, 2: 3, 4: 2, 6: 4}


def any_rows(pixel_size, filters=range(5)):
    chance = numpy.random.default_rng(1)
    rows = chance.integers(0, 256, (SIZE[1], 1 + SIZE[0] * pixel_size), "u1")
    rows[:, 0] = chance.choice(filters, SIZE[1])
    return rows.tobytes()


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("colour_type", CHANNELS)
def test_every_filter_at_every_size_of_pixel(tmp_path, colour_type, depth):
    file = rasters.png(SIZE, depth, colour_type, any_rows(CHANNELS[colour_type] * depth // 8))
    theirs = Image.open(io.BytesIO(file))
    if theirs.mode.startswith("I"):
        theirs = Image.fromarray((numpy.asarray(theirs) >> 8).astype("u1"))
    wanted = Image.alpha_composite(Image.new("RGBA", SIZE, "white"), theirs.convert("RGBA"))
    got = numpy.asarray(rendered(tmp_path, file, quality=100), int)
    assert abs(got - numpy.asarray(wanted)[..., :3]).max() <= 6


def test_faults_inside_sound_chunks_are_damage(tmp_path):
    rows = any_rows(3)
    for faulty in (rows[:-1], any_rows(3, filters=[0, 5])):
        assert render(tmp_path, rasters.png(SIZE, 8, 2, faulty))["reason"] == "damaged"
    assert render(tmp_path, rasters.png(SIZE, 8, 2, rows + b"spare"))["reason"] is None


def test_a_wrong_checksum_of_the_stream_alone_is_forgiven(tmp_path, monkeypatch):
    rows = any_rows(3)
    packed = zlib.compress(rows)[:-4] + b"oops"
    monkeypatch.setattr(zlib, "compress", lambda data: packed)
    assert render(tmp_path, rasters.png(SIZE, 8, 2, rows))["reason"] is None


def test_a_changed_byte_fails_its_checksum(tmp_path):
    rows = any_rows(3)
    file = bytearray(rasters.png(SIZE, 8, 2, rows))
    file[len(zlib.compress(rows)) // 2] ^= 1
    assert render(tmp_path, bytes(file))["reason"] == "damaged"
