"""`make install` and the package, each from a clone that is then deleted."""
import os
import pathlib
import re
import shutil
import subprocess
import tempfile

import pytest
from PIL import Image

from support.product import ROOT
from support.samples.catalogue import SAMPLES
from support.samples.documents import zipped
from support.watching import picture

pytestmark = [
    pytest.mark.packaging,
    pytest.mark.xdist_group("packaging"),
    pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout"),
]

AS_ORDINARY_USER = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def call(*words, **options):
    ran = subprocess.run(words, capture_output=True, text=True, timeout=900, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout + ran.stderr


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def built():
    with tempfile.TemporaryDirectory() as name:
        place = pathlib.Path(name)
        place.chmod(0o755)
        clone = place / "clone"
        call("git", "clone", f"file://{ROOT}", clone)

        def make(*words):
            call("make", "-C", clone, "CFLAGS=-O0", *words, env={"PATH": os.environ["PATH"]})

        make("install", f"PREFIX={place}/prefix")
        make("install", f"DESTDIR={place}/undone")
        (place / "undone/usr/local/share/doc/plainjpg/examples/photo-shop/kept.jpg").touch()
        make("uninstall", f"DESTDIR={place}/undone")
        make("deb")
        [package] = clone.glob("build/plainjpg_*_*.deb")
        package.rename(place / "plainjpg.deb")
        call("dpkg-deb", "--raw-extract", place / "plainjpg.deb", place / "package")
        shutil.rmtree(clone)
        yield place


@pytest.mark.parametrize("prefix", ["prefix", "package/usr"])
def test_it_works_for_an_ordinary_user_without_the_checkout(built, prefix):
    home = pathlib.Path(tempfile.mkdtemp(dir=built))
    inbox = home / "inbox"
    inbox.mkdir()
    for name in ("p3-nclx.heic", "illustrator-8.ai", "notes.jpg"):
        shutil.copy(ROOT / "tests/samples" / name, inbox)
    if AS_ORDINARY_USER:
        call("chown", "-R", "65534:65534", home)
    (home / "plainjpg.yaml").write_text(
        "folders: [{inbox: inbox, outbox: out, quarantine: refused, quiet: 0s}]")

    ran = subprocess.run([built / prefix / "bin/plainjpg", "watch", home, "--once"], timeout=120,
                         env={"HOME": str(home), "PATH": "/usr/bin", "LANG": "ja_JP.UTF-8"},
                         capture_output=True, text=True, **AS_ORDINARY_USER)

    for name in ("p3-nclx.jpg", "illustrator-8.jpg"):
        assert (home / "out" / name).exists(), ran.stderr
        assert Image.open(home / "out" / name).format == "JPEG"
    assert "テキストファイルです" in (home / "refused/notes.jpg.reason.txt").read_text()


def test_uninstall_removes_what_it_installed_and_no_more(built):
    assert files_under(built / "undone") == {
        "usr/local/share/doc/plainjpg/examples/photo-shop/kept.jpg"}


def test_the_unit_is_valid_and_hardened(built):
    unit = built / "prefix/lib/systemd/system/plainjpg.service"
    assert f"ExecStart={built}/prefix/bin/plainjpg " in unit.read_text()
    manual = {**os.environ, "MANPATH": str(built / "prefix/share/man")}
    assert "plainjpg.service" not in call("systemd-analyze", "verify", unit, env=manual)
    call("systemd-analyze", "security", "--offline=true", "--threshold=30", unit)


def test_the_package_has_no_lintian_error(built):
    call("lintian", "--fail-on", "error", built / "plainjpg.deb")


def test_the_package_names_what_it_needs(built):
    depends = call("dpkg-deb", "--field", built / "plainjpg.deb", "Depends")
    for package in ("liblcms2", "libheif", "libavcodec", "ghostscript", "fonts-ipaex", "adduser"):
        assert package in depends
    assert "-dev" not in depends


def test_the_package_owns_no_place_where_customers_files_lie(built):
    assert {path.name for path in (built / "package").iterdir()} == {"DEBIAN", "etc", "lib", "usr"}
    assert (built / "package/DEBIAN/conffiles").read_text() == "/etc/plainjpg/plainjpg.yaml\n"


def system_calls_in(names):
    """With each of systemd's @groups replaced by its members."""
    calls = set()
    for name in names:
        if name.startswith("@"):
            listing = call("systemd-analyze", "syscall-filter", name)
            calls |= system_calls_in(re.findall(r"^ +([@\w-]+)$", listing, re.MULTILINE))
        else:
            calls.add(name)
    return calls


def test_the_unit_allows_every_system_call_of_a_run(hot, tmp_path):
    trace = tmp_path / "trace"
    watcher = hot(top={"reports": "reports"}, on_done=["cat"], quiet="0s", give_up="0s",
                  wrapper=["strace", "--follow-forks", "--summary-only", "-U", "name", "-o", trace])
    for name, sample in SAMPLES.items():
        watcher.drop(f"order/{name}", sample.make())
    watcher.drop("notes.zip", zipped({"notes.txt": b"no picture", "a.jpg": picture()}))
    assert watcher.once() == 1 and len(watcher.lines) == len(SAMPLES) + 2

    made = set(trace.read_text().split()) - {"syscall", "total"}
    unit = (ROOT / "examples/systemd/plainjpg.service").read_text()
    allowed = system_calls_in(" ".join(re.findall("^SystemCallFilter=(.*)", unit, re.M)).split())
    assert {"seccomp", "renameat2"} <= made
    assert {name for name in made - allowed if name.strip("-")} == set()
