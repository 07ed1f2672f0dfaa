"""Draws seeded landscapes, for reports that look like a shop's."""
import random

import numpy as np
from PIL import Image

# The top of the sky, the horizon, and the nearest hill.
MOODS = [
    ((36, 99, 179), (206, 228, 240), (28, 78, 52)),
    ((62, 44, 110), (252, 168, 104), (40, 24, 52)),
    ((104, 164, 204), (252, 236, 208), (136, 70, 34)),
    ((12, 22, 62), (88, 122, 168), (6, 12, 28)),
    ((208, 118, 146), (255, 224, 196), (74, 52, 92)),
    ((40, 148, 170), (228, 244, 226), (14, 70, 78)),
]


def blend(one, other, share):
    return np.asarray(one, np.float32) * (1 - share) + np.asarray(other, np.float32) * share


def landscape(seed, size):
    chance = random.Random(seed)
    sky, horizon, hill = MOODS[seed % len(MOODS)]
    width, height = (side * 480 // max(size) for side in size)
    y, x = np.mgrid[:height, :width].astype(np.float32) / height

    pixels = blend(sky, horizon, np.clip(y * 1.6, 0, 1)[..., None])
    from_sun = np.hypot(x - chance.uniform(0.2, 0.8) * width / height, y - chance.uniform(0.2, 0.4))
    glow = np.clip((0.055 - from_sun) * 200, 0, 1) + 0.5 * np.exp(-from_sun * 7)
    pixels = blend(pixels, (255, 248, 226), np.clip(glow, 0, 1)[..., None])

    for layer in range(1, 6):
        waves = [np.sin(x * chance.uniform(3, 6) * 2 ** n + chance.random() * 7) / 2.1 ** n
                 for n in range(5)]
        ridge = 0.42 + 0.09 * layer + 0.05 * sum(waves)
        cover = np.clip((y - ridge) * height, 0, 1)[..., None]
        pixels = blend(pixels, blend(horizon, hill, layer / 5), cover)
    return Image.fromarray(pixels.astype(np.uint8)).resize(size, Image.BILINEAR)
