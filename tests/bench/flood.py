"""Drops thousands of small files at once, and measures the watcher while it works them off."""
import argparse
import os
import pathlib
import tempfile
import time

from support import product
from support.watching import Watcher, eventually, names_in, picture

OUTPUTS = [{"name": "{dir}/{stem}.jpg"}, {"name": "thumbs/{dir}/{stem}.jpg", "max": 320}]
IDLE_SECONDS = 10


def cpu_ms(pid):
    threads = pathlib.Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


def peak_mb(pid):
    status = pathlib.Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def latency_ms(watcher, number, photo):
    """From a photo's close in the other inbox, to its JPEG."""
    (watcher.root / f"in2/{number}.jpg").write_bytes(photo)
    began = time.monotonic()
    eventually((watcher.root / f"out2/{number}.jpg").exists)
    return (time.monotonic() - began) * 1000


def flood(root, count):
    other = {"inbox": "in2", "outbox": "out2", "quarantine": "bad2"}
    # With no linger, the short run moves its sources meanwhile, as the long one does.
    watcher = Watcher(root, top={"reports": "reports", "workers": "auto"}, others=[other],
                      outputs=OUTPUTS, quiet="15s", linger="0s", give_up="10m", orders="2m")
    small, photo = picture(), picture(size=(4000, 3000), quality=50)
    (root / "waiting").mkdir()
    for number in range(count):
        (root / f"waiting/{number}.jpg").write_bytes(small)
    os.sync()
    with watcher, open(root / "stdout", "rb") as lines:
        pid, ended, latencies, descriptors = watcher.process.pid, 0, [], []
        began = time.monotonic()
        for number in range(count):
            os.rename(root / f"waiting/{number}.jpg", watcher.inbox / f"{number}.jpg")
        while ended < count + len(latencies):
            time.sleep(0.1)
            ended += lines.read().count(b"\n")
            descriptors.append(len(os.listdir(f"/proc/{pid}/fd")))
            if len(latencies) < 3 and ended >= count * len(latencies) / 3:
                latencies.append(latency_ms(watcher, len(latencies), photo))
        seconds = time.monotonic() - began
        while any(os.scandir(watcher.inbox)) or any(os.scandir(root / "in2")):
            time.sleep(1)
        assert len(names_in(watcher.outbox)) == 2 * count
        assert len(names_in(watcher.originals)) == count + len(latencies)
        time.sleep(2)
        before = cpu_ms(pid)
        time.sleep(IDLE_SECONDS)
        half = len(descriptors) // 2
        return (f"| {count:,} | {count / seconds:.0f} | {peak_mb(pid):.0f} MB "
                f"| {max(descriptors[:half])}, {max(descriptors[half:])} "
                f"| {max(latencies):.0f} ms | {cpu_ms(pid) - before:.1f} ms |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[5000, 50000])
    print("| files | a second | watcher's peak memory | most descriptors, in each half "
          f"| a photo in another folder, at worst | CPU in {IDLE_SECONDS} idle seconds |")
    print("|---|---|---|---|---|---|")
    for count in parser.parse_args().counts:
        with tempfile.TemporaryDirectory(dir=product.BUILD) as root:
            print(flood(pathlib.Path(root), count), flush=True)


if __name__ == "__main__":
    main()
