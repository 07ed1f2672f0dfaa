"""Takes the manual's pages apart."""
import dataclasses
import pathlib
import re
import textwrap

from support.product import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
INDENTED = re.compile(r"(?<=\n\n)(?: {4}.*\n)+")


@dataclasses.dataclass
class Block:
    page: pathlib.Path
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}: {self.text.splitlines()[0][:50]}"


def prose(page):
    return FENCED.sub("", page.read_text())


def blocks(*languages):
    """A block that is only indented counts as shell."""
    found = []
    for page in PAGES:
        pairs = FENCED.findall(page.read_text()) + [("sh", text)
                                                    for text in INDENTED.findall(prose(page))]
        found += [Block(page, language, textwrap.dedent(text)) for language, text in pairs]
    return [block for block in found if not languages or block.language in languages]


def spans(page):
    """What stands between backticks."""
    return [" ".join(span.replace("\\|", "|").split())
            for span in re.findall(r"`([^`]+)`", prose(page))]


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


def table_rows(name):
    """The cells of each row of a page in docs/ that begins with a backtick."""
    return [[cell.strip() for cell in line.split("|")[1:-1]]
            for line in (ROOT / "docs" / name).read_text().splitlines() if line.startswith("| `")]
