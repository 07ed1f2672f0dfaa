"""Runs each C unit test, so that one runner counts them all."""
import subprocess

import pytest

from support.product import BUILD, ROOT

NAMES = sorted(path.stem for path in (ROOT / "tests/unit").glob("test_*.c"))


@pytest.mark.parametrize("name", [
    pytest.param(name, marks=[pytest.mark.threads] if name == "test_queue" else [])
    for name in NAMES])
def test_unit(name):
    ran = subprocess.run([BUILD / "tests/unit" / name], cwd=ROOT, capture_output=True, text=True,
                         errors="replace", timeout=300)
    assert ran.returncode == 0, ran.stdout + ran.stderr
