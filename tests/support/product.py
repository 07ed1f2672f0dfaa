"""Runs the real binary."""
import dataclasses
import json
import os
import pathlib
import subprocess

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("PLAINJPG_BUILD", ROOT / "build"))
BINARY = BUILD / "plainjpg"


def run(*words, timeout=120, **options):
    return subprocess.run([BINARY, *map(str, words)], capture_output=True, text=True,
                          errors="replace", timeout=timeout, **options)


@dataclasses.dataclass
class Converted:
    code: int
    lines: list
    stderr: str

    @property
    def line(self):
        """The JSON line of the only file."""
        assert len(self.lines) == 1, self.stderr
        return self.lines[0]

    @property
    def outputs(self):
        return [pathlib.Path(path) for line in self.lines for path in line["outputs"]]


def convert(*words, **options):
    """`plainjpg convert --json WORDS`"""
    ran = run("convert", "--json", *words, **options)
    lines = [json.loads(line) for line in ran.stdout.split("\n") if line]
    return Converted(ran.returncode, lines, ran.stderr)
