"""What a file gets: rules, the fields of a name, `check`'s preview of both, and the language."""
import datetime
import os
import re

import pytest
from PIL import Image

from support.product import ROOT, run
from support.samples import documents
from support.watching import names_in, picture

PAGE = (documents.CARD_CONTENT, "")
RULES = [
    {"match": "**/2L/*", "outputs": [{"name": "big/{dir}/{stem}.jpg", "print": "2L"}]},
    {"match": "*.{pdf,ai}", "dpi": 600},
    {"match": "ｽﾓｰﾙ/*", "outputs": [{"name": "{stem}.jpg", "max": 48}]},
]

# A source, the rule that it meets, and its output.
CASES = [
    ("a.png", None, "a.jpg", (96, 64)),
    ("2L.png", None, "2L.jpg", (96, 64)),
    ("2L/b.png", "**/2L/*", "big/2L/b.jpg", (2102, 1500)),
    ("sato/2l/c.png", "**/2L/*", "big/sato/2l/c.jpg", (2102, 1500)),
    ("sato/d.PDF", "*.{pdf,ai}", "sato/d.jpg", (192, 128)),
    ("2L/e.pdf", "**/2L/*", "big/2L/e.jpg", (2102, 1500)),
    ("スモール/f.png", "ｽﾓｰﾙ/*", "f.jpg", (48, 32)),
]


def content_for(name):
    return documents.pdf(PAGE) if name.lower().endswith(".pdf") else picture(form="PNG")


def test_the_first_rule_that_matches_decides_as_check_foretold(hot):
    watcher = hot(rules=RULES, quiet="0s")
    paths = [watcher.drop(source, content_for(source)) for source, *_ in CASES]

    preview = run("check", "-c", watcher.config, *paths)
    assert preview.returncode == 0 and not watcher.outbox.exists()
    for source, rule, output, _ in CASES:
        verdict = f"rule {rule}" if rule else "no rule matches"
        foretold = f"as {source} in {watcher.inbox}: {verdict}\n    {watcher.outbox / output}: "
        assert foretold in preview.stdout

    assert watcher.once() == 0
    assert {name: Image.open(watcher.outbox / name).size for name in names_in(watcher.outbox)} == {
        output: size for _, _, output, size in CASES}


def test_a_rule_reaches_into_a_zip(hot):
    watcher = hot(rules=RULES)
    watcher.drop("kato.zip", documents.zipped({"2L/a.jpg": picture(), "b.jpg": picture()}))
    assert watcher.once() == 0
    assert names_in(watcher.outbox) == ["big/kato/2L/a.jpg", "kato/b.jpg"]


def test_every_field_of_a_name(hot, monkeypatch):
    # A zone where it is now about noon, so that the date cannot change under the test.
    now = datetime.datetime.now(datetime.timezone.utc)
    monkeypatch.setenv("TZ", f"NOON{now.hour - 12:+}")
    watcher = hot(quiet="0s", outputs=[{"name": "{date}/{dir}/{stem}_{ext}_p{page}.jpeg"},
                                       {"name": "flat/{stem}.jpg", "max": 32}])
    watcher.drop("top.v2.PNG", picture(form="PNG"))
    watcher.drop("a/b/scan.pdf", documents.pdf(PAGE, PAGE))
    watcher.drop("{date}", picture())
    assert watcher.once() == 0
    day = now.date()
    assert names_in(watcher.outbox) == [
        f"{day}/a/b/scan_pdf_p001.jpeg", f"{day}/a/b/scan_pdf_p002.jpeg",
        f"{day}/top.v2_PNG_p001.jpeg", f"{day}/{{date}}__p001.jpeg",
        "flat/scan-001.jpg", "flat/scan-002.jpg", "flat/top.v2.jpg", "flat/{date}.jpg"]


@pytest.mark.parametrize("sample, code, told", [
    ("heic-named.jpg", 0, "heic-named.jpg: HEIC\n"),
    ("notes.jpg", 1, "notes.jpg: would be refused: not-an-image"),
    ("missing.jpg", 1, "missing.jpg: No such file"),
])
def test_check_says_what_a_file_really_is(hot, sample, code, told):
    ran = run("check", "-c", hot().config, ROOT / "tests/samples" / sample)
    assert ran.returncode == code and told in ran.stdout


def test_check_alone_lists_only_what_can_be_read():
    ran = run("check")
    formats = re.split(r",\s+", re.search(r"Formats:\s+(.*)\nSafety:", ran.stdout, re.DOTALL)[1])
    assert ran.returncode == 0 and {"JPEG", "HEIC", "RAW", "PDF"} <= set(formats)
    assert not {"", "Office document"} & set(formats)


def test_check_names_the_package_for_what_cannot_be_read(tmp_path):
    said = run("check", env={"PATH": str(tmp_path)}).stdout
    assert "CANNOT READ PDF: install the package ghostscript" in said and "PDF," not in said


@pytest.mark.parametrize("setting, locale, is_japanese", [
    ("ja", "C", True), ("en", "ja_JP.UTF-8", False), (None, "ja_JP.UTF-8", True),
    (None, "ja_JP.eucJP", True), (None, "de_DE.UTF-8", False),
])
def test_the_language_needs_no_system_locale(hot, monkeypatch, setting, locale, is_japanese):
    monkeypatch.setenv("LC_ALL", locale)
    monkeypatch.setenv("LOCPATH", os.devnull)
    watcher = hot(top={"language": setting})
    watcher.drop("メモ.jpg", b"two copies of each, please")
    watcher.drop("logo.png", (ROOT / "tests/samples/transparent.png").read_bytes())
    assert watcher.once() == 1

    problem, note = (("テキストファイルです", "透明な部分は白にしました。") if is_japanese
                     else ("text", "Transparent parts became white."))
    reason = (watcher.quarantine / "メモ.jpg.reason.txt").read_bytes().decode()
    assert reason.startswith("\ufeff") and reason.count("\n") == reason.count("\r\n")
    assert problem in reason and "メモ.jpg" in reason and "not-an-image" in reason
    assert ("原因" in reason) == is_japanese
    assert [note] in [line["notes"] for line in watcher.lines]
