"""Finds `Class.field`. Fields, properties and enum members have no chunks of their own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..index.snapshot import Snapshot, Symbol
from .symbols import find_symbols
from .syntax import split_member

_PREAMBLE = ("#", "//", "/*", "*", "@", "[")  # comments and annotations
_NOT_CODE = ("# ", "#:", "#if", "#elif", "//", "* ")
_OPEN_VALUE = re.compile(r"=(?:[^,]*|.*[(\[{][^)\]}]*)$")  # an initial value that has not ended
_COMPARED = 12  # characters after a name that tell its declaration from a mention


class Declaration(NamedTuple):
    """The lines of a symbol, or of one of its fields."""

    symbol: Symbol
    first: int
    last: int
    field: str = ""


def find_fields(
    snapshot: Snapshot, argument: str, notes: list[str], rev: str | None
) -> list[Declaration]:
    owner, name = split_member(argument)
    name = name.removeprefix("$")
    if not owner.strip() or not re.fullmatch(r"\w+", name):
        return []
    return [
        Declaration(each, *_extent(each, line), name)
        for each in find_symbols(snapshot, owner, notes, rev)
        for line in _declaring_lines(each, name)
    ]


def _declaring_lines(owner: Symbol, name: str) -> list[int]:
    """The index keeps the text of each field but not its line, so the line is found by its text."""
    # After `: ` stands a type, after `= ` or a dot a value.
    mention = re.compile(rf"(?<![\w.<\"'])(?<![:=] ){name}\b(?![.<])")
    in_constructor = re.findall(rf"\bva[lr] ({name}:.*)", owner.chunk.signature)
    texts = [text for text in (*owner.chunk.fields, *in_constructor) if mention.search(text)]
    repeated = _repeated_declarations(texts, name)
    wanted = [
        _opening(text[at.start() :]) for text in repeated or texts if (at := mention.search(text))
    ]
    size = len(name) + _COMPARED

    def declares(line: str) -> bool:
        for at in mention.finditer(line):
            # The slice leaves room for spaces, and spares copying all of a minified line.
            here = _opening(line[at.start() : at.start() + 10 * size].rstrip(",; "))
            if any(each.startswith(here[:size]) or here.startswith(each[:size]) for each in wanted):
                return not line.lstrip().startswith(_NOT_CODE)
        return False

    found = [n for n in _own_lines(owner) if declares(owner.file.lines[n - 1])] if wanted else []
    return found[: len(repeated) or 1]


def _repeated_declarations(texts: list[str], name: str) -> list[str]:
    """The texts that declare the name, if there are several, as under `#if` and `#else`."""
    # Where the type follows the name, as in Go, a field of the type `name` looks like another one.
    if any(re.match(rf"{name}\s+[\w*\[]", text) for text in texts):
        return []
    # A declared name is followed by no other name, as a type is, and stands in no initial value.
    declared = re.compile(rf"(?:^|[\s*&$]){name}\s*(?:[=:;,{{(]|[?!]:|\[[^\]]|$)")
    found = [
        text
        for text in texts
        if (at := declared.search(text)) and not _OPEN_VALUE.search(text[: at.start()])
    ]
    return found if len(found) > 1 else []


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
