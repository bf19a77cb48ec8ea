"""From a symbol argument to definitions, among which are fields, properties and enum members."""

import re
from functools import partial

from ..index.fields import fields_in, fields_named
from ..index.snapshot import Snapshot, Symbol
from .symbols import find_symbols, named_symbols
from .syntax import CHUNK_ID, PATH_AND_LINES

_SIGIL = re.compile(r"[$@]+(?=\w+$)")  # as in `Box::$size` and `Box#@size`


def find_with_fields(
    snapshot: Snapshot, argument: str, notes: list[str], rev: str | None, as_fallback: bool = False
) -> list[Symbol]:
    """As `find_symbols`. With `as_fallback`, a field never displaces or joins a function."""
    found, argument = find_symbols(snapshot, argument, notes, rev), argument.strip()
    if CHUNK_ID.fullmatch(argument):
        return found
    if match := PATH_AND_LINES.fullmatch(argument):
        line = int(match[2])
        if int(match[3] or line) != line:
            return found
        return [each for around in found for each in _on_line(around, line, as_fallback)]
    in_code = [each for each in found if each.chunk.kind != "section"]
    if in_code and as_fallback:
        return found
    fields = partial(fields_named, snapshot)
    named = named_symbols(snapshot, argument, rev, fields)
    if not named and (bare := _SIGIL.sub("", argument)) != argument:
        named = named_symbols(snapshot, bare, rev, fields)
    members = [each for each in named if each.chunk.parent >= 0]
    # A variable of a script is seldom what a name stands for.
    return [*in_code, *members] or named or found


def _on_line(around: Symbol, line: int, as_fallback: bool) -> list[Symbol]:
    """The fields that a line declares, unless it also names the chunk around it."""
    if around.chunk.line == line and around.chunk.name:
        return [around]
    fields = (each for named in fields_in(around.file).values() for each in named)
    declared = (each for each in fields if each.binding.line == line)
    if as_fallback:  # one is enough to show the line
        return [next((each for each in declared if each.parent == around.index), around)]
    return [*declared] or [around]
