"""The small test card that every sample shows, and how to tell that an output shows it too."""
import io
import pathlib
import random
import shlex
import subprocess
import tempfile

import numpy
from PIL import Image

WIDTH, HEIGHT, PATCH = 96, 64, 16
_colours = random.Random(3)
PATCHES = numpy.array([[[_colours.randrange(48, 224) for _ in "rgb"]
                        for _ in range(WIDTH // PATCH)] for _ in range(HEIGHT // PATCH)], "u1")
RGB = PATCHES.repeat(PATCH, 0).repeat(PATCH, 1)
CARD = Image.fromarray(RGB)
GREY = numpy.asarray(CARD.convert("L"))
BILEVEL = numpy.where(GREY > 136, 255, 0).astype("u1")

# Clear, half clear, and then opaque, from the left.
ALPHA = numpy.full((HEIGHT, WIDTH), 255, "u1")
ALPHA[:, :PATCH], ALPHA[:, PATCH:2 * PATCH] = 0, 128
RGBA = numpy.dstack([RGB, ALPHA])
ON_WHITE = (255 - (255 - RGB) * (ALPHA[..., None] / 255)).round().astype("u1")


def linear(levels):
    levels = levels / 255
    return numpy.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)


def saved(pixels, form, mode=None, **options):
    """The bytes of the file that Pillow makes."""
    file = io.BytesIO()
    picture = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    (picture.convert(mode) if mode else picture).save(file, form, **options)
    return file.getvalue()


def through(command, data, source="in", result="out"):
    """The bytes that a command makes of `data`. It names the two files as they are named here."""
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, source).write_bytes(data)
        subprocess.run(shlex.split(command), cwd=folder, check=True, capture_output=True)
        return pathlib.Path(folder, result).read_bytes()


def pixels_of(path):
    return numpy.asarray(Image.open(path).convert("RGB")).astype(float)


def difference(path, wanted):
    """The most levels by which the middle of any patch is off; infinite for the wrong size."""
    got = pixels_of(path)
    wanted = numpy.dstack([wanted] * 3) if wanted.ndim == 2 else wanted
    if got.shape != wanted.shape:
        return numpy.inf
    error = (got - wanted).reshape(got.shape[0] // PATCH, PATCH, -1, PATCH, 3)
    return abs(error[:, 4:-4, :, 4:-4].mean((1, 3))).max()
