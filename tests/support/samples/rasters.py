"""Writers for the forms of PNG, BMP, PSD, TIFF, OpenEXR and Radiance that no tool at hand makes."""
import itertools
import struct
import zlib

import numpy


def png(size, depth, colour_type, rows, **chunks):
    """`rows` each open with their filter. They are cut into chunks of many sizes, from 0 up."""
    def chunk(name, data):
        body = name.encode() + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    packed = zlib.compress(rows)
    cuts = [0, 0, *(3 ** n for n in range(20) if 3 ** n < len(packed)), len(packed)]
    parts = [("IHDR", struct.pack(">IIBB3x", *size, depth, colour_type)), *chunks.items(),
             *(("IDAT", packed[start:end]) for start, end in itertools.pairwise(cuts)),
             ("IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts)


def bmp(rows, width, height, bits, compression=0, extra=b"", header_size=40, density=(0, 0)):
    """`extra` follows the first 40 bytes of the header: masks, more fields, or a palette."""
    info = struct.pack("<IiiHHIIiiII", header_size, width, height, 1, bits, compression, len(rows),
                       *density, 0, 0) + extra
    return struct.pack("<2sI4xI", b"BM", 14 + len(info) + len(rows), 14 + len(info)) + info + rows


def bmp_runs(picture, bits):
    """RLE8 or RLE4 of a palette picture; each row opens with four pixels that are spelled out."""
    palette = numpy.array(picture.getpalette(), "u1").reshape(-1, 3)[:1 << bits, ::-1]
    rows = b""
    for row in numpy.asarray(picture)[::-1] * (17 if bits == 4 else 1):
        rows += bytes([0, 4, *row[:bits // 2]])
        rows += b"".join(bytes([len(list(run)), index])
                         for index, run in itertools.groupby(row[4:])) + b"\0\0"
    return bmp(rows + b"\0\1", *picture.size, bits, 1 if bits == 8 else 2,
               numpy.pad(palette, ((0, 0), (0, 1))).tobytes())


def pack_bits(row):
    packed = b""
    for start in range(0, len(row), 16):
        run = row[start:start + 16]
        is_even = len(set(run)) == 1 and len(run) > 1
        packed += bytes([257 - len(run), run[0]]) if is_even else bytes([len(run) - 1]) + run
    return packed


def psd_resource(number, data):
    return struct.pack(">4sHHI", b"8BIM", number, 0, len(data)) + data + b"\0" * (len(data) % 2)


def psd(samples, mode, packed=True, large=False, layers=0, resources=b"", palette=b"", bits=None):
    """`samples` is rows x columns x channels. A negative count of layers marks transparency."""
    samples = numpy.atleast_3d(samples)
    height, width, channels = samples.shape
    planes = samples.transpose(2, 0, 1).astype(samples.dtype.newbyteorder(">"))
    rows = [(numpy.packbits(row) if bits == 1 else row).tobytes()
            for plane in planes for row in plane]
    length = ">Q" if large else ">I"
    if packed:
        rows = [pack_bits(row) for row in rows]
        rows = [struct.pack(">I" if large else ">H", len(row)) for row in rows] + rows
    layer_section = struct.pack(length, 2) + struct.pack(">hI", layers, 0) if layers else b""
    return b"".join([
        struct.pack(">4sH6xHIIHH", b"8BPS", 1 + large, channels, height, width,
                    bits or 8 * samples.itemsize, mode),
        struct.pack(">I", len(palette)), palette, struct.pack(">I", len(resources)), resources,
        struct.pack(length, len(layer_section)), layer_section, struct.pack(">H", packed), *rows])


def _tiff_value(value):
    """(type, count, bytes) of text, bytes, or whole or fractional numbers."""
    if isinstance(value, str):
        return 2, len(value) + 1, value.encode() + b"\0"
    if isinstance(value, bytes):
        return 1, len(value), value
    values = value if isinstance(value, list) else [value]
    if isinstance(values[0], float):
        return 10, len(values), b"".join(struct.pack("<ii", round(v * 1e4), 10000) for v in values)
    kind, code = (3, "H") if max(values) < 65536 else (4, "I")
    return kind, len(values), struct.pack(f"<{len(values)}{code}", *values)


def tiff(*directories, nested=False):
    """Each directory is (tags, one strip), and comes before its strip, as Photoshop writes them.

    If `nested`, the second hangs from the first, as a camera's sensor data does.
    """
    file = bytearray(b"II*\0\x08\0\0\0")
    for number, (tags, strip) in enumerate(directories):
        tags = {**tags, 273: 1 << 30, 279: len(strip)}
        if nested and number == 0:
            tags[330] = 1 << 30
        values = {tag: _tiff_value(tags[tag]) for tag in sorted(tags)}
        start = len(file) + 2 + 12 * len(tags) + 4
        strip_at = start + sum(len(data) for _, _, data in values.values() if len(data) > 4)
        end = strip_at + len(strip)
        outside = b""
        file += struct.pack("<H", len(tags))
        for tag, (kind, count, data) in values.items():
            if tag in (273, 330):
                data = struct.pack("<I", strip_at if tag == 273 else end)
            elif len(data) > 4:
                data, outside = struct.pack("<I", start + len(outside)), outside + data
            file += struct.pack("<HHI4s", tag, kind, count, data)
        has_next = not nested and number + 1 < len(directories)
        file += struct.pack("<I", end * has_next) + outside + strip
    return bytes(file)


def tiff_page(samples, photometric, tags=None, deflate=True):
    samples = numpy.atleast_3d(samples)
    height, width, channels = samples.shape
    data = samples.tobytes()
    return ({256: width, 257: height, 258: [8 * samples.itemsize] * channels,
             259: 8 if deflate else 1, 262: photometric, 277: channels,
             339: [1 + "uif".index(samples.dtype.kind)] * channels, **(tags or {})},
            zlib.compress(data) if deflate else data)


def camera_raw(light, preview=b"", orientation=1, dng=True, tags=None):
    """A sensor that sees sRGB's primaries, behind a thumbnail's directory. `preview` is a JPEG."""
    rows, columns = numpy.indices(light.shape[:2])
    cells = numpy.take_along_axis(light, (rows % 2 + columns % 2)[..., None], 2)
    sensor = tiff_page((cells * 4095).astype("<u2"), 32803, deflate=False,
                       tags={254: 0, 33421: [2, 2], 33422: bytes([0, 1, 1, 2]), 50717: 4095,
                             **(tags or {})})
    facts = {254: 1, 271: "Testmaker", 272: "Model 1", 274: orientation, 315: "A. Photographer",
             36867: "2024:05:06 07:08:09"}
    if dng:
        facts |= {50706: bytes([1, 4, 0, 0]), 50728: [1.0] * 3, 50778: 21,
                  50721: [3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057]}
    thumbnail = tiff_page(numpy.full((8, 12, 3), 90, "u1"), 2, facts, deflate=False)
    return tiff((thumbnail[0], thumbnail[1] + preview), sensor, nested=True)


def openexr(light, names="RGB", aspect=1):
    """Half floats, each line deflated."""
    height, width, _ = light.shape
    box = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = b"".join(struct.pack("<2si4xii", name.encode(), 1, 1, 1) for name in sorted(names))
    attributes = [("channels", "chlist", channels + b"\0"), ("compression", "compression", b"\2"),
                  ("dataWindow", "box2i", box), ("displayWindow", "box2i", box),
                  ("lineOrder", "lineOrder", b"\0"),
                  ("pixelAspectRatio", "float", struct.pack("<f", aspect)),
                  ("screenWindowCenter", "v2f", bytes(8)),
                  ("screenWindowWidth", "float", b"\0\0\x80?")]
    header = b"v/1\1\2\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in attributes) + b"\0"
    lines = []
    for y, row in enumerate(light.astype("<f2")):
        stored = numpy.frombuffer(row.T[[names.index(n) for n in sorted(names)]].tobytes(), "u1")
        apart = numpy.concatenate([stored[::2], stored[1::2]]).astype(int)
        line = zlib.compress((numpy.diff(apart, prepend=128) + 128).astype("u1").tobytes())
        lines.append(struct.pack("<ii", y, len(line)) + line)
    offsets = itertools.accumulate(map(len, lines[:-1]), initial=len(header) + 8 * height)
    return header + struct.pack(f"<{height}Q", *offsets) + b"".join(lines)


def radiance(light, layout="-Y {} +X {}", packed=True):
    height, width, _ = light.shape
    exponent = numpy.frexp(light.max(2))[1][..., None]
    pixels = numpy.dstack([light * 256 / 2.0 ** exponent, exponent + 128]).astype("u1")
    data = pixels.tobytes()
    if packed:
        data = b"".join(struct.pack(">HH", 0x0202, width) + b"".join(
            bytes([128 + len(list(run)), value])
            for channel in row.T for value, run in itertools.groupby(channel)) for row in pixels)
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{layout.format(height, width)}\n".encode() + data
