"""How close each program's JPEG is to the same picture through lcms2 with no compression."""
import dataclasses
import pathlib
import statistics

from PIL import Image, ImageOps

from bench import runners
from support import pictures


@dataclasses.dataclass
class Fidelity:
    ours: float  # mean PSNR in dB
    peers: float
    kept: int  # how many sources kept their compressed data


def keeps_data(source: pathlib.Path, output: pathlib.Path) -> bool:
    return pictures.split(output.read_bytes())[1][:-2] in source.read_bytes()


def measure(sources: list[pathlib.Path], ours: runners.Runner, peer: runners.Runner) -> Fidelity:
    inbox = runners.lay_out(sources)
    ours(inbox)
    peer(inbox)
    out, lossless = inbox.with_name("out"), inbox.with_name("lossless.ppm")
    maker = runners.Peer()
    scores, kept = [], 0
    for source in sorted(inbox.iterdir()):
        maker.do("lossless", source, lossless)
        paths = out / f"{source.stem}.jpg", out / f"{source.stem}-0.jpg"
        outputs = [Image.open(path) for path in paths]
        reference = ImageOps.fit(Image.open(lossless), outputs[0].size, Image.LANCZOS)
        scores.append([pictures.psnr(output, reference) for output in outputs])
        kept += keeps_data(source, paths[0])
    maker.close()
    return Fidelity(statistics.mean(score[0] for score in scores),
                    statistics.mean(score[1] for score in scores), kept)
