"""What local programs, PCs and scanners do to a drop folder. Each runs with and without leases."""
import io
import mmap
import os
import shutil
import signal
import subprocess
import time

import pytest
from PIL import Image

from support.servers import needs_root, open_folder
from support.watching import NOBODY, Watcher, colour_of, names_in, near, picture

RED, GREEN, BLUE = (200, 40, 40), (40, 200, 40), (40, 40, 200)
PHOTO = picture(RED)
HALF = len(PHOTO) // 2


@pytest.fixture(params=["leases", pytest.param("ordinary user", marks=needs_root)])
def watcher(request):
    """As an ordinary user it may take no lease on what root writes."""
    with open_folder() as root:
        user = NOBODY if request.param == "ordinary user" else None
        os.chown(root, user or -1, user or -1)
        umask = os.umask(0)
        try:
            with Watcher(root, user=user, linger="1500ms", quiet="1500ms", give_up="4s",
                         orders="off", poll="300ms" if user else "auto") as running:
                yield running
        finally:
            os.umask(umask)


def expect_one_photo(watcher, name="a.jpg", source=PHOTO):
    watcher.until_done(1)
    stem = os.path.splitext(name)[0]
    assert names_in(watcher.outbox) == [f"{stem}.jpg"]
    assert near(colour_of(watcher.outbox / f"{stem}.jpg"), RED)
    assert names_in(watcher.originals) == [name]
    assert (watcher.originals / name).read_bytes() == source
    assert names_in(watcher.quarantine) == []


def document(form, colours):
    pages = [Image.new("RGB", (64, 64), colour) for colour in colours]
    data = io.BytesIO()
    pages[0].save(data, form, save_all=True, append_images=pages[1:], resolution=300)
    return data.getvalue()


def test_slow_copy_that_then_sets_an_old_time(watcher):
    with open(watcher.inbox / "a.jpg", "wb", buffering=0) as file:
        for start in range(0, len(PHOTO), len(PHOTO) // 5):
            assert names_in(watcher.outbox) == []
            file.write(PHOTO[start:start + len(PHOTO) // 5])
            time.sleep(0.2)
    os.utime(watcher.inbox / "a.jpg", (1e9, 1e9))
    expect_one_photo(watcher)


def test_open_file_is_left_alone_however_whole_it_looks(watcher):
    with open(watcher.inbox / "a.jpg", "wb", buffering=0) as file:
        file.write(PHOTO)
        time.sleep(2)
        assert names_in(watcher.outbox) == []
        assert watcher.status()["waiting_files"] == [{"name": "a.jpg", "why": "writer"}]
    expect_one_photo(watcher)


@pytest.mark.parametrize("tail", [b"", bytes(len(PHOTO) - HALF)], ids=["short", "zeros"])
def test_copy_broken_off_for_good(watcher, tail):
    watcher.drop("a.jpg", PHOTO[:HALF] + tail)
    watcher.until_waiting("incomplete")
    watcher.until_done(1)
    assert watcher.lines[0]["reason"] == "truncated"
    assert names_in(watcher.outbox) == []
    assert (watcher.quarantine / "a.jpg").read_bytes() == PHOTO[:HALF] + tail


@pytest.mark.parametrize("first", [b"", PHOTO[:HALF], bytes(len(PHOTO)),
                                   PHOTO[:HALF].ljust(len(PHOTO), b"\0")],
                         ids=["placeholder", "two goes", "preallocated", "half filled"])
def test_writer_comes_back_for_the_rest(watcher, first):
    path = watcher.drop("a.jpg", first)
    watcher.until_waiting("incomplete")
    time.sleep(1.7)
    with open(path, "r+b") as file:
        file.write(PHOTO)
    expect_one_photo(watcher)


def test_preallocated_format_that_cannot_prove_its_end(watcher):
    bitmap = picture(RED, "BMP")
    with open(watcher.inbox / "a.bmp", "wb", buffering=0) as file:
        file.truncate(len(bitmap))
        file.write(bitmap[:1000])
        time.sleep(2)
        file.write(bitmap[1000:])
    expect_one_photo(watcher, "a.bmp", bitmap)


@pytest.mark.parametrize("arrive", [os.rename, os.link], ids=["mv", "ln"])
def test_arrives_whole(watcher, arrive):
    (watcher.root / "a.jpg").write_bytes(PHOTO)
    arrive(watcher.root / "a.jpg", watcher.inbox / "a.jpg")
    expect_one_photo(watcher)


def test_rsync_after_an_interrupted_partial(watcher):
    watcher.drop(".a.jpg.Xy12zQ", PHOTO[:HALF]).rename(watcher.inbox / "a.jpg")
    watcher.until_waiting("incomplete")
    (watcher.root / "a.jpg").write_bytes(PHOTO)
    subprocess.run(["rsync", "-t", "--partial", "--bwlimit=8", watcher.root / "a.jpg",
                    watcher.inbox], check=True)
    expect_one_photo(watcher)


def test_mapped_writer(watcher):
    with open(watcher.inbox / "a.jpg", "w+b") as file:
        file.truncate(len(PHOTO))
        mapping = mmap.mmap(file.fileno(), 0)
    with mapping:
        mapping[:HALF] = PHOTO[:HALF]
        time.sleep(1.2)
        mapping[HALF:] = PHOTO[HALF:]
    expect_one_photo(watcher)


@pytest.mark.parametrize("temporary", ["a.jp~", "a.tmp", "a.jpg.PART", "a.jpg.filepart",
                                       "a.jpg.crdownload"])
def test_temporary_name_then_rename(watcher, temporary):
    path = watcher.drop(temporary, PHOTO)
    time.sleep(0.5)
    assert watcher.lines == []
    path.rename(watcher.inbox / "a.jpg")
    expect_one_photo(watcher)


@pytest.mark.parametrize("form", ["TIFF", "PDF"])
def test_scanner_reopens_between_pages(watcher, form):
    colours = [RED, GREEN, BLUE, RED, GREEN]
    for pages in range(1, len(colours) + 1):
        watcher.drop("scan.dat", document(form, colours[:pages]))
        time.sleep(0.4)
    watcher.until_done(1)
    assert names_in(watcher.outbox) == [f"scan-00{page}.jpg" for page in range(1, 6)]
    for name, colour in zip(names_in(watcher.outbox), colours):
        assert near(colour_of(watcher.outbox / name), colour)


@pytest.mark.parametrize("wait", ["until published", "until moved"])
def test_every_scan_has_one_name(watcher, wait):
    for count, colour in enumerate([RED, GREEN, BLUE], 1):
        watcher.drop("SCN_0001.jpg", picture(colour))
        watcher.until(lambda: len(watcher.lines) == count)
        if wait == "until moved":
            watcher.until_done(count)
    watcher.until_done(3)
    for name, colour in [("SCN_0001", RED), ("SCN_0001 (2)", GREEN), ("SCN_0001 (3)", BLUE)]:
        assert near(colour_of(watcher.outbox / f"{name}.jpg"), colour)


def test_writer_comes_back_only_to_set_times(watcher):
    path = watcher.drop("a.jpg", PHOTO)
    watcher.until(lambda: watcher.lines)
    os.utime(path, (1e9, 1e9))
    path.chmod(0o644)
    expect_one_photo(watcher)


def test_trees_moved_in_and_made_in_haste(watcher):
    for name in ("moved/a/b/1.jpg", "moved/2.jpg"):
        (watcher.root / name).parent.mkdir(parents=True, exist_ok=True)
        (watcher.root / name).write_bytes(PHOTO)
    (watcher.root / "moved").rename(watcher.inbox / "moved")
    hasty = [f"made/{number}/deep/x.jpg" for number in range(30)]
    for name in hasty:
        watcher.drop(name, PHOTO)
    watcher.until_done(32)
    assert names_in(watcher.outbox) == sorted(["moved/a/b/1.jpg", "moved/2.jpg", *hasty])
    assert names_in(watcher.originals) == names_in(watcher.outbox)


@pytest.mark.parametrize("old, new", [("x/a.jpg", "x/b.jpg"), ("x", "y")], ids=["file", "folder"])
def test_renamed_after_it_was_published(watcher, old, new):
    watcher.drop("x/a.jpg", PHOTO)
    watcher.until(lambda: watcher.lines)
    (watcher.inbox / old).rename(watcher.inbox / new)
    os.utime(watcher.inbox / new, (1e9, 1e9))
    expect_one_photo(watcher, "x/a.jpg")


def test_renamed_and_deleted_in_the_middle_of_work(watcher):
    large = picture(RED, "PNG", (700, 700), compress_level=0)
    for number in range(12):
        watcher.drop(f"kept/{number}.png", large)
        watcher.drop(f"deleted/{number}.png", large)
    (watcher.inbox / "kept").rename(watcher.inbox / "renamed")
    shutil.rmtree(watcher.inbox / "deleted")
    watcher.until(lambda: not names_in(watcher.inbox))
    for folder in (watcher.outbox, watcher.originals):
        kept = [name for name in names_in(folder) if not name.startswith("deleted")]
        assert sorted(int(name.split("/")[1][:-4]) for name in kept) == list(range(12))
    assert names_in(watcher.quarantine) == []


def test_cannot_be_opened_for_a_moment(watcher):
    """A write lease, such as Samba takes for an oplock, makes an open fail."""
    (watcher.root / "a.jpg").write_bytes(PHOTO)
    holder = subprocess.Popen(
        ["/usr/bin/python3", "-c",
         "import fcntl, os, signal, sys; signal.signal(signal.SIGIO, signal.SIG_IGN);"
         "fcntl.fcntl(os.open('a.jpg', os.O_RDWR), fcntl.F_SETLEASE, fcntl.F_WRLCK);"
         "os.rename('a.jpg', 'inbox/a.jpg'); sys.stdin.read()"],
        cwd=watcher.root, stdin=subprocess.PIPE)
    watcher.until_waiting("writer")
    time.sleep(0.5)
    holder.communicate()
    expect_one_photo(watcher)
    assert "waiting:" not in watcher.log


def test_litter_is_ignored_in_silence(watcher):
    litter = ["._a.jpg", ".DS_Store", "THUMBS.DB", "Desktop.ini", "__MACOSX/a.jpg",
              "@eaDir/a.jpg/SYNOPHOTO_THUMB_M.jpg", "~$order.docx"]
    for name in litter:
        watcher.drop(name, PHOTO)
    watcher.drop("a.jpg", PHOTO)
    watcher.until(lambda: names_in(watcher.originals))
    assert len(watcher.lines) == 1
    assert all((watcher.inbox / name).exists() for name in litter)


def test_overflow_of_the_event_queue_loses_nothing(hot):
    watcher = hot(linger="0s", orders="off").start()
    with open("/proc/sys/fs/inotify/max_queued_events") as limit:
        events = int(limit.read())
    watcher.process.send_signal(signal.SIGSTOP)
    for _ in range(events // 2):
        watcher.drop(".noise", b"").unlink()
    for number in range(100):
        watcher.drop(f"{number % 3}/{number}.jpg", PHOTO)
    watcher.process.send_signal(signal.SIGCONT)
    watcher.until_done(100)
    assert len(names_in(watcher.outbox)) == 100


def test_polls_when_there_are_no_watches_left(hot):
    limit = ("echo 2 > /proc/sys/user/max_inotify_watches && "
             'exec setpriv --inh-caps=-all --ambient-caps=-all "$@"')
    wrapper = ["unshare", "--user", "--map-user=1", "--map-group=1", "--keep-caps",
               "sh", "-c", limit, "sh"]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs user namespaces")
    watcher = hot(wrapper=wrapper, orders="off")
    for name in "abcd":
        (watcher.inbox / name).mkdir(parents=True)
    watcher.start()
    for name in "abcd":
        watcher.drop(f"{name}/x.jpg", PHOTO)
    watcher.until_done(4)
    assert watcher.log.count("no watches left") == 1
