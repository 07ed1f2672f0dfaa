"""Through a real Samba, a real FTP server, and a mount that inotify cannot see behind."""
import ftplib
import io
import os
import subprocess
import time

import pytest

from support import servers
from support.watching import NOBODY, Watcher, colour_of, names_in, near, picture

RED = (200, 40, 40)
PHOTO = picture(RED, size=(640, 480), quality=98)
HALF = len(PHOTO) // 2

pytestmark = servers.needs_root


@pytest.fixture
def watcher(open_root):
    (open_root / "share/inbox").mkdir(parents=True)
    (open_root / "share/outbox").mkdir()
    (open_root / "share/inbox").chmod(0o777)
    os.chown(open_root / "share/outbox", NOBODY, NOBODY)
    with Watcher(open_root, inbox="share/inbox", outbox="share/outbox", linger="2s",
                 give_up="6s") as running:
        yield running


@pytest.fixture
def smb(watcher):
    # Small writes, or smbclient would keep the start of an upload to itself.
    share = ("smb2 max write = 65536\n"
             f"[hot]\npath = {watcher.root}/share\nguest ok = yes\nread only = no\n")
    with servers.samba(watcher.root, share) as port:
        yield lambda commands: servers.smbclient(port, "hot", commands)


@pytest.fixture
def ftp(watcher):
    with servers.vsftpd(watcher.root, watcher.root / "share") as port:
        client = ftplib.FTP(encoding="cp932")
        client.connect("127.0.0.1", port)
        client.login()
        yield client
        client.close()


def expect_photo(watcher, name="a.jpg"):
    watcher.until_done(1)
    assert names_in(watcher.outbox) == [name]
    assert near(colour_of(watcher.outbox / name), RED)
    assert (watcher.originals / name).read_bytes() == PHOTO


def begin_upload(watcher, smb):
    client = subprocess.Popen(smb("iosize 16384; put - inbox/a.jpg"), stdin=subprocess.PIPE)
    client.stdin.write(PHOTO[:HALF])
    client.stdin.flush()
    watcher.until(lambda: names_in(watcher.inbox) and (watcher.inbox / "a.jpg").stat().st_size)
    return client


def test_smb_upload_that_stalls(watcher, smb):
    client = begin_upload(watcher, smb)
    time.sleep(2.5)
    assert watcher.lines == []
    client.communicate(PHOTO[HALF:])
    expect_photo(watcher)


def test_smb_upload_that_is_killed(watcher, smb):
    client = begin_upload(watcher, smb)
    client.kill()
    client.communicate()
    watcher.until_done(1)
    assert watcher.lines[0]["reason"] == "truncated"
    assert names_in(watcher.outbox) == []


def test_staff_can_list_take_and_remove_what_root_made(watcher, smb):
    watcher.drop("order/what?.jpg", PHOTO)
    watcher.until_done(1)
    taken = watcher.root / "taken.jpg"
    subprocess.run(smb(f"cd outbox; get order/what_.jpg {taken}; del order/what_.jpg; rmdir order"),
                   check=True)
    assert near(colour_of(taken), RED)
    assert os.listdir(watcher.outbox) == []


def test_ftp_asks_for_the_size_after_storing(watcher, ftp):
    ftp.storbinary("STOR inbox/a.jpg", io.BytesIO(PHOTO))
    watcher.until(lambda: watcher.lines)
    assert ftp.size("inbox/a.jpg") == len(PHOTO)
    expect_photo(watcher)


def test_ftp_appends_the_rest_later(watcher, ftp):
    ftp.storbinary("STOR inbox/a.jpg", io.BytesIO(PHOTO[:HALF]))
    watcher.until_waiting("incomplete")
    time.sleep(2.5)
    ftp.storbinary("APPE inbox/a.jpg", io.BytesIO(PHOTO[HALF:]))
    expect_photo(watcher)


def test_ftp_scanner_with_cp932_names(watcher, ftp):
    """The second bytes of these characters are a backslash and a tilde."""
    ftp.mkd("inbox/ミ")
    ftp.storbinary("STOR inbox/ミ/表.jpg", io.BytesIO(PHOTO))
    expect_photo(watcher, "ミ/表.jpg")


def test_ftp_uploads_never_fail_for_being_probed(watcher, ftp):
    small = picture(RED)
    for number in range(100):
        ftp.storbinary(f"STOR inbox/{number}.jpg", io.BytesIO(small))
    watcher.until_done(100)
    assert len(names_in(watcher.outbox)) == 100


@servers.needs_fuse
def test_writers_behind_a_mount(tmp_path):
    behind, bitmap = tmp_path / "server", picture(RED, "BMP")
    with servers.bindfs(behind, tmp_path / "share"), \
            Watcher(tmp_path, inbox="share/inbox", outbox="share/outbox", quiet="5s",
                    quarantine="share/quarantine", originals="share/originals",
                    give_up="1m") as watcher:
        (behind / "inbox/order").mkdir()
        with open(behind / "inbox/order/a.jpg", "wb", buffering=0) as photo, \
                open(behind / "inbox/b.bmp", "wb", buffering=0) as preallocated:
            photo.write(PHOTO[:HALF])
            preallocated.truncate(len(bitmap))
            preallocated.write(bitmap[:1000])
            (behind / "inbox/notes.jpg").write_text("no picture")
            watcher.until_waiting("quiet")
            photo.write(PHOTO[HALF:])
            preallocated.write(bitmap[1000:])
        watcher.until_done(3)
        watcher.until(lambda: watcher.orders)
        assert names_in(watcher.outbox) == ["b.jpg", "order/a.jpg"]
        assert all(near(colour_of(watcher.outbox / name), RED) for name in names_in(watcher.outbox))
        assert (watcher.originals / "b.bmp").read_bytes() == bitmap
        assert names_in(watcher.quarantine) == ["notes.jpg", "notes.jpg.reason.txt"]
        assert os.listdir(behind / "inbox") == []
