"""Code inside another file, such as a component's script or a template's expressions.

The host's folder cuts the file into programs: spans of the file, with glue between them that makes
them parse. Each span is put on the line that it came from, so what is extracted from a program
holds for the file as it is. Only the byte offsets of its regions have to be mapped back.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..languages import SPECS, Spec, family_of
from .lines import in_source_order
from .model import Chunk, Extraction
from .references.model import Binding, Ref
from .regions import UNREAD, kinds_by_offset, pack_regions

_RUN = re.compile(rb"(.)\1*+", re.DOTALL)


class Span(NamedTuple):
    """Bytes of the host. An empty span only moves the glue that follows to its line."""

    start: int
    end: int


Piece = Span | bytes  # glue has no line break


@dataclass
class Program:
    dialect: str
    defines: bool = True  # false for a template, whose glue would show up as definitions
    pieces: list[Piece] = field(default_factory=list)

    def add(self, *pieces: Piece) -> None:
        self.pieces += pieces


class Embedded(NamedTuple):
    """What a host's `embed` gives."""

    programs: Sequence[Program]
    kind: str = ""  # of a definition that spans the file and is named by its title
    bindings: Sequence[Binding] = ()  # those that the host's own syntax makes
    revise: Callable[[Ref], Ref] | None = None  # for names that the host spells in its own way
    shown: bytes | None = None  # what the spans refer to, if that is not the source


Extractor = Callable[[bytes, Spec, bool], Extraction]  # a program's source, spec and `defines`


def trimmed(source: bytes, start: int, end: int) -> Span:
    """A span without the white space around it."""
    text = source[start:end]
    start += len(text) - len(text.lstrip())
    return Span(start, start + len(text.strip()))


def extract_embedded(
    source: bytes, embedded: Embedded, host: Spec, title: str, extract: Extractor
) -> Extraction:
    """The programs' extractions as one. Lines that no definition covers have no chunk yet."""
    breaks = [match.start() for match in re.finditer(b"\n", source)]
    whole = trimmed(source, 0, len(source))
    chunks: list[Chunk] = []
    if embedded.kind and whole.start < whole.end:
        first, last = (bisect_left(breaks, at) + 1 for at in whole)
        signature = f"{embedded.kind} {title}"
        chunks.append(Chunk(first, last, first, embedded.kind, title, title, signature=signature))
    outermost = len(chunks) - 1
    refs: set[Ref] = set()
    bindings = set(embedded.bindings)
    imports: list[str] = []
    kinds, problem = bytearray([UNREAD]) * len(source), ""
    for program in embedded.programs:
        if not any(isinstance(piece, Span) for piece in program.pieces):
            continue
        spec, (text, places) = SPECS[program.dialect], _assembled(source, breaks, program)
        found = extract(text, spec, program.defines)
        chunks += list(_under(found.chunks, outermost, len(chunks)))
        imports += found.imports
        problem = problem or found.problem
        # The resolver reads a file by the rules of one family.
        if family_of(spec.language) == family_of(host.language):
            refs.update(map(embedded.revise, found.refs) if embedded.revise else found.refs)
            bindings.update(found.bindings)
            own = kinds_by_offset(found.regions, len(text))
            for at, (start, end) in places:
                kinds[start:end] = own[at : at + end - start]
    runs = ((*run.span(), run[1][0]) for run in _RUN.finditer(kinds))
    regions = pack_regions(run for run in runs if run[2] != UNREAD)
    rows = in_source_order(chunks), sorted(refs), sorted(bindings)
    return Extraction(host.language, *rows, tuple(dict.fromkeys(imports)), (), problem, regions)


def _assembled(
    source: bytes, breaks: Sequence[int], program: Program
) -> tuple[bytes, list[tuple[int, Span]]]:
    """The program's text, and the offset in it of each span."""
    text, places, row = bytearray(), [], 0
    size = len(source.rstrip())  # glue after an unclosed span must not land past the last line
    for piece in program.pieces:
        if not isinstance(piece, Span):
            text += piece
            continue
        piece = Span(min(piece.start, size), min(piece.end, size))
        first, last = (bisect_left(breaks, at) for at in piece)
        text += b"\n" * (first - row)
        places.append((len(text), piece))
        code = source[piece.start : piece.end]
        # A span that comes late gives up line breaks, so that those after it keep their lines.
        text += code.replace(b"\n", b" ", max(0, row - first))
        row = max(row, last)
    return bytes(text), places


def _under(chunks: Sequence[Chunk], outermost: int, shift: int) -> Iterator[Chunk]:
    for chunk in chunks:
        yield chunk._replace(parent=chunk.parent + shift if chunk.parent >= 0 else outermost)
