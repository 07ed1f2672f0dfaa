"""A fault of the machine is never the file's: it waits, the log says why once, and work resumes."""
import os
import shutil
import subprocess
import time
import zipfile

import pytest

from support import servers
from support.watching import NOBODY, Watcher, hidden_in, names_in, picture

PHOTO = picture(size=(320, 240))


@pytest.fixture
def ordinary(open_root):
    os.chown(open_root, NOBODY, NOBODY)
    other = {"inbox": "in2", "outbox": "out2", "quarantine": "bad2"}
    with Watcher(open_root, user=NOBODY, linger="200ms", others=[other]) as watcher:
        yield watcher


def expect_waiting(watcher, why, in_status=True):
    watcher.until_logged(why)
    time.sleep(2.5)
    assert watcher.log.count(why) == 1, watcher.log
    assert not in_status or why in watcher.status()["fault"]
    assert names_in(watcher.quarantine) == []


def expect_resumed(watcher, files):
    watcher.until_done(files)
    assert [line["status"] for line in watcher.lines] == ["converted"] * files
    assert len(names_in(watcher.outbox)) == len(names_in(watcher.originals)) == files
    watcher.until(lambda: watcher.status()["fault"] is None)
    assert "no longer waiting" in watcher.log
    assert hidden_in(watcher.root) == []


def fill(folder):
    with pytest.raises(OSError), open(folder / ".ballast", "wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))
    return folder / ".ballast"


@servers.needs_mounts
@pytest.mark.parametrize("role", ["outbox", "originals", "state"])
def test_disk_full(tmp_path, role):
    with servers.tmpfs(tmp_path / role, "4m") as disk, Watcher(tmp_path, linger="200ms") as watcher:
        ballast = fill(disk)
        for number in range(5):
            watcher.drop(f"{number}.jpg", PHOTO)
        expect_waiting(watcher, "No space left", in_status=role != "state")
        assert len(names_in(watcher.inbox)) == 5
        ballast.unlink()
        expect_resumed(watcher, 5)


@servers.needs_mounts
def test_full_quarantine_takes_no_file_without_its_reason(tmp_path):
    with servers.tmpfs(tmp_path / "quarantine", "1m") as disk, Watcher(tmp_path) as watcher:
        ballast = fill(disk)
        watcher.drop("notes.jpg", b"no picture")
        expect_waiting(watcher, "No space left")
        ballast.unlink()
        watcher.until_done(1)
        assert names_in(disk) == ["notes.jpg", "notes.jpg.reason.txt"]


@servers.needs_mounts
def test_read_only_outbox(tmp_path):
    with servers.tmpfs(tmp_path / "outbox") as disk, Watcher(tmp_path) as watcher:
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        watcher.drop("a.jpg", PHOTO)
        expect_waiting(watcher, "Read-only")
        subprocess.run(["mount", "-o", "remount,rw", disk], check=True)
        expect_resumed(watcher, 1)


@servers.needs_root
def test_forbidden_outbox_holds_up_no_other_folder(ordinary):
    ordinary.outbox.chmod(0o555)
    ordinary.drop("a.jpg", PHOTO)
    expect_waiting(ordinary, "Permission denied")
    (ordinary.root / "in2/b.jpg").write_bytes(PHOTO)
    ordinary.until(lambda: names_in(ordinary.root / "out2"))
    ordinary.outbox.chmod(0o755)
    ordinary.until_done(2)
    assert names_in(ordinary.outbox) == ["a.jpg"]


@servers.needs_root
@pytest.mark.parametrize("mode, why", [(0o755, "Permission denied"), (0o1777, "not permitted")],
                         ids=["read-only folder", "sticky folder"])
def test_source_that_may_not_be_moved(ordinary, mode, why):
    (ordinary.inbox / "theirs").mkdir()
    (ordinary.inbox / "theirs").chmod(mode)
    ordinary.drop("theirs/a.jpg", PHOTO)
    expect_waiting(ordinary, why)
    ordinary.drop("b.jpg", PHOTO)
    ordinary.until(lambda: names_in(ordinary.originals) == ["b.jpg"])
    ordinary.stop()
    ordinary.start()
    (ordinary.inbox / "theirs").chmod(0o777)
    ordinary.until_done(2)
    assert names_in(ordinary.outbox) == names_in(ordinary.originals) == ["b.jpg", "theirs/a.jpg"]


@servers.needs_root
@pytest.mark.parametrize("locked", ["x/a.jpg", "x"], ids=["file", "folder"])
def test_source_that_may_not_be_read(ordinary, locked):
    (ordinary.root / "x").mkdir()
    (ordinary.root / "x/a.jpg").write_bytes(PHOTO)
    (ordinary.root / "x").chmod(0o777)
    (ordinary.root / locked).chmod(0o700)
    (ordinary.root / "x").rename(ordinary.inbox / "x")
    expect_waiting(ordinary, "Permission denied")
    (ordinary.inbox / locked).chmod(0o777)
    expect_resumed(ordinary, 1)


@servers.needs_fuse
@pytest.mark.parametrize("restarts", [False, True])
def test_outbox_share_goes_and_comes_back(tmp_path, hot, restarts):
    watcher = hot(outbox="share/outbox", linger="200ms")
    with servers.bindfs(tmp_path / "server", tmp_path / "share"):
        watcher.start()
    if restarts:
        watcher.stop()
        watcher.start()
    watcher.drop("a.jpg", PHOTO)
    expect_waiting(watcher, "not mounted")
    assert os.listdir(tmp_path / "share") == []
    with servers.bindfs(tmp_path / "server", tmp_path / "share"):
        expect_resumed(watcher, 1)


@servers.needs_fuse
def test_inbox_share_goes_while_a_source_lingers(tmp_path, hot):
    watcher = hot(inbox="share/inbox", linger="3s", poll="200ms")
    with servers.bindfs(tmp_path / "server", tmp_path / "share"):
        watcher.start().drop("a.jpg", PHOTO)
        watcher.until(lambda: watcher.lines)
    (tmp_path / "server/inbox/b.jpg").write_bytes(PHOTO)
    expect_waiting(watcher, "not mounted")
    assert os.listdir(tmp_path / "share") == []
    with servers.bindfs(tmp_path / "server", tmp_path / "share"):
        expect_resumed(watcher, 2)


def test_inbox_deleted_and_made_again(hot):
    watcher = hot(linger="200ms").start()
    shutil.rmtree(watcher.inbox)
    watcher.until_logged("No such file")
    watcher.drop("order/a.jpg", PHOTO)
    expect_resumed(watcher, 1)


def test_deleted_folders_are_made_again(hot):
    watcher = hot(linger="200ms").start()
    for folder in (watcher.inbox, watcher.outbox, watcher.originals):
        shutil.rmtree(folder)
    watcher.until(watcher.inbox.exists)
    watcher.drop("a.jpg", PHOTO)
    expect_resumed(watcher, 1)


def test_outbox_cleared_out_in_the_middle_of_work(hot):
    watcher = hot(linger="200ms").start()
    for number in range(60):
        watcher.drop(f"{number}.jpg", PHOTO)
        for staging in hidden_in(watcher.outbox):
            shutil.rmtree(staging, ignore_errors=True)
    watcher.until(lambda: not names_in(watcher.inbox))
    assert {f"{number}.jpg" for number in range(60)} <= set(names_in(watcher.outbox))
    assert len(names_in(watcher.originals)) == 60


@servers.needs_root
def test_once_leaves_a_file_to_a_fault_and_says_so(ordinary):
    ordinary.stop()
    ordinary.outbox.chmod(0o555)
    ordinary.drop("a.jpg", PHOTO)
    assert ordinary.once() == 1
    assert names_in(ordinary.inbox) == ["a.jpg"]
    assert "Permission denied" in ordinary.log


@servers.needs_root
def test_once_leaves_a_zip_whose_member_meets_a_fault(ordinary):
    ordinary.stop()
    ordinary.quarantine.chmod(0o555)
    with zipfile.ZipFile(ordinary.inbox / "z.zip", "w") as archive:
        archive.writestr("a.jpg", PHOTO)
        archive.writestr("n.jpg", "no picture")
    assert ordinary.once() == 1
    assert names_in(ordinary.inbox) == ["z.zip"] and ordinary.orders == []
    ordinary.quarantine.chmod(0o755)
    assert ordinary.once() == 1
    assert names_in(ordinary.outbox) == ["z/a.jpg"] and len(ordinary.orders) == 1


@servers.needs_root
@pytest.mark.parametrize("locked", ["o", "o/sub"])
def test_order_waits_for_a_folder_that_may_not_be_read(ordinary, locked):
    ordinary.stop()
    ordinary.configure(orders="1h")
    ordinary.drop("o/a.jpg", PHOTO).parent.chmod(0o777)
    assert ordinary.once() == 0
    ordinary.configure(orders="2s")
    ordinary.drop("o/sub/b.jpg", PHOTO).parent.chmod(0o777)
    (ordinary.inbox / locked).chmod(0o700)
    ordinary.start()
    expect_waiting(ordinary, "Permission denied")
    (ordinary.inbox / locked).chmod(0o777)
    ordinary.until(lambda: ordinary.orders)
    assert names_in(ordinary.outbox) == ["o/a.jpg", "o/sub/b.jpg"], ordinary.log


@pytest.mark.parametrize("role", ["inbox", "outbox", "originals"])
def test_folder_swapped_for_a_link_is_not_followed_until_a_reload(hot, tmp_path, role):
    watcher = hot(tmp_path / "hot", linger="0s").start()
    private = tmp_path / "private"
    private.mkdir()
    (watcher.root / role).rmdir()
    (watcher.root / role).symlink_to(private)
    watcher.drop("a.jpg", PHOTO)
    expect_waiting(watcher, "another place", in_status=role != "inbox")
    assert names_in(private) == (["a.jpg"] if role == "inbox" else [])
    watcher.reload()
    watcher.until_done(1)
