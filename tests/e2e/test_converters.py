"""A converter that dies or hangs costs only its own file."""
import os
import signal
import subprocess

import pytest

from support.servers import needs_mounts
from support.watching import eventually, names_in, picture

ENDLESS = b"%!PS-Adobe-3.0\n{} loop\nshowpage\n%%EOF\n"


def descendants(pid):
    table = subprocess.run(["ps", "-e", "-o", "pid=,ppid=,comm="], capture_output=True, text=True)
    rows = [line.split(None, 2) for line in table.stdout.splitlines()]

    def below(parent):
        for child, of, name in rows:
            if int(of) == parent:
                yield int(child), parent, name
                yield from below(int(child))
    return list(below(pid))


def busy_converter(watcher):
    """The warm process, its child for this file, and that child's Ghostscript."""
    watcher.drop("endless.eps", ENDLESS)
    family = watcher.until(lambda: (found := descendants(watcher.process.pid))
                           and "gs" in [name for _, _, name in found] and found)
    parents = {pid: parent for pid, parent, _ in family}
    [ghostscript] = [pid for pid, _, name in family if name == "gs"]
    return {"warm": parents[parents[ghostscript]], "child": parents[ghostscript], "gs": ghostscript}


def is_gone(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


def expect_only_loss(watcher, reason, family):
    for number in range(4):
        watcher.drop(f"{number}.jpg", picture())
    watcher.until_done(5)
    assert [line["reason"] for line in watcher.lines if line["reason"]] == [reason]
    assert len(names_in(watcher.outbox)) == 4
    assert (watcher.quarantine / "endless.eps").read_bytes() == ENDLESS
    watcher.until(lambda: is_gone(family["gs"]))


@pytest.mark.parametrize("victim", ["warm", "child", "gs"])
def test_killed(hot, victim):
    watcher = hot(top={"workers": 1}).start()
    family = busy_converter(watcher)
    os.kill(family[victim], signal.SIGKILL)
    expect_only_loss(watcher, "crashed", family)


def expect_another_try(watcher, family):
    watcher.until(lambda: any(name == "gs" and pid != family["gs"]
                              for pid, _, name in descendants(watcher.process.pid)))
    assert names_in(watcher.inbox) == ["endless.eps"] and watcher.lines == []


@pytest.mark.parametrize("victim", ["child", "gs"])
def test_being_asked_to_stop_is_not_the_files_fault(hot, victim):
    watcher = hot(top={"workers": 1}).start()
    family = busy_converter(watcher)
    os.kill(family[victim], signal.SIGTERM)
    expect_another_try(watcher, family)


@needs_mounts
@pytest.mark.parametrize("victim", ["child", "gs"])
def test_killed_for_lack_of_memory_it_is_tried_again(hot, tmp_path, victim):
    counters = tmp_path / "vmstat"
    counters.write_text("\noom_kill 0\n")
    watcher = hot(top={"workers": 1}, wrapper=[
        "unshare", "-m", "sh", "-c", 'mount --bind vmstat /proc/vmstat && exec "$@"', "sh"]).start()
    family = busy_converter(watcher)
    counters.write_text("\noom_kill 1\n")
    os.kill(family[victim], signal.SIGKILL)
    expect_another_try(watcher, family)


@pytest.mark.parametrize("is_stopped", [False, True], ids=["spinning", "asleep"])
def test_hung(hot, is_stopped):
    watcher = hot(top={"workers": 1, "limits": {"time": "2s"}}).start()
    family = busy_converter(watcher)
    if is_stopped:
        os.kill(family["gs"], signal.SIGSTOP)
    expect_only_loss(watcher, "timed-out", family)


def test_it_runs_walled_in_and_ends_with_the_watcher(hot):
    watcher = hot().start()
    family = busy_converter(watcher)
    for pid in (family["child"], family["gs"]):
        with open(f"/proc/{pid}/status") as lines:
            status = dict(line.rstrip("\n").split(":\t", 1) for line in lines if ":\t" in line)
        assert status["Seccomp"] == "2" and status["NoNewPrivs"] == "1"
        assert int(status["CapEff"], 16) == 0 and "0" not in status["Uid"].split()
        assert os.getpriority(os.PRIO_PROCESS, pid) >= 10
    watcher.kill()
    for pid in family.values():
        eventually(lambda: is_gone(pid))
    assert names_in(watcher.inbox) == ["endless.eps"]


def test_stop_does_not_wait_for_a_long_job(hot):
    watcher = hot().start()
    busy_converter(watcher)
    watcher.stop()
    assert names_in(watcher.inbox) == ["endless.eps"] and watcher.lines == []
