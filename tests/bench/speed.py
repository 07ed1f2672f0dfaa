"""Times plainjpg beside libvips and others on the same cores, and prints tables in Markdown."""
import argparse
import dataclasses
import pathlib
import subprocess
from typing import Iterator, Optional

from bench import chart, fidelity, manners, runners
from bench.runners import Runner, Timing
from bench.workload import HEIC, KINDS, P3_JPEG, Workload

MIX, PRINT, MANNERS = "the mix", "L print", "manners"
OTHER_PEERS = {MIX: {"ImageMagick 6": runners.IMAGEMAGICK},
               HEIC: {"Debian's `vips`": runners.DEBIAN_VIPS},
               P3_JPEG: {"Debian's `vips`": runners.DEBIAN_VIPS},
               "PDF, 5 pages": {"Ghostscript, with no thumbnails": runners.GHOSTSCRIPT}}


@dataclasses.dataclass
class Race:
    name: str
    files: list[pathlib.Path]
    runners: dict[str, Runner]
    has_reference: bool
    best: dict[str, Timing] = dataclasses.field(default_factory=dict)

    def run(self, rounds: int) -> None:
        """They take turns, so that a slow moment on the machine falls on all alike."""
        for turn in range(rounds):
            others = OTHER_PEERS.get(self.name, {}) if turn == 0 else {}
            for name, runner in {**self.runners, **others}.items():
                timing = self.attempt(name, runner)
                if timing:
                    self.best[name] = min(timing, self.best.get(name, timing))

    def attempt(self, name: str, runner: Runner) -> Optional[Timing]:
        """A peer may fail at a class; plainjpg may not."""
        try:
            return runner(runners.lay_out(self.files))
        except subprocess.CalledProcessError:
            if name in ("watch", "convert"):
                raise
            return None

    def ratio(self, ours: str, theirs: str = "libvips") -> float:
        return self.best[theirs].wall / self.best[ours].wall

    def figures(self, name: str) -> str:
        if name not in self.best:
            return "fails"
        timing, each = self.best[name], 1000 / len(self.files)
        return f"{timing.wall * each:.1f} / {timing.cpu * each:.1f} / {timing.megabytes:.0f}"

    def quality(self) -> str:
        if not self.has_reference or "libvips" not in self.best:
            return ""
        sources = sorted(set(self.files))
        found = fidelity.measure(sources, self.runners["convert"], self.runners["libvips"])
        ours = "data kept" if found.kept == len(sources) else f"{found.ours:.1f}"
        some_kept = f" ({found.kept} kept)" if 0 < found.kept < len(sources) else ""
        return f"{ours} / {found.peers:.1f}{some_kept}"

    def row(self) -> str:
        ratios = (f"{self.ratio(ours):.1f}x" if "libvips" in self.best else ""
                  for ours in ("watch", "convert"))
        return "| " + " | ".join([self.name, str(len(self.files)), *ratios, self.figures("watch"),
                                  self.figures("libvips"), self.quality()]) + " |"

    def other_rows(self) -> Iterator[str]:
        for peer in OTHER_PEERS.get(self.name, {}):
            ratio = f"{self.ratio('convert', peer):.1f}x" if peer in self.best else ""
            yield f"| {self.name} | {peer} | {ratio} | {self.figures(peer)} |"


def race_for(name: str, workload: Workload) -> Race:
    if name == PRINT:
        return Race(name, workload.batch(P3_JPEG, 48), {
            "watch": runners.watch("outputs: [{name: '{stem}.jpg', print: L}]"),
            "convert": runners.convert("--print", "L"), "libvips": runners.libvips("print")}, True)
    usual = {"watch": runners.watch(), "convert": runners.convert("--thumbnail", 320),
             "libvips": runners.libvips("full")}
    if name == MIX:
        return Race(name, workload.mix(60), usual, False)
    return Race(name, workload.batch(name, KINDS[name].batch), usual, KINDS[name].has_reference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=pathlib.Path, help="a folder of real photos")
    parser.add_argument("--rounds", type=int, default=3, help="the best of how many runs counts")
    parser.add_argument("--only", nargs="+", default=[""], metavar="TEXT",
                        help=f"only the rows that hold one of these; the last table is '{MANNERS}'")
    options = parser.parse_args()
    workload = Workload(options.photos, runners.HOME / "files")
    chosen = [name for name in (MIX, *KINDS, PRINT, MANNERS)
              if any(text in name for text in options.only)]
    races = [race_for(name, workload) for name in chosen if name != MANNERS]

    version = subprocess.check_output([runners.VIPS, "--version"], text=True).strip()
    print(f"{runners.CORES} cores, against {version}. "
          "Figures are wall ms a file / CPU ms a file / peak MB.\n\n"
          "| class | files | `watch` | `convert` | plainjpg `watch` | libvips "
          "| PSNR, ours / libvips's |\n"
          "|---|--:|--:|--:|--:|--:|--:|")
    for race in races:
        race.run(options.rounds)
        print(race.row(), flush=True)
    print("\n| class | peer, under `xargs -P` | `convert` | the peer's figures |",
          "|---|---|--:|--:|",
          *(row for race in races for row in race.other_rows()), "", sep="\n")
    if MANNERS in chosen:
        print(*manners.table(workload, options.rounds), sep="\n")
    ratios = {race.name: race.ratio("watch") for race in races if "libvips" in race.best}
    title = f"Speed from inbox to outbox, in multiples of lib{version.replace('-', ' ')}"
    (runners.HOME / "speed.svg").write_text(chart.draw(title, ratios))


if __name__ == "__main__":
    main()
