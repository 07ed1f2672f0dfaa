"""Orders, standing folders, zips, and word of each ending."""
import io
import json
import os
import time
import zipfile

import pytest

from support.watching import hidden_in, names_in, picture

PHOTO = picture()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def counts(watcher):
    return [(order["order"], order["converted"], order["quarantined"]) for order in watcher.orders]


def test_two_customers_dcim_never_mix(hot):
    watcher = hot(top={"reports": "reports"}).start()
    for name, data in [("100/a.jpg", PHOTO), ("n.jpg", b"no picture"), ("100/Thumbs.db", b"x")]:
        watcher.drop(f"DCIM/{name}", data)
    watcher.until(lambda: watcher.orders)
    assert os.listdir(watcher.inbox) == []
    assert "a.jpg" in open(watcher.orders[0]["sheet"]).read()
    watcher.outbox.rename(watcher.root / "collected")
    watcher.drop("dcim/100/a.jpg", PHOTO)
    watcher.until(lambda: len(watcher.orders) == 2)
    assert counts(watcher) == [("DCIM", 1, 1), ("dcim (2)", 1, 0)]
    assert names_in(watcher.outbox) == ["dcim (2)/100/a.jpg"]
    assert names_in(watcher.originals) == ["DCIM/100/a.jpg", "dcim (2)/100/a.jpg"]


def test_order_stays_open_while_files_keep_coming_and_through_a_restart(hot):
    watcher = hot(orders="3s", linger="0s").start()
    for number in range(4):
        watcher.drop(f"o/{number}.jpg", PHOTO)
        watcher.until_done(number + 1)
        if number == 1:
            watcher.kill()
            watcher.start()
        time.sleep(1)
    watcher.until(lambda: watcher.orders)
    assert counts(watcher) == [("o", 4, 0)]


def test_order_waits_for_a_file_that_is_incomplete(hot):
    watcher = hot(give_up="1h", orders="300ms", linger="0s").start()
    watcher.drop("o/late.jpg", b"")
    watcher.drop("o/a.jpg", PHOTO)
    watcher.until(lambda: names_in(watcher.originals))
    time.sleep(1)
    assert watcher.orders == []
    watcher.drop("o/late.jpg", PHOTO)
    watcher.until(lambda: watcher.orders)
    assert counts(watcher) == [("o", 2, 0)]


def test_standing_folders_stay_and_are_only_mirrored(hot):
    watcher = hot(orders="500ms", linger="0s")
    (watcher.inbox / "early/inner").mkdir(parents=True)
    watcher.start()
    (watcher.inbox / "late").mkdir()
    time.sleep(1.5)
    for count, name in enumerate(["early/inner/a.jpg", "late/a.jpg", "late/b.jpg"], 1):
        watcher.drop(name, PHOTO)
        watcher.until_done(count)
        time.sleep(0.7)
    watcher.stop()
    watcher.drop("late/c.jpg", PHOTO)
    time.sleep(0.7)
    assert watcher.once() == 0
    assert watcher.orders == []
    assert names_in(watcher.outbox) == ["early/inner/a.jpg", "late/a.jpg", "late/b.jpg",
                                        "late/c.jpg"]
    assert (watcher.inbox / "early/inner").is_dir() and (watcher.inbox / "late").is_dir()


def test_folder_that_cannot_be_removed_does_not_become_standing(hot):
    watcher = hot(orders="200ms")
    watcher.drop("o/.hidden", b"the customer's")
    watcher.drop("o/a.jpg", PHOTO)
    for _ in range(2):
        assert watcher.once() == 0
    watcher.drop("o/a.jpg", PHOTO)
    assert watcher.once() == 0
    assert counts(watcher) == [("o", 1, 0), ("o (2)", 1, 0)]
    assert (watcher.inbox / "o/.hidden").exists()


def test_runs_of_once_keep_customers_apart(hot):
    watcher = hot(orders="1h")
    for name in ("a", "b"):
        watcher.drop(f"DCIM/{name}.jpg", PHOTO)
        assert watcher.once() == 0
    assert watcher.orders == []
    watcher.configure(orders="500ms")
    time.sleep(0.7)
    watcher.drop("DCIM/c.jpg", PHOTO)
    assert watcher.once() == 0
    assert counts(watcher) == [("DCIM", 2, 0), ("DCIM (2)", 1, 0)]


def test_orders_off_only_mirrors(hot):
    watcher = hot(orders="off")
    for _ in range(2):
        watcher.drop("o/a.jpg", PHOTO)
        watcher.drop("z.zip", zipped({"a.jpg": PHOTO}))
        assert watcher.once() == 0
    assert watcher.orders == [] and (watcher.inbox / "o").is_dir()
    assert names_in(watcher.outbox) == ["o/a (2).jpg", "o/a.jpg", "z/a (2).jpg", "z/a.jpg"]


@pytest.mark.threads
def test_inboxes_that_share_an_outbox_share_no_order(hot):
    other = {"inbox": "in2", "outbox": "outbox", "quarantine": "quarantine",
             "outputs": [{"name": "{dir}/{stem}.jpg"}]}
    watcher = hot(others=[other])
    (watcher.root / "in2").mkdir()
    (watcher.root / "in2/z.zip").write_bytes(zipped({"b.jpg": PHOTO}))
    watcher.drop("z.zip", zipped({"a.jpg": PHOTO}))
    assert watcher.once() == 0
    assert sorted(os.listdir(watcher.outbox)) == ["z", "z (2)"]


def test_zip_is_an_order_whose_refused_members_get_reasons(hot):
    watcher = hot(rules=[{"match": "*/small/*", "outputs": [{"name": "{dir}/s-{stem}.jpg"}]}])
    data = zipped({"a.jpg": PHOTO, "a.AAE": b"edits", "small/b.jpg": PHOTO, "../../up.jpg": PHOTO,
                   "cut.jpg": PHOTO[:-500], "in.zip": zipped({"c.jpg": PHOTO}),
                   "__MACOSX/._a.jpg": b"x"})
    watcher.start().drop("Tanaka.zip", data)
    watcher.until(lambda: watcher.orders)
    assert counts(watcher) == [("Tanaka", 3, 2)] and "order" in watcher.all_lines[-1]
    assert names_in(watcher.outbox) == ["Tanaka/a.jpg", "Tanaka/small/s-b.jpg", "Tanaka/up.jpg"]
    assert names_in(watcher.quarantine) == [
        f"Tanaka/{name}{end}" for name in ("cut.jpg", "in.zip") for end in ("", ".reason.txt")]
    assert (watcher.quarantine / "Tanaka/cut.jpg").read_bytes() == PHOTO[:-500]
    assert (watcher.originals / "Tanaka.zip").read_bytes() == data
    assert list(watcher.root.glob("state/*/zip-*")) == hidden_in(watcher.root) == []
    watcher.drop("Tanaka.zip", zipped({"a.jpg": PHOTO}))
    watcher.until(lambda: len(watcher.orders) == 2)
    assert counts(watcher)[1] == ("Tanaka (2)", 1, 0)


def test_zip_in_a_folder_is_part_of_its_order(hot):
    watcher = hot().start()
    watcher.drop("o/more.zip", zipped({"a.jpg": PHOTO, "b.jpg": PHOTO}))
    watcher.drop("o/cut.zip", zipped({"a.jpg": PHOTO})[:-100])
    watcher.until(lambda: watcher.orders)
    assert counts(watcher) == [("o", 2, 1)]
    assert names_in(watcher.outbox) == ["o/more/a.jpg", "o/more/b.jpg"]
    assert names_in(watcher.quarantine) == ["o/cut.zip", "o/cut.zip.reason.txt"]


def heard(watcher):
    path = watcher.root / "heard"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


@pytest.mark.threads
def test_on_done_gets_each_line_in_order_with_no_shell(hot):
    watcher = hot(on_done=["tee", "-a", "heard", "$(touch pwned);"], orders="0s")
    watcher.drop("o/a.jpg", PHOTO)
    watcher.drop("o/`touch pwned`.jpg", b"no picture")
    assert watcher.once() == 1
    assert heard(watcher) == watcher.all_lines and len(watcher.all_lines) == 3
    assert not (watcher.root / "pwned").exists()


@pytest.mark.parametrize("command, said", [(["sleep", "600"], "limits.time"), (["false"], "failed"),
                                           (["no-such-program"], "cannot run")])
def test_bad_on_done_holds_up_nothing(hot, command, said):
    watcher = hot(top={"limits": {"time": "2s"}}, on_done=command).start()
    for number in range(20):
        watcher.drop(f"{number}.jpg", PHOTO)
    watcher.until_done(20, patience=20)
    watcher.until_logged(said)


def test_lines_not_yet_given_outlast_a_stop(hot):
    watcher = hot(on_done=["sleep", "600"]).start()
    for name in "abc":
        watcher.drop(f"{name}.jpg", PHOTO)
    watcher.until_done(3)
    watcher.stop()
    watcher.configure(on_done=["tee", "-a", "heard"])
    assert watcher.once() == 0
    assert heard(watcher) == watcher.lines


def test_closing_removes_litter_and_nothing_else(hot):
    watcher = hot(orders="0s")
    for name in ("a.jpg", ".thumbnails/1.jpg", "__MACOSX/x/._a.jpg", "1月5日~/b.jpg"):
        watcher.drop(f"tidy/{name}", PHOTO)
    theirs = ["o/._trip/a.jpg", "o/__MACOSX/real.jpg"]
    for name in ("o/a.jpg", *theirs):
        watcher.drop(name, PHOTO)
    assert watcher.once() == 0
    assert sorted(counts(watcher)) == [("o", 1, 0), ("tidy", 2, 0)]
    assert os.listdir(watcher.inbox) == ["o"] and "order o stays" in watcher.log
    assert all((watcher.inbox / name).exists() for name in theirs)


@pytest.mark.parametrize("moved", ["inbox", "inbox/scanner"])
def test_standing_folder_outlasts_being_moved(hot, moved):
    watcher = hot(orders="200ms", linger="0s")
    (watcher.inbox / "scanner").mkdir(parents=True)
    watcher.start()
    (watcher.root / moved).rename(watcher.root / "aside")
    time.sleep(0.5)
    folder = "aside/scanner" if moved == "inbox" else "aside"
    (watcher.root / folder / "a.jpg").write_bytes(PHOTO)
    (watcher.root / "aside").rename(watcher.root / moved.replace("scanner", "renamed"))
    watcher.until_done(1)
    time.sleep(0.6)
    assert watcher.orders == [] and len(os.listdir(watcher.inbox)) == 1


def test_picture_moved_to_the_right_customer_is_made_for_them(hot):
    watcher = hot(linger="3s").start()
    for name in ("Sato/s.jpg", "Sato/t2.jpg", "Tanaka/t1.jpg"):
        watcher.drop(name, PHOTO)
    watcher.until(lambda: len(watcher.lines) == 3)
    (watcher.inbox / "Sato/t2.jpg").rename(watcher.inbox / "Tanaka/t2.jpg")
    watcher.until(lambda: len(watcher.orders) == 2)
    assert ("Tanaka", 2, 0) in counts(watcher)
    assert names_in(watcher.originals) == ["Sato/s.jpg", "Tanaka/t1.jpg", "Tanaka/t2.jpg"]


def test_half_done_zip_that_is_now_past_a_limit(hot):
    watcher = hot().start()
    watcher.drop("z.zip", zipped({f"{number}.jpg": PHOTO for number in range(1000)}))
    watcher.until(lambda: watcher.lines)
    watcher.stop()
    watcher.configure(top={"limits": {"pages": 100}})
    assert watcher.once() == 1
    assert names_in(watcher.quarantine) == ["z.zip", "z.zip.reason.txt"]
