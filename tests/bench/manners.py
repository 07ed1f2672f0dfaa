"""What throughput does not show: the wait for one file, scaling, and the cost to other programs."""
import os
import pathlib
import statistics
import subprocess
import sys
import time
from typing import Iterator

from bench import runners
from bench.workload import HEIC, ICON, Workload
from support.product import BINARY

BYSTANDER = """import time
began, used = time.perf_counter(), time.process_time()
while time.perf_counter() < began + 2: pass
print((time.process_time() - used) / 2)"""


def watched_wait(files: list[pathlib.Path]) -> float:
    """The mean seconds from closing a file in a watched inbox to its JPEG being in the outbox."""
    inbox = runners.lay_out([])
    waits = []
    with subprocess.Popen([BINARY, "watch", "-c", runners.write_config(inbox)], text=True,
                          stderr=subprocess.PIPE) as watcher:
        next(line for line in watcher.stderr or [] if "watching" in line)
        for number, path in enumerate(files[:1] + files):
            (inbox / f"{number}.heic").write_bytes(path.read_bytes())
            closed = time.perf_counter()
            output = inbox.with_name("out") / f"{number}.jpg"
            while not output.exists() and watcher.poll() is None:
                time.sleep(0.002)
            waits.append(time.perf_counter() - closed)
            time.sleep(0.2)
        watcher.terminate()
    return statistics.mean(waits[1:])


def command_time(rounds: int, *command: object) -> float:
    return min(runners.timed(runners.lay_out([]).parent, *command).wall for _ in range(rounds))


def bystander_share(files: list[pathlib.Path]) -> float:
    """The share of a core that a busy program at normal priority gets while all cores convert."""
    inbox = runners.lay_out(files)
    with subprocess.Popen([BINARY, "convert", inbox, "-o", inbox.with_name("out")],
                          stderr=subprocess.DEVNULL) as load:
        time.sleep(0.3)
        share = float(subprocess.check_output([sys.executable, "-c", BYSTANDER]))
        assert load.poll() is None, "the load ended too soon"
        load.terminate()
    return share


def table(workload: Workload, rounds: int) -> Iterator[str]:
    yield "| measure | plainjpg | against | ratio |\n|---|--:|--:|--:|"
    photos, icon = workload.sources(HEIC), workload.sources(ICON)[0]
    saving = f"out/a.jpg{runners.VIPS_JPEG}"
    ours = min(watched_wait(photos) for _ in range(rounds))
    theirs = statistics.mean(
        command_time(rounds, runners.VIPS, "icc_transform", photo, saving, "srgb", "--embedded")
        for photo in photos)
    yield (f"| one HEIC, from its close to the outbox | {ours * 1000:.0f} ms "
           f"| `vips` {theirs * 1000:.0f} ms | {theirs / ours:.1f}x |")

    ours = command_time(5 * rounds, BINARY, "convert", icon, "-o", "out")
    for name, vips in (("`vips`", runners.VIPS), ("Debian's `vips`", "/usr/bin/vips")):
        theirs = command_time(5 * rounds, vips, "copy", icon, saving)
        yield (f"| `convert` on one icon | {ours * 1000:.0f} ms | {name} {theirs * 1000:.0f} ms "
               f"| {theirs / ours:.1f}x |")

    mix = workload.mix(40)
    two, one = (min(runners.convert("-j", workers)(runners.lay_out(mix)).wall
                    for _ in range(rounds)) for workers in (2, 1))
    yield (f"| 40 files of the mix on two workers | {two:.2f} s | one worker {one:.2f} s "
           f"| {one / two:.2f}x |")

    share = bystander_share(workload.batch(HEIC, 20 * len(os.sched_getaffinity(0))))
    yield f"| a busy program's share of its core, under full load | {share:.0%} | | |"
