"""Judges a JPEG's form and colours, and makes the profiles and outputs that picture tests need."""
import io
import json
import pathlib
import struct
import tempfile

import numpy
from PIL import Image, ImageCms

from support import product
from support.samples.card import linear

SOF0, DHT, SOS, DQT, DRI, APP0, APP1, APP2 = 0xC0, 0xC4, 0xDA, 0xDB, 0xDD, 0xE0, 0xE1, 0xE2
PRESS_PROFILE = pathlib.Path("/usr/share/color/icc/ghostscript/default_cmyk.icc")

# Red, green and blue in XYZ, adapted to D50.
SRGB = ((0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141))
DISPLAY_P3 = ((0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841))


def split(data):
    """A JPEG's (marker, payload) pairs up to its first scan, and all that follows them."""
    assert data.startswith(b"\xff\xd8")
    rest, segments = data[2:], []
    while not segments or segments[-1][0] != SOS:
        lead, marker, length = struct.unpack(">BBH", rest[:4])
        assert lead == 0xFF
        segments.append((marker, rest[4:2 + length]))
        rest = rest[2 + length:]
    return segments, rest


def segment(marker, payload):
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def with_segments(jpeg, *segments):
    return jpeg[:2] + b"".join(segments) + jpeg[2:]


def assert_plain(path):
    segments, scan = split(pathlib.Path(path).read_bytes())
    payloads = dict(segments)
    assert segments[0][0] == APP0 and payloads[APP0].startswith(b"JFIF\0")
    assert {SOF0, DHT, DQT, APP2} <= set(payloads) <= {SOF0, DHT, SOS, DQT, DRI, APP0, APP1, APP2}
    assert payloads.get(APP1, b"Exif").startswith(b"Exif")
    depth, _, _, components, luma, blue, red = struct.unpack(">BHHBxBxxBxxBx", payloads[SOF0])
    assert (depth, components, blue, red) == (8, 3, 0x11, 0x11) and luma in (0x11, 0x21, 0x22)
    assert payloads[SOS][0] == 3 and payloads[SOS][-3:] == bytes([0, 63, 0])
    assert scan.index(b"\xff\xd9") == len(scan) - 2

    picture = Image.open(path)
    picture.load()
    profile = picture.info["icc_profile"]
    assert profile[8] == 2 and int.from_bytes(profile[:4], "big") == len(profile) < 2048
    colours = Image.fromarray(numpy.random.default_rng(1).integers(32, 256, (8, 8, 3), "u1"))
    assert abs(to_srgb(colours, profile) - numpy.asarray(colours)).max() <= 1
    exif = picture.getexif()
    orientation, gps, details, maker_note = 0x0112, 0x8825, 0x8769, 0x927C
    assert exif.get(orientation, 1) == 1
    assert gps not in exif and maker_note not in exif.get_ifd(details)


def to_srgb(picture, profile):
    """What lcms2 makes of the picture: relative colorimetric, with black point compensation."""
    return numpy.asarray(ImageCms.profileToProfile(
        picture, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB",
        renderingIntent=1, flags=ImageCms.FLAGS["BLACKPOINTCOMPENSATION"]), float)


def matrix_profile(primaries, curve=linear):
    """An ICC profile of three primaries and one tabulated curve."""
    def xyz(values):
        return struct.pack(">4s4x3i", b"XYZ ", *(round(value * 65536) for value in values))

    points = (curve(numpy.linspace(0, 255, 1024)) * 65535).round().astype(">u2")
    white = xyz((0.9642, 1, 0.8249))
    tags = {b"wtpt": white}
    for name, primary in zip((b"r", b"g", b"b"), primaries):
        tags[name + b"XYZ"] = xyz(primary)
        tags[name + b"TRC"] = struct.pack(">4s4xI", b"curv", len(points)) + points.tobytes()
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, value in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(value))
        body += value
    return struct.pack(">I4xB3x12s12x4s28x12s48x", start + len(body), 2, b"mntrRGB XYZ ", b"acsp",
                       white[8:]) + table + body


def patches(path, columns=6, rows=4):
    """The colour in the middle of each patch of a chart."""
    thirds = Image.open(path).convert("RGB").resize((3 * columns, 3 * rows), Image.BOX)
    return numpy.asarray(thirds, float)[1::3, 1::3]


def delta_e(one, other):
    """The mean distance in CIELAB between two arrays of sRGB colours."""
    def lab(levels):
        xyz = linear(numpy.asarray(levels, float)) @ SRGB / numpy.sum(SRGB, 0)
        root = numpy.where(xyz > (6 / 29) ** 3, numpy.cbrt(xyz), xyz * 841 / 108 + 4 / 29)
        return root @ [[0, 500, 0], [116, -500, 200], [0, 0, -200]]

    return numpy.linalg.norm(lab(one) - lab(other), axis=-1).mean()


def psnr(one, other):
    error = numpy.asarray(one, float) - numpy.asarray(other, float)
    return 10 * numpy.log10(255 ** 2 / max((error ** 2).mean(), 1e-9))


def render(tmp_path, data, *outputs):
    """The JSON line for a file that is given these outputs, each a dict of keys. All are plain."""
    folder = pathlib.Path(tempfile.mkdtemp(dir=tmp_path))
    (folder / "source").write_bytes(data)
    job = {"source": str(folder / "source"),
           "outputs": [{"name": str(folder / f"{index}.jpg"), **keys}
                       for index, keys in enumerate(outputs or [{}])]}
    line = product.convert("--jobs", "-", input=json.dumps(job) + "\n").line
    for path in line["outputs"]:
        assert_plain(path)
    return line


def rendered(tmp_path, data, **keys):
    """The only output of a file that must convert."""
    line = render(tmp_path, data, keys)
    assert len(line["outputs"]) == 1, line
    return Image.open(line["outputs"][0])
