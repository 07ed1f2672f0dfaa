"""A config is understood however it was saved, or is refused by its line and its cause."""
import re

import pytest
from PIL import ImageCms

from support.product import ROOT, run

FOLDER = "folders:\n  - inbox: in\n    outbox: out\n    quarantine: bad\n"
EXAMPLES = sorted((ROOT / "examples").glob("*/plainjpg.yaml"))
PICTURE = ROOT / "docs/status-page.png"


def check(folder, text, *paths):
    config = folder / "c.yaml"
    config.write_bytes(text.encode() if isinstance(text, str) else text)
    return run("check", "-c", "c.yaml", *paths, cwd=folder)


def assert_refused(ran, line, cause):
    assert ran.returncode == 2
    assert f"c.yaml:{line}: " in ran.stderr
    assert cause in ran.stderr


def output(keys):
    return FOLDER + "    outputs:\n      - {%s}\n" % keys


def second_folder(inbox, outbox, quarantine):
    return FOLDER + f"  - inbox: {inbox}\n    outbox: {outbox}\n    quarantine: {quarantine}\n"


MISTAKES = [
    ("", 1, "no settings"),
    ("workers: 2\n", 1, '"folders" is missing'),
    ("folders: []\n", 1, "empty"),
    ("folders:\n  - inbox: in\n    outbox: out\n", 2, '"quarantine" is missing'),
    ("wokers: 2\n" + FOLDER, 1, 'did you mean "workers"'),
    (FOLDER + "    Keep-Originals: 3d\n", 5, 'did you mean "keep_originals"'),
    (FOLDER + "quiet: 3s\n", 5, "belongs in a folder"),
    (FOLDER + "    rules: [{match: a, linger: 3s}]\n", 5, "belongs in a folder"),
    (FOLDER + "    outbox: again\n", 5, "also on line 3"),
    (FOLDER + "---\nworkers: 2\n", 5, "second document"),
    (FOLDER + "    quiet: 30\n", 5, "with its unit"),
    (FOLDER + "    quiet: -3s\n", 5, "is not a time"),
    ("workers: 0\n" + FOLDER, 1, "use 1 to 256"),
    ("queue: 1,000\n" + FOLDER, 1, "whole number"),
    ("limits: {memory: 4}\n" + FOLDER, 1, "out of range"),
    ("language: fr\n" + FOLDER, 1, "en or ja"),
    ("language: ja.\n" + FOLDER, 1, '"ja." is not'),
    (FOLDER + "    filename_encoding: CP9320\n", 5, "not an encoding"),
    (FOLDER + "    filename_encoding: UTF-16\n", 5, "not an encoding"),
    (FOLDER + "    cmyk_profile: none.icc\n", 5, "no file"),
    (FOLDER + "    cmyk_profile: c.yaml\n", 5, "cannot be read as an ICC profile"),
    (FOLDER + "    on_done: logger -t photos\n", 5, "write a list"),
    (FOLDER + "    originals: \\\\nas\\photos\n", 5, "mount the share"),
    (FOLDER + "    originals: $HOME/kept\n", 5, "not expanded"),
    (FOLDER + "    ignore: [old/]\n", 5, "can match nothing"),
    (FOLDER + "    rules: [{match: '*.{a,b'}]\n", 5, "{ with no }"),
    (output("name: a.jpg, quality: 101"), 6, "use 1 to 100"),
    (output("name: a.jpg, print: 3L"), 6, "not a print size"),
    (output("name: a.jpg, print: L, max: 100"), 6, "keep one"),
    (output("name: a.jpg, print: 2000x2000mm, dpi: 1200"), 6, "65500"),
    (output("name: a.jpg, fit: pad"), 6, 'without "print"'),
    (output("name: '{name}.jpg'"), 6, "unknown field"),
    (output("name: ../a.jpg"), 6, "leaves the outbox"),
    (output("name: '{stem}.jpg'") + "      - name: '{dir}/{stem}.JPG'\n", 7, "same name"),
    (output("name: a.jpg") + "".join(f"      - name: {n}.jpg\n" for n in range(16)), 22, "16"),
    (FOLDER + "    outputs:\n      - name: {dir}/{stem}.jpg\n", 6, "in quotes"),
    (FOLDER + "    ignore: [*.tmp]\n", 5, "in quotes"),
    (FOLDER + "    ignore: [“a”]\n", 5, "curly quotes"),
    (FOLDER + "    quiet:3s\n", 5, "space after the colon"),
    (FOLDER + "    quiet：3s\n", 5, "full-width colon"),
    (FOLDER + "    originals: kept\u3000# note\n", 5, "full-width"),
    ("```yaml\n" + FOLDER + "```\n", 1, "pasted text"),
    (FOLDER + "   quiet: 3s\n", 5, "not valid YAML"),
    ((FOLDER + "    originals: 元\n").encode("cp932"), 5, "save the file as UTF-8"),
    (FOLDER + "    originals: in/kept\n", 5, "feed"),
    ("reports: in/r\n" + FOLDER, 3, "feed"),
    (FOLDER + "state: in\n", 5, "feed"),
    ("folders:\n  - {inbox: ., outbox: ../o, quarantine: ../q}\n", 2, "c.yaml is inside inbox"),
    (FOLDER + "    originals: out\n", 5, "mistaken for outputs"),
    (second_folder("out", "out2", "bad"), 5, "feed"),
    (second_folder("out/sub", "out2", "bad"), 5, "feed"),
    (second_folder("in/sub", "out", "bad"), 5, "taken twice"),
    (second_folder("in2", "bad", "bad2"), 6, "mistaken for outputs"),
]


@pytest.mark.parametrize("text, line, cause", MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_mistake_is_named_and_nothing_is_made(tmp_path, text, line, cause):
    assert_refused(check(tmp_path, text), line, cause)
    assert [path.name for path in tmp_path.iterdir()] == ["c.yaml"]


@pytest.mark.parametrize("inbox_exists", [True, False])
def test_a_loop_through_a_symlink_is_refused(tmp_path, inbox_exists):
    if inbox_exists:
        (tmp_path / "in").mkdir()
    (tmp_path / "out").symlink_to("in/deeper")
    assert_refused(check(tmp_path, FOLDER), 3, "feed")


def test_an_rgb_profile_is_no_cmyk_profile(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    (tmp_path / "rgb.icc").write_bytes(profile.tobytes())
    assert_refused(check(tmp_path, FOLDER + "    cmyk_profile: rgb.icc\n"), 5, "CMYK")


def test_folders_may_share_all_but_their_inbox(tmp_path):
    assert check(tmp_path, second_folder("in2", "out", "bad")).returncode == 0


HARMLESS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "notepad-unicode": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "quoted-numbers": lambda text: re.sub(r": (\d+)(?=[,}\n])", r': "\1"', text),
    "wide-digits": lambda text: re.sub(
        r"(?<=: )\d+", lambda digits: "".join(chr(ord(d) + 0xFEE0) for d in digits[0]), text),
    "spaced-units": lambda text: re.sub(r"(: \d+)(s|m|d|KB)\b", r"\1 \2", text),
    "yes-and-no": lambda text: text.replace(": false", ": No").replace(": true", ": Yes"),
    "lower-case": lambda text: re.sub(r"print: \w+", lambda found: found[0].lower(), text),
    "tab-after-colon": lambda text: text.replace("box: ", "box:\t"),
}


def example_id(path):
    return path.parent.name


@pytest.mark.parametrize("example", EXAMPLES, ids=example_id)
def test_examples_mean_the_same_however_they_are_saved(tmp_path, example):
    text = example.read_text().replace(": /", ": ").replace("./log-scan.sh", "cat")
    wanted = check(tmp_path, text, PICTURE)
    assert wanted.returncode == 0, wanted.stderr
    for name, save in HARMLESS.items():
        ran = check(tmp_path, save(text), PICTURE)
        assert (ran.returncode, ran.stdout) == (0, wanted.stdout), f"{name}: {ran.stderr}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("slip, cause", [
    ("\toutbox: ", "a tab"),
    ("\u3000\u3000outbox: ", "full-width"),
    ("    outbox:\u3000", "full-width"),
    ("    outbox:\u00a0", "no-break"),
])
@pytest.mark.parametrize("example", EXAMPLES, ids=example_id)
def test_a_slip_in_an_example_is_named_by_its_line(tmp_path, example, slip, cause, encoding):
    before, after = example.read_text().split("    outbox: ")
    ran = check(tmp_path, (before + slip + after).encode(encoding))
    assert_refused(ran, before.count("\n") + 1, cause)
