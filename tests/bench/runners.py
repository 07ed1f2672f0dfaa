"""Each way of converting a batch, timed. All read `inbox` and write into `out` beside it."""
import concurrent.futures
import dataclasses
import os
import pathlib
import queue
import shutil
import subprocess
import time
from typing import Callable

from support.product import BINARY, BUILD

HOME = BUILD / "bench"
VIPS = HOME / "vips/bin/vips"
CORES = len(os.sched_getaffinity(0))
VIPS_JPEG = "[Q=92,subsample-mode=on]"


@dataclasses.dataclass(order=True)
class Timing:
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process


Runner = Callable[[pathlib.Path], Timing]


def lay_out(files: list[pathlib.Path]) -> pathlib.Path:
    """A fresh inbox that holds the files, numbered, and already on the disk."""
    inbox = HOME / "run/inbox"
    shutil.rmtree(inbox.parent, ignore_errors=True)
    inbox.mkdir(parents=True)
    inbox.with_name("out").mkdir()
    for number, path in enumerate(files):
        shutil.copyfile(path, inbox / f"{number:04}{path.suffix.lower()}")
    os.sync()
    return inbox


def timed(folder: pathlib.Path, *command: object, stdin: str = "") -> Timing:
    """Under GNU time, since a child of this large process would inherit its peak memory."""
    began = time.perf_counter()
    subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", "usage", *map(str, command)],
                   cwd=folder, input=stdin, text=True, capture_output=True, check=True)
    wall = time.perf_counter() - began
    user, system, kilobytes = map(float, (folder / "usage").read_text().split())
    return Timing(wall, user + system, kilobytes / 1024)


def convert(*options: object) -> Runner:
    return lambda inbox: timed(inbox.parent, BINARY, "convert", "inbox", "-o", "out", *options)


def write_config(inbox: pathlib.Path, outputs: str = "") -> pathlib.Path:
    """With no `quiet`, in which a TIFF or PDF would wait for a scanner to add pages."""
    config = inbox.with_name("plainjpg.yaml")
    config.write_text("state: state\nfolders:\n  - {inbox: inbox, outbox: out, "
                      f"quarantine: refused, quiet: 0s, {outputs}}}\n")
    return config


def watch(outputs: str = "") -> Runner:
    return lambda inbox: timed(inbox.parent, BINARY, "watch", "--once", "-c",
                               write_config(inbox, outputs))


def xargs(script: str) -> Runner:
    """One command for each file, as many at once as there are cores. The file's name is $0."""
    return lambda inbox: timed(inbox.parent, "xargs", "-n1", f"-P{CORES}", "sh", "-ec", script,
                               stdin="\n".join(sorted(os.listdir(inbox))))


DEBIAN_VIPS = xargs(
    f'export VIPS_CONCURRENCY=1; /usr/bin/vips icc_transform inbox/$0 "out/$0.jpg{VIPS_JPEG}" srgb '
    f'--embedded; /usr/bin/vips thumbnail out/$0.jpg "out/$0-thumbnail.jpg{VIPS_JPEG}" 320')
IMAGEMAGICK = xargs(
    "MAGICK_THREAD_LIMIT=1 convert inbox/$0 -auto-orient "
    "-profile /usr/share/color/icc/ghostscript/srgb.icc -quality 92 -sampling-factor 4:2:0 "
    "-write out/$0.jpg -thumbnail 320x320 out/$0-thumbnail.jpg")
GHOSTSCRIPT = xargs("gs -q -sDEVICE=jpeg -dJPEGQ=92 -r300 -dTextAlphaBits=4 -dGraphicsAlphaBits=4 "
                    "-o out/$0-%d.jpg inbox/$0")


class Peer:
    """One warm libvips process."""

    def __init__(self) -> None:
        self.process = subprocess.Popen([HOME / "peer"], text=True, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.cpu = 0.0

    def do(self, task: str, source: pathlib.Path, output: pathlib.Path) -> float:
        """The CPU seconds that it took."""
        assert self.process.stdin and self.process.stdout
        print(task, source, output, sep="\t", file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline().split()
        if answer[:1] != ["ok"]:
            raise subprocess.CalledProcessError(1, f"peer {task} {source}")
        before, self.cpu = self.cpu, float(answer[1])
        return self.cpu - before

    def close(self) -> float:
        """Its peak memory, in megabytes."""
        status = pathlib.Path(f"/proc/{self.process.pid}/status").read_text()
        self.process.communicate()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


def libvips(task: str) -> Runner:
    """One peer for each core. Their start-up, and a first file, are not counted."""
    def run(inbox: pathlib.Path) -> Timing:
        files = sorted(inbox.iterdir())
        peers = [Peer() for _ in range(CORES)]
        idle: queue.Queue[Peer] = queue.Queue()
        for peer in peers:
            idle.put(peer)

        def do(source: pathlib.Path, output: pathlib.Path) -> float:
            peer = idle.get()
            try:
                return peer.do(task, source, output)
            finally:
                idle.put(peer)

        with concurrent.futures.ThreadPoolExecutor(CORES) as pool:
            spare_outputs = (inbox.with_name(f"warm{n}") for n in range(CORES))
            list(pool.map(do, files[:1] * CORES, spare_outputs))
            began = time.perf_counter()
            cpu = sum(pool.map(do, files, (inbox.with_name("out") / path.stem for path in files)))
            wall = time.perf_counter() - began
        return Timing(wall, cpu, max(peer.close() for peer in peers))
    return run
