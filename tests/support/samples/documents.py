"""Writers for small PDF, PostScript, SVG, web and zip files."""
import base64
import io
import plistlib
import struct
import zipfile

from support.samples.card import HEIGHT, PATCH, PATCHES, WIDTH

POINTS = 72 / 300  # in a pixel, so that a page drawn at 300 dpi is the size of the card
CARD_BOX = f"0 0 {WIDTH * POINTS:g} {HEIGHT * POINTS:g}"


def _patches(pattern):
    """`pattern` filled in for each patch, with y counted from the bottom and `top` from the top."""
    return "".join(pattern.format(x=x * PATCH, top=y * PATCH, y=HEIGHT - (y + 1) * PATCH,
                                  rgb=" ".join(f"{level / 255:.4f}" for level in colour),
                                  hex=bytes(colour).hex())
                   for y, row in enumerate(PATCHES) for x, colour in enumerate(row))


CARD_CONTENT = f"{POINTS} 0 0 {POINTS} 0 0 cm\n" + _patches("{rgb} rg {x} {y} 16 16 re f\n")
CARD_PROGRAM = f"{POINTS} dup scale\n" + _patches("{rgb} setrgbcolor {x} {y} 16 16 rectfill\n")
CARD_SVG = ('<?xml version="1.0"?>\n<!-- a card -->\n<svg xmlns="http://www.w3.org/2000/svg" '
            'width="0.32in" height="0.21333in" viewBox="0 0 96 64">\n'
            + _patches('<rect x="{x}" y="{top}" width="16" height="16" fill="#{hex}"/>\n')
            + "</svg>\n").encode()


def stream(data, keys=""):
    data = data.encode() if isinstance(data, str) else data
    return f"<<{keys}/Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"


def pdf(*pages, objects=(), catalogue=""):
    """Each page is (content, its dictionary's keys). `objects` are numbered from 3."""
    first = 3 + len(objects)
    kids = " ".join(f"{first + 2 * i} 0 R" for i in range(len(pages)))
    bodies = [f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
              f"<</Type/Pages/MediaBox[{CARD_BOX}]/Kids[{kids}]/Count {len(pages)}>>", *objects]
    for content, keys in pages:
        bodies += [f"<</Type/Page/Parent 2 0 R/Contents {len(bodies) + 2} 0 R{keys}>>",
                   stream(content)]
    file, table = b"%PDF-1.5\n", f"xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body if type(body) is bytes else body.encode())
    return file + (f"{table}trailer<</Size {len(bodies) + 1}/Root 1 0 R>>\n"
                   f"startxref\n{len(file)}\n%%EOF\n").encode()


def scanned_pdf(data, coding, size=(WIDTH, HEIGHT), matrix="48 0 0 32 0 0", after="", keys="",
                space="/DeviceRGB", objects=(), bits=8):
    """A page of 48x32 points that is one picture: 144 dpi, for the card."""
    picture = stream(data, f"/Subtype/Image/Width {size[0]}/Height {size[1]}/Filter/{coding}"
                           f"/ColorSpace{space}/BitsPerComponent {bits}")
    resources = "/Resources<</XObject<</I 3 0 R>>/Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>"
    return pdf((f"q {matrix} cm /I Do Q {after}", f"/MediaBox[0 0 48 32]{resources}{keys}"),
               objects=[picture, *objects])


def postscript(first_line="%!PS-Adobe-3.0 EPSF-3.0", comments="", ending="", program=CARD_PROGRAM):
    """A figure that is not at the origin."""
    return (f"{first_line}\n{comments}%%BoundingBox: 100 200 124 216\n"
            "%%HiResBoundingBox: 100 200 123.04 215.36\n%%EndComments\n"
            f"%%BeginProlog\n%%EndProlog\n100 200 translate {program}{ending}%%EOF\n").encode()


def with_preview(eps):
    preview = b"II*\0" + b"\1" * 40
    return struct.pack("<4s6IH", b"\xC5\xD0\xD3\xC6", 30 + len(preview), len(eps), 0, 0, 30,
                       len(preview), 0xFFFF) + preview + eps


def address(picture):
    return "data:image/png;base64," + base64.b64encode(picture).decode()


def svg_of(*addresses):
    images = "".join(f'<image width="96" height="64" href="{each}"/>' for each in addresses)
    return CARD_SVG[:CARD_SVG.index(b"<rect")] + images.encode() + b"</svg>"


def html(*pictures):
    tags = "".join(f'<img src="{address(picture)}">' for picture in pictures)
    return f"<!DOCTYPE html><html><body><p>写真</p>{tags}</body></html>".encode()


def mhtml(*pictures, binary=False):
    file = (b'From: <Saved by a browser>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;'
            b'\r\n\tboundary="--edge--"\r\n\r\n----edge--\r\nContent-Type: text/html\r\n\r\n<html>')
    for picture in pictures:
        file += b"\r\n----edge--\r\nContent-Transfer-Encoding: %s\r\n\r\n%s" % (
            (b"binary", picture) if binary
            else (b"base64", base64.encodebytes(picture).replace(b"\n", b"\r\n")))
    return file + b"\r\n----edge----\r\n"


def web_archive(*pictures):
    return plistlib.dumps({"WebMainResource": {"WebResourceData": b"<html>" * 9},
                           "WebSubresources": [{"WebResourceData": p} for p in pictures]},
                          fmt=plistlib.FMT_BINARY)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return file.getvalue()
