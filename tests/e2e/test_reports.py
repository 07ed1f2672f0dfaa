"""The status page and contact sheets of a real run, as Chromium shows them."""
import pathlib
import subprocess
import urllib.parse

import pytest

from support import browser, shop_day
from support.product import run
from support.watching import names_in, picture

MARKUP = "<img src=x onerror=alert(1)><b>&amp; \"'%s#?.jpg"
OWN_TAGS = {"html", "head", "meta", "title", "style", "body", "div", "span", "h1", "h2", "p", "a",
            "b", "table", "tbody", "tr", "th", "td", "img"}
WORDS = {
    "en": {"health": "Running normally", "waiting": "waiting for the rest", "advice": "password",
           "blurred": "Only 96 dpi", "cropped": "29% of the picture was cropped"},
    "ja": {"health": "正常に動作しています", "waiting": "データの続き", "advice": "パスワードなしで",
           "blurred": "解像度が96 dpi", "cropped": "画像の29%がトリミング"},
}


def path_of(address):
    parts = urllib.parse.urlsplit(address)
    assert (parts.scheme, parts.netloc, parts.query, parts.fragment) == ("file", "", "", "")
    return pathlib.Path(urllib.parse.unquote(parts.path))


def inspect_sound_page(path):
    """Nothing but our own markup, nothing from outside its folder, and no broken link."""
    page = browser.inspect(path)
    assert set(page["tags"]) <= OWN_TAGS
    assert not [name for name in page["attributes"] if name.startswith("on")]
    assert not page["overflows"]
    assert all(max(size) == 320 for size in page["pictures"])
    for linked in map(path_of, page["addresses"]):
        assert linked.is_file() and linked.is_relative_to(path.parent)
    return page


@pytest.mark.parametrize("language", WORDS)
def test_the_pages_tell_the_morning(hot, language):
    watcher = hot(**shop_day.settings(language)).start()
    index = shop_day.play(watcher, {MARKUP: shop_day.photo(6)})
    words = WORDS[language]

    status = inspect_sound_page(index)
    assert (status["language"], status["refreshes"], len(status["pictures"])) == (language, True, 6)
    assert {shop_day.ORDER, "0413 Sato/DSC_0107.JPG", "album.pdf", MARKUP} <= set(status["names"])
    assert [phrase for phrase in words.values() if phrase not in status["text"]] == []

    [order] = watcher.orders
    assert pathlib.Path(order["sheet"]) in map(path_of, status["addresses"])
    sheet = inspect_sound_page(pathlib.Path(order["sheet"]))
    assert shop_day.ORDER in sheet["title"] and not sheet["refreshes"]
    assert sheet["names"] == ["album.pdf", f"1. {MARKUP}", "2. IMG_2041.JPG", "3. IMG_2044.JPG",
                              "4. autumn.webp", "5. from-chat.jpg", "6. panorama.png"]
    for phrase in ("1051×1500", words["advice"], words["blurred"], words["cropped"]):
        assert phrase in sheet["text"]


def test_an_order_named_in_markup_is_text_and_its_sheet_prints(hot, tmp_path):
    watcher = hot(top={"reports": "reports"})
    name = "<h1 onclick='x'>&lt;#1% 田中"
    for number in range(20):
        watcher.drop(f"{name}/{number:02}{'W' * 40}.jpg", picture(size=(400, 300)))
    watcher.drop(f"{name}/<script>.txt", b"a note")
    watcher.start().until(lambda: watcher.orders)
    watcher.stop()

    status = inspect_sound_page(tmp_path / "reports/index.html")
    assert "Stopped" in status["text"] and "<script>.txt" in status["names"]
    assert watcher.orders[0]["order"] in status["names"] and name in status["text"]

    browser.print_to_pdf(pathlib.Path(watcher.orders[0]["sheet"]), tmp_path / "sheet.pdf")
    printed = subprocess.check_output(["pdftotext", tmp_path / "sheet.pdf", "-"], text=True)
    assert printed.count("400×300") == 20 and printed.count("\f") <= 2
    assert "Back to the status page" not in printed


def test_the_status_page_does_not_grow_with_the_work(hot, tmp_path):
    watcher = hot(top={"reports": "reports"})
    sizes = []
    for start, end in (0, 30), (30, 150):
        for number in range(start, end):
            watcher.drop(f"{number:03}.jpg", picture())
            watcher.drop(f"{number:03}.txt", b"a note")
        assert watcher.once() == 1
        sizes.append((tmp_path / "reports/index.html").stat().st_size)
    assert len(names_in(watcher.outbox)) == 150
    assert sizes[1] - sizes[0] < 200


def test_a_long_queue_does_not_hide_a_file_that_is_stuck(hot, tmp_path):
    endless = b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n{} loop\n%%EOF\n"
    watcher = hot(top={"reports": "reports", "workers": 1}).start()
    for number in range(41):
        watcher.drop(f"{number}.eps", endless)
    with open(watcher.inbox / "slow.jpg", "wb"):
        index = tmp_path / "reports/index.html"
        watcher.until(lambda: index.exists() and "Others waiting: 37" in index.read_text())
        assert "slow.jpg" in index.read_text()
        assert "Others waiting: 37" in run("status", "-c", watcher.config).stdout
