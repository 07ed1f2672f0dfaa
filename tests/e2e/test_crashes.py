"""SIGKILL at any point: each source ends with one set of outputs, and in one place."""
import contextlib
import io
import os
import random
import shutil
import subprocess
import threading
import time
import zipfile

import pytest
from PIL import Image

from support import servers
from support.watching import Watcher, hidden_in, names_in, picture

OUTPUTS = [{"name": "{dir}/{stem}.jpg"}, {"name": "thumbs/{dir}/{stem}.jpg", "max": 32}]
PHOTO = picture()


class Shop:
    """Drops numbered files of every kind, and knows what must come of them."""

    def __init__(self, watcher):
        self.watcher, self.count = watcher, 0
        self.outputs, self.originals, self.refused = [], {}, {}

    def _expect(self, *stems):
        self.outputs += [f"{place}{stem}.jpg" for stem in stems for place in ("", "thumbs/")]

    def drop(self, kind):
        self.count += 1
        stem, data = f"f{self.count}", io.BytesIO()
        if kind == "pages":
            page = Image.new("RGB", (40, 30), (self.count % 256, 0, 0))
            page.save(data, "TIFF", save_all=True, append_images=[page, page])
            self._expect(*(f"{stem}-00{number}" for number in (1, 2, 3)))
        elif kind == "zip":
            with zipfile.ZipFile(data, "w") as archive:
                for name in ("a.jpg", "b.jpg", "c.jpg"):
                    archive.writestr(name, PHOTO)
                archive.writestr("bad.jpg", "no picture")
            self._expect(*(f"{stem}/{name}" for name in "abc"))
            self.refused[f"{stem}/bad.jpg"] = b"no picture"
        elif kind == "photo":
            data.write(picture(comment=stem))
            self._expect(stem)
        else:
            data.write(f"note {stem}".encode())
        (self.refused if kind == "note" else self.originals)[f"{stem}.{kind}"] = data.getvalue()
        self.watcher.drop(f"{stem}.{kind}", data.getvalue())

    def check(self, taken):
        watcher = self.watcher
        assert sorted(taken) == sorted(self.outputs)
        assert names_in(watcher.originals) == sorted(self.originals)
        assert names_in(watcher.quarantine) == sorted(
            name + suffix for name in self.refused for suffix in ("", ".reason.txt"))
        for folder, files in ((watcher.originals, self.originals),
                              (watcher.quarantine, self.refused)):
            assert all((folder / name).read_bytes() == data for name, data in files.items())
        assert hidden_in(watcher.root) == []
        assert watcher.status()["failed"] == len(self.refused)


@contextlib.contextmanager
def consumer(outbox):
    """Takes each output away as it appears. One that is partial is noted as such."""
    taken, is_over = [], threading.Event()

    def take_all():
        for name in names_in(outbox):
            whole = (outbox / name).read_bytes().endswith(b"\xff\xd9")
            taken.append(name if whole else f"partial {name}")
            (outbox / name).unlink()

    def work():
        while not is_over.wait(0.02):
            take_all()
        take_all()

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield taken
    finally:
        is_over.set()
        thread.join()


def kill_again_and_again(watcher, kills, seed):
    chance, shop = random.Random(seed), Shop(watcher)
    with consumer(watcher.outbox) as taken:
        for _ in range(kills):
            watcher.start()
            before = len(watcher.log)
            for kind in chance.choices(["photo", "pages", "zip", "note"], [6, 1, 1, 2], k=4):
                shop.drop(kind)
            # From the first sign of work, so that the kill lands in it on any machine.
            deadline = time.monotonic() + 0.5
            while len(watcher.log) == before and time.monotonic() < deadline:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.012))
            watcher.kill()
        assert watcher.once() in (0, 1)
    assert names_in(watcher.inbox) == []
    shop.check(taken)
    zips = [name for name in shop.originals if name.endswith(".zip")]
    closed = [order["order"] for order in watcher.orders]
    assert len(closed) == len(set(closed)) <= len(zips)


def hasty(root, **folders):
    return Watcher(root, outputs=OUTPUTS, quiet="0s", linger="0s", poll="10ms", **folders)


def test_a_hundred_kills(tmp_path):
    kill_again_and_again(hasty(tmp_path), kills=100, seed=1)


@servers.needs_mounts
def test_kills_with_folders_on_other_filesystems(tmp_path):
    with servers.tmpfs(tmp_path / "originals"), servers.tmpfs(tmp_path / "quarantine"):
        kill_again_and_again(hasty(tmp_path), kills=25, seed=2)


@servers.needs_fuse
def test_kills_where_a_rename_may_replace(tmp_path):
    with servers.bindfs(tmp_path / "server", tmp_path / "share"):
        folders = {role: f"share/{role}" for role in ("inbox", "outbox", "quarantine", "originals")}
        kill_again_and_again(hasty(tmp_path, **folders), kills=25, seed=3)


def killed_at(call, number):
    """A wrapper that kills the watcher as any of its threads enters that call for the nth time."""
    return ["strace", "-f", "-o", "/dev/null", "-e", f"trace={call}",
            "-e", f"inject={call}:signal=KILL:when={number}"]


@pytest.mark.parametrize("elsewhere", [False, pytest.param(True, marks=servers.needs_mounts)],
                         ids=["one filesystem", "two"])
@pytest.mark.parametrize("call", ["renameat2", "renameat", "fdatasync"])
def test_killed_before_each_step(tmp_path, call, elsewhere):
    if subprocess.run([*killed_at(call, 1), "true"], capture_output=True).returncode != 0:
        pytest.skip("needs ptrace")
    place = servers.tmpfs(tmp_path / "away") if elsewhere else contextlib.nullcontext()
    with place:
        for number in range(1, 100):
            watcher = hasty(tmp_path / str(number), originals=f"../away/o{number}",
                            quarantine=f"../away/q{number}")
            shop = Shop(watcher)
            assert watcher.once() == 0
            for kind in ("photo", "note"):
                shop.drop(kind)
            watcher.wrapper = ["env", "ASAN_OPTIONS=detect_leaks=0", *killed_at(call, number)]
            was_killed = watcher.once() not in (0, 1)
            watcher.wrapper = []
            with consumer(watcher.outbox) as taken:
                time.sleep(0.03)
                assert watcher.once() in (0, 1)
            shop.check(taken)
            assert hidden_in(tmp_path / "away") == []
            if not was_killed:
                break
    assert number > 1 or call == "renameat"


def test_staging_folder_lost_with_the_crash_means_converting_again(tmp_path):
    if subprocess.run([*killed_at("renameat2", 1), "true"], capture_output=True).returncode != 0:
        pytest.skip("needs ptrace")
    watcher = Watcher(tmp_path, wrapper=killed_at("renameat2", 1))
    watcher.drop("a.jpg", PHOTO)
    assert watcher.once() not in (0, 1)
    shutil.rmtree(watcher.outbox)
    watcher.wrapper = []
    assert watcher.once() == 0
    assert names_in(watcher.outbox) == names_in(watcher.originals) == ["a.jpg"]


def test_restart_while_a_source_lingers(hot):
    watcher = hot(linger="1h").start()
    watcher.drop("a.jpg", PHOTO)
    watcher.until(lambda: watcher.lines)
    watcher.kill()
    (watcher.outbox / "a.jpg").unlink()
    assert watcher.status()["waiting"] == 0
    assert watcher.once() == 0
    assert names_in(watcher.outbox) == []
    assert names_in(watcher.originals) == ["a.jpg"]


def test_second_watcher_is_refused_whatever_its_state_folder(hot, tmp_path):
    first = hot().start()
    os.symlink(first.inbox, tmp_path / "alias")
    second = Watcher(tmp_path / "other", inbox="../alias")
    assert second.once() == 2
    assert "another plainjpg already serves" in second.log
