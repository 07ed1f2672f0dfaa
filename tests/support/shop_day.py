"""A shop's morning, for reports that have something in every part.

Run as a module, by `make screenshot`, it draws the status page to the path that it is given.
"""
import pathlib
import sys
import tempfile

from PIL import Image

from support import browser
from support.product import ROOT
from support.samples.card import saved
from support.samples.documents import zipped
from support.scenery import landscape
from support.watching import Watcher

ORDER = "0412 Tanaka"


def settings(language):
    return {"top": {"language": language, "reports": "reports"}, "give_up": "10m",
            "outputs": [{"name": "{dir}/{stem}.jpg", "print": "L"}]}


def photo(seed, size=(1200, 840), form="JPEG"):
    return saved(landscape(seed, size), form)


def play(watcher, more_members=()):
    """One order of five pictures and a refusal closes, and half a file waits."""
    watcher.drop(f"{ORDER}.zip", zipped({
        "IMG_2041.JPG": photo(0),
        "IMG_2044.JPG": photo(1, (840, 1200)),
        "autumn.webp": photo(2, form="WEBP"),
        "panorama.png": photo(4, (1500, 750), "PNG"),
        "from-chat.jpg": photo(5, (480, 336)),
        "album.pdf": (ROOT / "tests/samples/locked.pdf").read_bytes(),
        **dict(more_members)}))
    watcher.drop("0413 Sato/DSC_0107.JPG", photo(3)[:9000])
    index = watcher.root / "reports/index.html"
    watcher.until_waiting("incomplete")
    watcher.until(lambda: index.exists() and all(
        part in index.read_text() for part in ('class="orders"', "DSC_0107")))
    return index


def draw(picture):
    with tempfile.TemporaryDirectory() as root, Watcher(root, **settings("en")) as watcher:
        index = play(watcher)
        page = index.with_name("as-installed.html")
        page.write_text(index.read_text().replace(root, "/srv/plainjpg"))
        browser.screenshot(page, picture, (1128, 1116))
    Image.open(picture).convert("RGB").save(picture, optimize=True)


if __name__ == "__main__":
    draw(pathlib.Path(sys.argv[1]).resolve())
