"""The benchmark's files, by class: real photos where a folder has them, and made ones otherwise."""
import dataclasses
import io
import pathlib
from typing import Any, Callable, Optional

import numpy
from PIL import Image, ImageCms

from support import pictures
from support.samples import documents, heif, rasters
from support.samples.card import linear, saved, through
from support.scenery import landscape

Image.MAX_IMAGE_PIXELS = None
ORIENTATION, MOST_OF_A_CLASS = 0x0112, 6
P3 = pictures.matrix_profile(pictures.DISPLAY_P3)
HEIC, P3_JPEG, SRGB_JPEG, ICON = "iPhone HEIC", "Display P3 JPEG", "sRGB JPEG", "20 KB icon"


def jpeg_class(picture: Image.Image) -> Optional[str]:
    profile = picture.info.get("icc_profile")
    name = ImageCms.getProfileDescription(io.BytesIO(profile)) if profile else "sRGB"
    if "P3" in name:
        return P3_JPEG
    if "sRGB" not in name or b"R03\0" in picture.info.get("exif", b"") or picture.mode != "RGB":
        return None
    if picture.info.get("progressive"):
        return "progressive JPEG"
    return "rotated JPEG" if picture.getexif().get(ORIENTATION, 1) > 1 else SRGB_JPEG


def class_of(path: pathlib.Path) -> Optional[str]:
    """Photos count if they have about 12 megapixels."""
    suffix = path.suffix.lower()
    if suffix in (".jpg", ".jpeg"):
        try:
            with Image.open(path) as picture:
                return jpeg_class(picture) if 9e6 < picture.width * picture.height < 15e6 else None
        except (OSError, ImageCms.PyCMSError):
            return None
    if suffix == ".heic":
        data = path.read_bytes()
        if heif.size_box(16320, 12240) in data:
            return "200 MP"
        # Debian's libheif refuses iOS 18's photos, which would leave a peer with less to do.
        is_iphone = heif.size_box(4032, 3024) in data and b"iPhone" in data and b"tmap" not in data
        return HEIC if is_iphone else None
    is_raw = suffix in (".dng", ".nef", ".cr2", ".arw")
    return "RAW" if is_raw and path.stat().st_size > 3e6 else None


def drawn_photo() -> Image.Image:
    """Hills with texture at several scales, so that it compresses about as a photo does."""
    pixels = numpy.asarray(landscape(0, (4032, 3024)), "f4")
    chance = numpy.random.default_rng(1)
    for scale, strength in ((2, 2), (6, 4), (24, 6)):
        texture = chance.normal(0, strength, (3024 // scale, 4032 // scale)).astype("f4")
        pixels += numpy.asarray(Image.fromarray(texture).resize((4032, 3024), 3))[..., None]
    return Image.fromarray(pixels.clip(0, 255).astype("u1"))


def jpeg(photo: Image.Image, **options: Any) -> bytes:
    return saved(photo, "JPEG", quality=92, **options)


def phone_heic(photo: Image.Image) -> bytes:
    pixels = numpy.asarray(photo.resize((4096, 3072)))
    return heif.container(heif.grid(pixels, (4032, 3024), heif.box("colr", b"prof", P3), tile=512,
                                    options="-q 50"))


def rotated(photo: Image.Image) -> bytes:
    tags = Image.Exif()
    tags[ORIENTATION] = 6
    return jpeg(photo, exif=tags)


def cmyk(photo: Image.Image) -> bytes:
    press = str(pictures.PRESS_PROFILE)
    inks = ImageCms.profileToProfile(photo, ImageCms.createProfile("sRGB"), press,
                                     outputMode="CMYK")
    return jpeg(inks, icc_profile=pictures.PRESS_PROFILE.read_bytes())


def avif(photo: Image.Image) -> bytes:
    return through("heif-enc -A -q 60 -p speed=9 in.jpg -o out", jpeg(photo), "in.jpg")


def raw(photo: Image.Image, preview: bytes = b"") -> bytes:
    return rasters.camera_raw(linear(numpy.asarray(photo)), preview)


def report(photo: Image.Image) -> bytes:
    """Five A4 pages, each of text under a picture."""
    figure = photo.resize((1200, 900))
    picture = documents.stream(jpeg(figure), "/Subtype/Image/Width 1200/Height 900/Filter/DCTDecode"
                                             "/ColorSpace/DeviceRGB/BitsPerComponent 8")
    text = "(Pack my box with five dozen liquor jugs, and then with five dozen more.)' " * 30
    page = (f"q 400 0 0 300 98 490 cm /I Do Q BT /F 12 Tf 14 TL 98 470 Td {text} ET",
            "/MediaBox[0 0 595 842]/Resources<</XObject<</I 3 0 R>>"
            "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>")
    return documents.pdf(*[page] * 5, objects=[picture])


@dataclasses.dataclass
class Kind:
    suffix: str
    make: Callable[[Image.Image], bytes]
    batch: int  # files in one timed run
    share: int = 0  # of the mix, in per cent
    has_reference: bool = True  # false where each program draws the picture in its own way


KINDS = {
    HEIC: Kind(".heic", phone_heic, 12, 30),
    P3_JPEG: Kind(".jpg", lambda photo: jpeg(photo, icc_profile=P3), 24, 15),
    SRGB_JPEG: Kind(".jpg", jpeg, 48, 25),
    "rotated JPEG": Kind(".jpg", rotated, 24, 10),
    "progressive JPEG": Kind(".jpg", lambda photo: jpeg(photo, progressive=True), 16, 5),
    "CMYK JPEG": Kind(".jpg", cmyk, 8, 5),
    "PNG": Kind(".png", lambda photo: saved(photo, "PNG"), 12, 5),
    "WebP": Kind(".webp", lambda photo: saved(photo, "WEBP", quality=85), 16, 5),
    "BMP": Kind(".bmp", lambda photo: saved(photo, "BMP"), 16),
    "PSD": Kind(".psd", lambda photo: rasters.psd(numpy.asarray(photo), 3), 16),
    "TIFF": Kind(".tif", lambda photo: saved(photo, "TIFF", compression="tiff_lzw",
                                             tiffinfo={317: 2}), 12),
    "AVIF": Kind(".avif", avif, 8),
    "RAW": Kind(".dng", raw, 18, has_reference=False),
    "RAW with preview": Kind(".dng", lambda photo: raw(photo, jpeg(photo)), 4, has_reference=False),
    "PDF, 5 pages": Kind(".pdf", report, 6, has_reference=False),
    ICON: Kind(".png", lambda photo: saved(photo.resize((128, 96)), "PNG"), 600),
    "200 MP": Kind(".jpg", lambda photo: jpeg(photo.resize((16320, 12240)), icc_profile=P3), 2,
                   has_reference=False),
}


class Workload:
    def __init__(self, photos: Optional[pathlib.Path], cache: pathlib.Path) -> None:
        self.cache = cache / (photos.name if photos else "drawn")
        self.found: dict[Optional[str], list[pathlib.Path]] = {}
        for path in sorted(photos.rglob("*")) if photos else []:
            self.found.setdefault(class_of(path), []).append(path)

    def sources(self, name: str) -> list[pathlib.Path]:
        if name in self.found:
            return self.found[name][:MOST_OF_A_CLASS]
        path = self.cache / ("".join(filter(str.isalnum, name)) + KINDS[name].suffix)
        if not path.exists():
            real = self.found.get(SRGB_JPEG)
            photo = Image.fromarray(numpy.asarray(Image.open(real[0]))) if real else drawn_photo()
            self.cache.mkdir(parents=True, exist_ok=True)
            path.write_bytes(KINDS[name].make(photo))
        return [path]

    def batch(self, name: str, count: int) -> list[pathlib.Path]:
        sources = self.sources(name)
        return [sources[index % len(sources)] for index in range(count)]

    def mix(self, count: int) -> list[pathlib.Path]:
        files = [path for name, kind in KINDS.items() if kind.share
                 for path in self.batch(name, count * kind.share // 100)]
        return [files[index] for index in numpy.random.default_rng(1).permutation(len(files))]
