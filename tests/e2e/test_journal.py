"""The journal's format, and its size."""
import contextlib
import sqlite3
import time

from support import product
from support.watching import names_in, picture

PHOTO = picture()


def journal_of(watcher):
    [path] = watcher.root.glob("state/journal-*.sqlite")
    return contextlib.closing(sqlite3.connect(path, isolation_level=None))


def test_journal_from_a_later_version_is_left_as_it_is(hot):
    watcher = hot()
    assert watcher.once() == 0
    with journal_of(watcher) as journal:
        assert journal.execute("PRAGMA user_version").fetchone() == (1,)
        journal.execute("PRAGMA user_version = 2")
    watcher.drop("a.jpg", PHOTO)
    assert watcher.once() == 2
    assert "later version" in watcher.log
    assert product.run("status", "-c", watcher.config).returncode == 1
    assert names_in(watcher.inbox) == ["a.jpg"]


def test_old_entries_expire_with_their_thumbnails_and_sheets(hot):
    watcher = hot(top={"reports": "reports"}, orders="0s")
    watcher.drop("order/a.jpg", PHOTO)
    assert watcher.once() == 0
    assert len(names_in(watcher.root / "reports")) == 3
    with journal_of(watcher) as journal:
        journal.executescript("UPDATE files SET ended = 1; UPDATE orders SET closed = 1")
    assert watcher.once() == 0
    assert names_in(watcher.root / "reports") == ["index.html"]
    with journal_of(watcher) as journal:
        for table in ("files", "outputs", "orders"):
            assert journal.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)
    assert names_in(watcher.originals) == ["order/a.jpg"]
    assert watcher.status()["done"] == 1


def test_journal_of_format_1_opens_whole(hot):
    watcher = hot(top={"reports": "reports"}, orders="0s")
    assert watcher.once() == 0
    [path] = watcher.root.glob("state/journal-*.sqlite")
    for file in watcher.root.glob("state/journal-*"):
        file.unlink()
    with contextlib.closing(sqlite3.connect(path)) as journal:
        journal.executescript((product.ROOT / "tests/samples/journal-1.sql").read_text())
        # As if it were written just now, so that none of it has expired.
        for table, column in [("files", "ended"), ("orders", "closed"), ("hooks", "added")]:
            journal.execute(f"UPDATE {table} SET {column} = ?", [time.time_ns() // 1000])
        journal.commit()
        journal.execute("PRAGMA journal_mode = WAL")
    watcher.configure(top={"reports": "reports"}, orders="0s", on_done=["tee", "-a", "heard"])
    watcher.drop("DCIM/a.jpg", PHOTO)
    assert watcher.once() == 0
    assert names_in(watcher.outbox) == ["DCIM (2)/a.jpg"]
    assert (watcher.status()["done"], watcher.status()["failed"]) == (2, 1)
    assert (watcher.root / "heard").read_text().startswith('{"order":"DCIM"}\n')
    page = (watcher.root / "reports/index.html").read_text()
    assert all(text in page for text in ("cmyk-untagged.jpg", "CMYK", "notes.jpg", "not-an-image"))
