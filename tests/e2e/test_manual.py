"""Every command, config, table and link in README.md and docs/, against the product.

Commands that install, or that need root or a running systemd, are checked and not run.
"""
import json
import os
import re
import shlex
import shutil
import signal
import subprocess

import pytest

from support import manual, pictures
from support.product import BUILD, ROOT, convert, run
from support.watching import eventually, picture

COMMANDS = ("watch", "convert", "check", "status", "init")
MAKEFILES = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("tests/*/*.mk")])
FOLDER = "folders:\n  - inbox: inbox\n    outbox: outbox\n    quarantine: quarantine\n"


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@pytest.fixture(scope="module")
def options():
    return {command: options_in(run(command, "--help").stdout) for command in COMMANDS}


def check_make(words):
    goals = " ".join(re.findall(r"^\.PHONY:(.*)", MAKEFILES.replace("\\\n", ""), re.M)).split()
    for word in words:
        variable, equals, _ = word.partition("=")
        assert f"$({variable})" in MAKEFILES if equals else word in goals, word


def check_without_running(line):
    words = shlex.split(line, comments=True)
    words = words[1:] if words[0] == "sudo" else words
    search = f"{BUILD}:{os.environ['PATH']}:/usr/sbin"
    assert words[0] == "cd" or shutil.which(words[0], path=search) or (ROOT / words[0]).is_file()
    if words[0] == "make":
        check_make(words[1:])
    for word in words:
        ours = word.removeprefix("/usr/share/doc/plainjpg/")
        assert not ours.startswith(("examples/", "docs/", "tests/")) or list(ROOT.glob(ours)), word


def is_run(line):
    return not line.startswith("sudo ") and re.search(r"plainjpg [-a-z]|make-prints\.php", line)


def furnish(home):
    """What the manual's commands take for granted."""
    shutil.copytree(ROOT / "examples", home / "examples")
    (home / "build").symlink_to(BUILD)
    for name in ("photos/a.jpg", "archive/1/b.jpg", "archive/2/b.jpg", "hotfolder/inbox/c.jpg"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(picture())


def run_line(line, home):
    """A watcher is stopped once it is ready."""
    with open(home / "log", "w+") as log:
        shell = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", line], cwd=home, stdin=subprocess.DEVNULL, stderr=log,
            env={**os.environ, "HOME": str(home), "PATH": f"{BUILD}:{os.environ['PATH']}"},
            start_new_session=True)
        try:
            eventually(lambda: shell.poll() is not None
                       or "--once" not in line and "watching " in (home / "log").read_text())
            assert shell.poll() in (None, 0), f"{line}\n{(home / 'log').read_text()}"
        finally:
            if shell.poll() is None:
                os.killpg(shell.pid, signal.SIGTERM)
                shell.wait()


def test_every_block_is_of_a_kind_that_is_checked_here():
    kinds = {block.language for block in manual.blocks()}
    assert {"sh", "yaml"} <= kinds <= {"sh", "yaml", "json", "ini", "c", "text", "mermaid"}


@pytest.mark.parametrize("block", manual.blocks("sh"), ids=str)
def test_commands(tmp_path, block):
    subprocess.run(["bash", "-n", "-c", block.text], check=True)
    furnish(tmp_path)
    for line in re.split(r"(?<![\\|])\n", block.text):
        if is_run(line):
            run_line(line, tmp_path)
        elif line.strip() and not line.startswith("#"):
            check_without_running(line)


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_commands_paths_and_links_in_the_prose(page, options):
    for span in manual.spans(page):
        program, *words = span.split()
        if program == "plainjpg" and words and words[0] in COMMANDS:
            assert options_in(span) <= options[words[0]], span
        elif program == "plainjpg" and words:
            assert words[0] in ("--help", "--version", "COMMAND"), span
        elif program == "make":
            check_make(shlex.split(span)[1:])
        elif re.fullmatch(r"(watcher|convert|config|tests|examples|docs|\.ci)/\S*", span):
            assert list(ROOT.glob(span)), span
    for address in re.findall(r"\]\((?!https?:)([^)]+)\)", manual.prose(page)):
        path, _, anchor = address.partition("#")
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in manual.anchors(target)), address


@pytest.mark.parametrize("block", manual.blocks("yaml"), ids=str)
def test_configs(tmp_path, block):
    (tmp_path / "c.yaml").write_text(block.text.replace(": /", ": "))
    ran = run("check", "-c", tmp_path / "c.yaml")
    assert "is a valid config" in ran.stdout, ran.stderr


@pytest.mark.parametrize("block", manual.blocks("json"), ids=str)
def test_json_lines_are_jobs_that_run_or_have_the_keys_of_real_ones(hot, tmp_path, block):
    line = json.loads(block.text)
    if "source" in line and "status" not in line:
        (tmp_path / line["source"]).write_bytes(picture())
        made = convert("--jobs", "-", input=block.text, cwd=tmp_path).outputs
        assert [str(path) for path in made] == [output["name"] for output in line["outputs"]]
    else:
        watcher = hot(orders="0s")
        watcher.drop("order/a.jpg", picture())
        watcher.once()
        assert set(line) in map(set, watcher.all_lines)


@pytest.mark.parametrize("block", manual.blocks("ini"), ids=str)
def test_additions_to_the_unit(tmp_path, block):
    unit = tmp_path / "added.service"
    unit.write_text(f"[Service]\nExecStart=/bin/true\n{block.text}")
    ran = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert ran.returncode == 0 and unit.name not in ran.stderr


@pytest.mark.parametrize("block", manual.blocks("c"), ids=str)
def test_code_compiles(block):
    flags = subprocess.check_output(["pkg-config", "--cflags", "glib-2.0"], text=True).split()
    subprocess.run(["gcc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE",
                    f"-I{ROOT}", *flags, "-xc", "-"], input=block.text, text=True, check=True)


def test_the_quoted_mistake_and_reason_file_are_the_real_ones(tmp_path):
    (tmp_path / "plainjpg.yaml").write_text(FOLDER.replace("quarantine:", "quarentine:"))
    said = run("check", "-c", "plainjpg.yaml", cwd=tmp_path).stderr
    (tmp_path / "hot/inbox").mkdir(parents=True)
    shutil.copy(ROOT / "tests/samples/locked.pdf", tmp_path / "hot/inbox/album.pdf")
    (tmp_path / "hot/plainjpg.yaml").write_text(FOLDER + "    quiet: 0s\n")
    run("watch", tmp_path / "hot", "--once")
    said += (tmp_path / "hot/quarantine/album.pdf.reason.txt").read_text()
    quoted = [block.text for block in manual.blocks("text")
              if block.page.name in ("config.md", "reasons.md")]
    assert len(quoted) == 2 and [text for text in quoted if text not in said] == []


def test_the_man_page_has_every_option_and_no_warning(options):
    ran = subprocess.run(["man", "--warnings", "--nh", "-l", ROOT / "docs/plainjpg.1"],
                         capture_output=True, text=True, check=True)
    assert ran.stderr == ""
    assert options_in(ran.stdout) == set().union(*options.values(), {"--version"})


def test_the_config_reference_has_every_key_with_its_default():
    keys = re.findall(r'\{[A-Z]+\("?(\w+)[^)]*\), (?:\.type = )?TYPE_\w+'
                      r'(?:, (?:\.fallback = )?"(\w+)")?', (ROOT / "config/keys.c").read_text())
    rows = {(row[0].strip("`"), row[1].strip("`"))
            for row in manual.table_rows("config.md") if len(row) == 3}
    assert {key for key, _ in keys} == {key for key, _ in rows}
    assert {(key, default) for key, default in keys if default} <= rows


def test_the_reasons_page_has_every_code():
    codes = re.findall(r'X\(\w+, "([a-z-]+)"\)', (ROOT / "convert/verdict.h").read_text())
    assert {row[0].strip("`") for row in manual.table_rows("reasons.md")} == set(codes)


def test_every_listed_print_size(tmp_path):
    sizes = {name: row[1] for row in manual.table_rows("prints-and-orders.md")
             for name in re.findall("`(.*?)`", row[0]) if name != "print"}
    sizes |= {"254x381mm": "254x381", "10x15cm": "100x150", "11x14in": "279.4x355.6"}
    for name, millimetres in sizes.items():
        made = pictures.rendered(tmp_path, picture(size=(64, 96)), print=name, dpi=25)
        assert list(made.size) == [round(float(side) / 25.4 * 25)
                                   for side in millimetres.split("x")], name
