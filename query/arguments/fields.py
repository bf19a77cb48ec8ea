"""Finds `Class.field`. Fields, properties and enum members have no chunks of their own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..index.snapshot import Snapshot, Symbol
from .symbols import find_symbols
from .syntax import split_member

_PREAMBLE = ("#", "//", "/*", "*", "@", "[")  # comments and annotations
_COMPARED = 12  # characters after a name that tell its declaration from a mention


class DeclaredField(NamedTuple):
    owner: Symbol
    name: str
    first: int
    last: int


def find_fields(
    snapshot: Snapshot, argument: str, notes: list[str], rev: str | None
) -> list[DeclaredField]:
    owner, name = split_member(argument)
    name = name.removeprefix("$")
    if not owner.strip() or not re.fullmatch(r"\w+", name):
        return []
    found = (_field(each, name) for each in find_symbols(snapshot, owner, notes, rev))
    return [field for field in found if field]


def _field(owner: Symbol, name: str) -> DeclaredField | None:
    chunk = owner.chunk
    # After `: ` stands a type, after `= ` or a dot a value.
    declared = re.compile(rf"(?<![\w.<\"'])(?<![:=] ){name}\b(?![.<])")
    in_constructor = re.findall(rf"\bva[lr] ({name}:.*)", chunk.signature)
    texts = (*chunk.fields, *in_constructor)
    wanted = [_opening(text[at.start() :]) for text in texts if (at := declared.search(text))]
    for number in _own_lines(owner) if wanted else ():
        line = owner.file.lines[number - 1]
        if (at := declared.search(line)) and not line.lstrip().startswith(("# ", "#:", "//", "* ")):
            here = _opening(line[at.start() :].rstrip(",; "))
            size = len(name) + _COMPARED
            if any(each.startswith(here[:size]) or here.startswith(each[:size]) for each in wanted):
                return DeclaredField(owner, name, *_extent(owner, number))
    return None


def _opening(text: str) -> str:
    return "".join(text.split()).removesuffix("…")


def _own_lines(owner: Symbol) -> Iterator[int]:
    chunk = owner.chunk
    members = [each for each in owner.file.chunks if each.parent == owner.index and each.signature]
    taken = {line for each in members for line in range(each.first, each.last + 1)} - {chunk.line}
    return (line for line in range(chunk.line, chunk.last + 1) if line not in taken)


def _extent(owner: Symbol, number: int) -> tuple[int, int]:
    """The declaration on a line, with the comments above it and the lines that continue it."""
    chunk, lines = owner.chunk, owner.file.lines
    first = last = number
    while first > chunk.line + 1 and lines[first - 2].lstrip().startswith(_PREAMBLE):
        first -= 1
    indent = _indent(lines[number - 1])
    for following in range(number + 1, chunk.last + 1) if number > chunk.line else ():
        line = lines[following - 1]
        if not line.strip():
            continue
        is_bracket = _indent(line) == indent and line.lstrip()[0] in "{)]}"
        if _indent(line) <= indent and not is_bracket:
            break
        last = following
    return first, last


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
