"""A Markdown file as nested sections. Its grammar crashes on deep quotes, and is not needed."""

import re
from collections.abc import Iterator, Sequence

from ...base.shorten import shorten
from ...extract.definitions.text import MAX_VALUE, summary
from ...extract.model import Chunk

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={2,}|-{2,})[ \t]*$")
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)")
_NOT_PROSE = re.compile(r"\s*(?:[#<>|`~=]|[-*+] |---|\[?!\[|\[[^\]]*\]:|$)| {4}")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_DECORATION = re.compile(r"`|\*\*|<[^<>]*>|\{#[^{}]*\}$| #+$")
_LOOK_AHEAD = 12


def sections(text: str) -> list[Chunk]:
    lines = text.split("\n")
    chunks: list[Chunk] = []
    around: list[tuple[int, int]] = []  # level and index

    def close(level: int, last: int) -> None:
        while around and around[-1][0] >= level:
            while not lines[last - 1].strip():
                last -= 1
            index = around.pop()[1]
            chunks[index] = chunks[index]._replace(last=last)

    for line, level, title, below in _headings(lines):
        close(level, line - 1)
        name = shorten(_plain(title), MAX_VALUE)
        parent = around[-1][1] if around else -1
        around.append((level, len(chunks)))
        signature, doc = f"{'#' * level} {name}", _opening(lines[below : below + _LOOK_AHEAD])
        chunks.append(
            Chunk(line, line, line, "section", name, name, parent, signature=signature, doc=doc)
        )
    close(0, len(lines))
    return chunks


def _headings(lines: Sequence[str]) -> Iterator[tuple[int, int, str, int]]:
    """Each heading's first line, level, title and last line, outside code and front matter."""
    rules = (at for at, line in enumerate(lines, 1) if at > 1 and line.rstrip() == "---")
    start = next(rules, 0) if lines[0].rstrip() == "---" else 0
    fence = ""
    for at in range(start, len(lines)):
        text = lines[at]
        if fence:
            if text.lstrip().startswith(fence) and not text.strip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(text):
            fence = opening[1]
        elif heading := _HEADING.match(text):
            yield at + 1, len(heading[1]), heading[2], at + 1
        elif at > start and _UNDERLINE.match(text) and not _NOT_PROSE.match(lines[at - 1]):
            yield at, 1 if "=" in text else 2, lines[at - 1], at + 1


def _opening(lines: Sequence[str]) -> str:
    """The first sentence below a heading."""
    prose: list[str] = []
    for line in lines:
        if _HEADING.match(line) or _FENCE.match(line) or (prose and _NOT_PROSE.match(line)):
            return "" if _UNDERLINE.match(line) else summary(_plain(" ".join(prose)))
        if not _NOT_PROSE.match(line):
            prose.append(line)
    return summary(_plain(" ".join(prose)))


def _plain(text: str) -> str:
    text = text[:1000].strip()
    return " ".join(_DECORATION.sub("", _LINK.sub(r"\1", text)).split()) or text
