"""The command line: usage, `init`, and `convert` with paths and with a job list."""
import json
import os
import pty
import subprocess
import zipfile

import pytest
from PIL import Image

from support import product
from support.watching import hidden_in, names_in, picture

PHOTO = picture(size=(300, 200))


@pytest.mark.parametrize("command", ["watch", "convert", "check", "status", "init"])
def test_help_and_bad_usage(command):
    assert command in product.run("--help").stdout
    helped = product.run(command, "--help")
    assert helped.returncode == 0 and f"plainjpg {command}" in helped.stdout
    mistaken = product.run(command, "--no-such-option")
    assert mistaken.returncode == 2 and "--no-such-option" in mistaken.stderr


def test_init_writes_a_config_that_works_and_replaces_none(tmp_path):
    assert product.run("init", tmp_path / "new").returncode == 0
    config = tmp_path / "new/plainjpg.yaml"
    assert product.run("check", "-c", config).returncode == 0
    assert os.listdir(config.parent) == [config.name]
    config.write_text("mine")
    assert product.run("init", config.parent).returncode != 0
    assert config.read_text() == "mine"


def test_convert_mirrors_a_tree_and_leaves_it_untouched(tmp_path):
    tree = tmp_path / "tree"
    (tree / "day").mkdir(parents=True)
    for name, data in {"day/a.jpg": PHOTO, "day/a.png": picture(form="PNG"), "day/a.AAE": b"x",
                       "notes.jpg": b"no picture", "Thumbs.db": b"x"}.items():
        (tree / name).write_bytes(data)
    with zipfile.ZipFile(tree / "z.zip", "w") as archive:
        archive.writestr("m.jpg", PHOTO)
    before = names_in(tree)
    ran = product.convert(tree, "-o", tmp_path / "out", "--thumbnail", 60, "-j3")
    assert ran.code == 1 and "notes.jpg: not-an-image" in ran.stderr
    assert "3 converted" in ran.stderr.splitlines()[-1]
    pictures = ["day/a (2).jpg", "day/a.jpg", "z/m.jpg"]
    assert names_in(tmp_path / "out") == sorted(pictures + [f"thumbs/{name}" for name in pictures])
    assert Image.open(tmp_path / "out/thumbs/z/m.jpg").size == (60, 40)
    assert names_in(tree) == before and hidden_in(tmp_path) == []


def test_progress_bar_only_on_a_terminal(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.jpg").write_bytes(PHOTO)
    command = [product.BINARY, "convert", tmp_path, "-o", tmp_path / "out"]
    assert b"\r" not in subprocess.run(command, capture_output=True, check=True).stderr
    ours, theirs = pty.openpty()
    subprocess.run(command, stderr=theirs, check=True, env={**os.environ, "TERM": "xterm"})
    assert b"0/3" in os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)


@pytest.mark.threads
def test_each_job_is_answered_before_the_next_is_written(tmp_path):
    (tmp_path / "a.jpg").write_bytes(PHOTO)
    (tmp_path / "n.jpg").write_text("no picture")
    with subprocess.Popen([product.BINARY, "convert", "--jobs", "-"], cwd=tmp_path, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        def ask(source, **more):
            outputs = [{"name": "L/1.jpg", "print": "L"}, {"name": "s.jpg", "max": 30}]
            print(json.dumps({"source": source, "outputs": outputs, **more}), file=process.stdin,
                  flush=True)
            return json.loads(process.stdout.readline())

        first = ask("a.jpg", id={"order": 7})
        assert first["id"] == {"order": 7}
        assert [Image.open(tmp_path / path).size for path in first["outputs"]] == [
            (1500, 1051), (30, 20)]
        assert ask("n.jpg")["reason"] == "not-an-image"
        assert ask("missing.jpg")["status"] == "failed"
        assert ask("a.jpg")["outputs"] == ["L/1 (2).jpg", "s (2).jpg"]
    assert process.returncode == 1


def test_bad_job_line_names_its_cause_and_the_rest_go_on(tmp_path):
    (tmp_path / "a.jpg").write_bytes(PHOTO)
    good = '{"source": "a.jpg", "outputs": [{"name": "out.jpg"}]}'
    lines = ["\ufeff" + good.replace("}]", ', "mxa": 9}]'), "", "not json", good]
    (tmp_path / "jobs").write_bytes("\r\n".join(lines).encode())
    ran = product.convert("--jobs", "jobs", cwd=tmp_path)
    assert ran.code == 2 and "jobs:1" in ran.stderr and '"max"' in ran.stderr
    assert [line["status"] for line in ran.lines] == ["failed", "failed", "converted"]
