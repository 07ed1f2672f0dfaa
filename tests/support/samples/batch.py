"""Converts files that a test holds as bytes."""
import json
import pathlib
import tempfile

from support import product


def convert_all(tmp_path, files, *words):
    """Each file's JSON line, by its name, from one run of `plainjpg convert`."""
    folder = pathlib.Path(tempfile.mkdtemp(dir=tmp_path))
    (folder / "in").mkdir()
    for name, data in files.items():
        (folder / "in" / name).write_bytes(data)
    lines = product.convert(folder / "in", "-o", folder / "out", *words).lines
    return {pathlib.Path(line["source"]).name: line for line in lines}


def convert_one(tmp_path, data, *words):
    """Named as a JPEG, since the name must not matter."""
    return convert_all(tmp_path, {"file.jpg": data}, *words)["file.jpg"]


def watch_once(tmp_path, data, settings="", limits="{}", **options):
    """The JSON lines for a file dropped in a folder that has these settings."""
    folder = pathlib.Path(tempfile.mkdtemp(dir=tmp_path))
    (folder / "inbox").mkdir()
    (folder / "inbox/file.jpg").write_bytes(data)
    (folder / "plainjpg.yaml").write_text(
        f"limits: {limits}\nfolders:\n  - {{inbox: inbox, outbox: outbox, quarantine: quarantine, "
        f"quiet: 0s, give_up: 0s, outputs: [{{name: '{{stem}}.jpg'}}], {settings}}}\n")
    ran = product.run("watch", "-c", folder / "plainjpg.yaml", "--once", "--json", **options)
    return [json.loads(line) for line in ran.stdout.splitlines()]
