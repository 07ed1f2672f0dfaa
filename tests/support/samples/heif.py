"""Builds HEIF files as phones do, from tiles that heif-enc has coded."""
import dataclasses
import struct

from support.samples.card import saved, through

ALPHA_NAME = b"urn:mpeg:hevc:2015:auxid:1\0"


def box(name, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), name.encode()) + b"".join(parts)


def full_box(name, *parts, version=0, flags=0):
    return box(name, struct.pack(">I", version << 24 | flags), *parts)


def size_box(width, height):
    return full_box("ispe", struct.pack(">II", width, height))


def nclx(primaries=1, transfer=13, matrix=6, full_range=True):
    return box("colr", struct.pack(">4s3HB", b"nclx", primaries, transfer, matrix, full_range << 7))


@dataclasses.dataclass(eq=False)
class Item:
    type: str
    data: bytes
    properties: list = dataclasses.field(default_factory=list)
    references: dict = dataclasses.field(default_factory=dict)
    hidden: bool = False


def coded(pixels, *properties, av1=False, hidden=False, options=""):
    """One coded picture. Its sides must be even, and at least 64."""
    file = through(f"heif-enc -q 85 {'-A' * av1} {options} in.png -o out", saved(pixels, "PNG"),
                   "in.png")

    def whole(name):
        start = file.index(name) - 4
        return file[start:start + int.from_bytes(file[start:start + 4], "big")]

    configuration = whole(b"av1C" if av1 else b"hvcC")
    size = size_box(pixels.shape[1], pixels.shape[0])
    return Item("av01" if av1 else "hvc1", whole(b"mdat")[8:], [configuration, size, *properties],
                {}, hidden)


def grid(pixels, size, *properties, tile=64, **coding):
    """The grid item, which shows the top left `size` of the pixels, and then its tiles."""
    rows, columns = pixels.shape[0] // tile, pixels.shape[1] // tile
    tiles = [coded(pixels[y * tile:, x * tile:][:tile, :tile], hidden=True, **coding)
             for y in range(rows) for x in range(columns)]
    layout = struct.pack(">2x2B2H", rows - 1, columns - 1, *size)
    return [Item("grid", layout, [size_box(*size), *properties], {"dimg": tiles}), *tiles]


def container(items, groups=()):
    """The file, with the first item as its primary one. A group is a type and its items."""
    ids = {item: struct.pack(">H", number) for number, item in enumerate(items, 1)}
    count = struct.pack(">H", len(items))
    properties = list(dict.fromkeys(each for item in items for each in item.properties))
    brand = b"avif" if items[-1].type == "av01" else b"heic"
    tables = [
        full_box("hdlr", bytes(4), b"pict", bytes(13)),
        full_box("pitm", ids[items[0]]),
        full_box("iinf", count, *(full_box("infe", ids[item], bytes(2), item.type.encode(), b"\0",
                                           version=2, flags=item.hidden) for item in items)),
        full_box("iref", *(box(kind, ids[item], struct.pack(">H", len(to)), *map(ids.get, to))
                           for item in items for kind, to in item.references.items())),
        box("iprp", box("ipco", *properties), full_box("ipma", bytes(2), count, *(
            ids[item] + bytes([len(item.properties),
                               *(properties.index(each) + 1 for each in item.properties)])
            for item in items))),
        box("grpl", *(full_box(kind, struct.pack(">II", 999, len(members)),
                               *(bytes(2) + ids[item] for item in members))
                      for kind, members in groups)),
    ]

    def head(offset):
        places = []
        for item in items:
            places.append(ids[item] + struct.pack(">HHII", 0, 1, offset, len(item.data)))
            offset += len(item.data)
        return (box("ftyp", brand, bytes(4), b"mif1", brand)
                + full_box("meta", *tables, full_box("iloc", b"\x44\0", count, *places)))

    return head(len(head(0)) + 8) + box("mdat", *(item.data for item in items))
