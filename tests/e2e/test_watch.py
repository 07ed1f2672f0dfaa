"""The life of a file in a hot folder, with well-behaved writers."""
import os
import signal
import socket
import subprocess
import time
import unicodedata

import pytest

from support import product, servers
from support.watching import NOBODY, Watcher, eventually, hidden_in, names_in, picture

PHOTO = picture()


def test_a_bare_folder_is_made_and_served(tmp_path):
    (tmp_path / "inbox/trip").mkdir(parents=True)
    (tmp_path / "inbox/trip/a.png").write_bytes(picture(form="PNG"))
    (tmp_path / "inbox/notes.jpg").write_text("no picture")
    ran = product.run("watch", tmp_path, "--once")
    assert ran.returncode == 1
    assert "notes.jpg: not-an-image" in ran.stderr
    assert [name for name in names_in(tmp_path) if not name.startswith("reports/thumbs")] == [
        "originals/trip/a.png", "outbox/thumbs/trip/a.jpg", "outbox/trip/a.jpg",
        "quarantine/notes.jpg", "quarantine/notes.jpg.reason.txt", "reports/index.html"]
    reason = (tmp_path / "quarantine/notes.jpg.reason.txt").read_bytes()
    assert reason.startswith(b"\xef\xbb\xbf") and b"not-an-image\r\n" in reason


@pytest.mark.threads
def test_more_files_than_the_queue_holds_in_two_folders(hot):
    other = {"inbox": "in2", "outbox": "outbox", "quarantine": "quarantine", "linger": "0s",
             "outputs": [{"name": "{stem}.jpg"}]}
    watcher = hot(top={"queue": 4, "workers": 3, "reports": "reports"}, others=[other]).start()
    for number in range(40):
        watcher.drop(f"{number}.jpg", PHOTO)
        (watcher.root / f"in2/{number}.jpg").write_bytes(PHOTO)
    watcher.until_done(80)
    watcher.until(lambda: len(names_in(watcher.originals)) == 80)
    assert names_in(watcher.outbox) == sorted(
        f"{number}{copy}.jpg" for number in range(40) for copy in ("", " (2)"))


def test_json_line_comes_when_the_outputs_are_there(hot):
    watcher = hot(linger="1h").start()
    source = watcher.drop("a.png", picture(form="PNG"))
    [line] = watcher.until(lambda: watcher.lines)
    assert line["source"] == str(source) and line["status"] == "converted"
    assert line["outputs"] == [str(watcher.outbox / "a.jpg")] and line["reason"] is None
    assert names_in(watcher.outbox) == ["a.jpg"] and source.exists()


def test_taken_name_is_numbered_alike_for_all_outputs(hot):
    watcher = hot(outputs=[{"name": "{stem}.jpg"}, {"name": "t/{stem}.jpg", "max": 20}])
    (watcher.outbox / "t").mkdir(parents=True)
    (watcher.outbox / "t/A.JPG").write_text("theirs")
    watcher.drop("a.jpg", PHOTO)
    assert watcher.once() == 0
    assert names_in(watcher.outbox) == ["a (2).jpg", "t/A.JPG", "t/a (2).jpg"]
    assert (watcher.outbox / "t/A.JPG").read_text() == "theirs"


def test_names_are_made_safe_and_stay_text(hot):
    watcher = hot(orders="off")
    names = {unicodedata.normalize("NFD", "が.jpg"): "が.jpg", 'a:b*"c.jpg': "a_b__c.jpg",
             "CON.jpg": "_CON.jpg", "dir./x.jpg": "dir_/x.jpg", "l\n\x1b[2J.jpg": "l__[2J.jpg",
             "$(touch pwned).jpg": "$(touch pwned).jpg", "長" * 85: "長" * 83 + ".jpg"}
    for name in names:
        watcher.drop(name, PHOTO)
    watcher.drop("x" * 251 + ".jpg", b"no picture")
    assert watcher.once() == 1
    assert names_in(watcher.outbox) == sorted(names.values())
    assert names_in(watcher.quarantine) == ["x" * 240 + ".jpg", "x" * 240 + ".jpg.reason.txt"]
    assert len(watcher.log.splitlines()) == len(names) + 1 and "\x1b" not in watcher.log


def test_sidecars_follow_their_picture_and_a_lone_video_does_not(hot):
    watcher = hot().start()
    sidecars = ["IMG_1.AAE", "IMG_1.JPG.xmp", "IMG_1.MOV", "IMG_O1.aae"]
    video = b"\0\0\0\x14ftypqt  \0\0\0\0qt  " + b"\0\0\0\x08mdat"
    for name in [*sidecars, "IMG_2.MOV"]:
        watcher.drop(name, video)
    watcher.drop("IMG_1.JPG", PHOTO)
    watcher.until_done(2)
    assert names_in(watcher.originals) == sorted(["IMG_1.JPG", *sidecars])
    assert names_in(watcher.quarantine) == ["IMG_2.MOV", "IMG_2.MOV.reason.txt"]


def test_moving_a_refused_file_back_tries_it_again(hot):
    watcher = hot(top={"limits": {"file_size": 100}}).start()
    watcher.drop("a.jpg", PHOTO)
    watcher.until_done(1)
    (watcher.quarantine / "a.jpg").rename(watcher.inbox / "a.jpg")
    watcher.until_done(2)
    assert names_in(watcher.quarantine) == ["a.jpg", "a.jpg.reason.txt"]
    watcher.configure()
    watcher.reload()
    (watcher.quarantine / "a.jpg").rename(watcher.inbox / "a.jpg")
    watcher.until_done(3)
    assert names_in(watcher.outbox) == ["a.jpg"] and names_in(watcher.quarantine) == []


def test_once_leaves_what_may_still_be_coming(hot):
    watcher = hot(give_up="1h", linger="1h")
    watcher.drop("whole.jpg", PHOTO)
    watcher.drop("empty.jpg", b"")
    watcher.drop("short.jpg", PHOTO[:-500])
    with open(watcher.drop("open.jpg", PHOTO), "ab"):
        assert watcher.once() == 0
    assert names_in(watcher.inbox) == ["empty.jpg", "open.jpg", "short.jpg"]
    assert watcher.status()["waiting"] == 3
    watcher.configure(give_up="100ms", linger="1h")
    assert watcher.once() == 1
    assert names_in(watcher.originals) == ["open.jpg", "whole.jpg"]
    assert sorted(line["reason"] for line in watcher.lines if line["reason"]) == [
        "empty", "truncated"]


@pytest.mark.threads
def test_reload_drops_nothing(hot):
    watcher = hot().start()
    for number in range(60):
        watcher.drop(f"{number}.jpg", PHOTO)
        if number % 10 == 0:
            watcher.configure(top={"workers": 1 + number % 3, "queue": 1 + number})
            watcher.reload()
    watcher.until_done(60)
    assert names_in(watcher.outbox) == sorted(f"{number}.jpg" for number in range(60))


@pytest.mark.threads
def test_reload_takes_new_settings_and_folders_but_no_bad_config(hot):
    watcher = hot().start()
    watcher.config.write_text("folders:\n  - inbax: inbox\n")
    watcher.reload()
    assert "plainjpg.yaml:2" in watcher.log
    watcher.drop("old.jpg", PHOTO)
    watcher.until_done(1)
    watcher.configure(inbox="elsewhere", outputs=[{"name": "new/{stem}.jpg"}])
    watcher.reload()
    (watcher.root / "inbox/unserved.jpg").write_bytes(PHOTO)
    watcher.drop("a.jpg", PHOTO)
    watcher.until_done(2)
    assert names_in(watcher.outbox) == ["new/a.jpg", "old.jpg"]


@pytest.mark.threads
def test_sigterm_in_the_middle_of_work(hot):
    watcher = hot().start()
    for number in range(80):
        watcher.drop(f"{number}.jpg", PHOTO)
    watcher.until(lambda: watcher.lines)
    watcher.stop()
    assert hidden_in(watcher.root) == []
    assert watcher.once() == 0
    assert len(watcher.lines) == len(names_in(watcher.outbox)) == 80


def test_keep_originals_deletes_only_what_it_put_there(hot):
    watcher = hot(linger="0s")
    for name in ("order/old.jpg", "edited.jpg", "replaced.jpg"):
        os.utime(watcher.drop(name, PHOTO), (1e9, 1e9))
    watcher.drop("notes.jpg", b"no picture")
    watcher.configure(keep_originals="1h")
    assert watcher.once() == 1
    assert len(names_in(watcher.originals)) == 3
    (watcher.originals / "edited.jpg").write_bytes(PHOTO)
    for name in ("replaced.jpg", "theirs.jpg"):
        (watcher.root / name).write_bytes(PHOTO)
        os.utime(watcher.root / name, (1e9, 1e9))
        (watcher.root / name).rename(watcher.originals / name)
    watcher.configure(keep_originals="1s", linger="0s")
    watcher.start().drop("new.jpg", PHOTO)
    watcher.until(lambda: watcher.log.count("deleted") == 2)
    assert sorted(os.listdir(watcher.originals)) == ["edited.jpg", "replaced.jpg", "theirs.jpg"]
    assert names_in(watcher.quarantine) == ["notes.jpg", "notes.jpg.reason.txt"]


def test_planted_links_and_devices_lead_nowhere(hot, tmp_path):
    secret = tmp_path / "secret"
    secret.mkdir()
    (secret / "s.jpg").write_bytes(PHOTO)
    watcher = hot(tmp_path / "hot", top={"reports": "reports"}, orders="off", keep_originals="1s")
    reports = watcher.root / "reports"
    for folder in (watcher.inbox, watcher.outbox, watcher.quarantine, watcher.originals, reports):
        folder.mkdir()
        for name in ("thumbs", "link" if folder == watcher.inbox else "d"):
            os.symlink(secret, folder / name)
        os.symlink(secret / "s.jpg", folder / ("s.jpg" if folder == watcher.inbox else "a.jpg"))
        os.mkfifo(folder / "pipe.jpg")
        if os.geteuid() == 0:
            subprocess.run(["mknod", folder / "zero.jpg", "c", "1", "5"], capture_output=True)
    os.symlink(secret / "s.jpg", reports / "index.html")
    os.symlink(secret / "made", watcher.quarantine / "n.jpg.reason.txt")
    for name in ("a.jpg", "d/s.jpg"):
        watcher.drop(name, PHOTO)
    for name in ("n.jpg", "d/n.jpg"):
        watcher.drop(name, b"no picture")
    assert watcher.once() == 1
    assert sorted(output for line in watcher.lines for output in line["outputs"]) == [
        str(watcher.outbox / "a (2).jpg"), str(watcher.outbox / "d (2)/s.jpg")]

    (watcher.originals / "d (2)").rename(watcher.originals / "aside")
    os.symlink(secret, watcher.originals / "d (2)")
    time.sleep(1)
    assert watcher.once() == 0
    assert os.listdir(secret) == ["s.jpg"] and (secret / "s.jpg").read_bytes() == PHOTO
    assert len(watcher.lines) == 4


@servers.needs_root
def test_what_root_makes_takes_its_folders_access(open_root):
    watcher = Watcher(open_root)
    for folder in (watcher.outbox, watcher.quarantine):
        folder.mkdir(0o700)
        subprocess.run(["setfacl", "-m", f"u:{NOBODY}:rwx", folder], check=True)
    watcher.drop("d/a.jpg", PHOTO)
    watcher.drop("d/n.jpg", b"no picture")
    assert watcher.once() == 1
    script = "cat outbox/d/a.jpg quarantine/d/*.txt >/dev/null && rm -r outbox/d quarantine/d"
    subprocess.run(["sh", "-c", script], cwd=open_root, user=NOBODY, group=NOBODY, check=True)


def test_status_while_it_runs_and_after(hot):
    watcher = hot(give_up="1h", linger="0s").start()
    watcher.drop("a.jpg", PHOTO)
    watcher.drop("n.jpg", b"no picture")
    watcher.drop("e.jpg", b"")
    expected = {"inbox": str(watcher.inbox), "running": True, "waiting": 1, "working": 0,
                "done": 1, "failed": 1, "fault": None,
                "waiting_files": [{"name": "e.jpg", "why": "incomplete"}]}
    watcher.until(lambda: watcher.status() == expected)
    text = product.run("status", cwd=watcher.root).stdout
    assert "waiting 1, working 0, done 1, failed 1" in text and "e.jpg: Incomplete" in text
    watcher.kill()
    assert watcher.status() == {**expected, "running": False, "waiting_files": []}


def test_systemd_is_told(hot, tmp_path, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0plainjpg-test-{os.getpid()}")
        systemd.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@plainjpg-test-{os.getpid()}")
        monkeypatch.setenv("WATCHDOG_USEC", "200000")
        watcher = hot().start()

        def hears(message):
            eventually(lambda: systemd.recv(100) == message)

        for message in (b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"):
            hears(message)
        watcher.process.send_signal(signal.SIGHUP)
        hears(b"RELOADING=1")
        hears(b"READY=1")
        watcher.process.terminate()
        hears(b"STOPPING=1")


def test_original_sent_through_again_is_kept_for_its_whole_time(hot):
    watcher = hot(keep_originals="1h")
    watcher.drop("a.jpg", PHOTO)
    assert watcher.once() == 0
    time.sleep(3)
    (watcher.originals / "a.jpg").rename(watcher.inbox / "a.jpg")
    assert watcher.once() == 0
    watcher.configure(keep_originals="3s")
    assert watcher.once() == 0
    assert names_in(watcher.originals) == ["a.jpg"]


def test_video_is_no_sidecar_of_a_picture_that_only_starts_alike(hot):
    watcher = hot()
    watcher.drop("2027.01.01.jpg", PHOTO)
    watcher.drop("2027.01.01.xmp", b"edits")
    watcher.drop("2027.01.03 party.MOV", b"\0\0\0\x14ftypqt  \0\0\0\0qt  \0\0\0\x08mdat")
    assert watcher.once() == 1
    assert names_in(watcher.originals) == ["2027.01.01.jpg", "2027.01.01.xmp"]
