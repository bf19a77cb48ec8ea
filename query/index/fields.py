"""Fields, properties and enum members, as symbols.

They are stored as bindings and not as chunks, so search, sketches and the map never list them.
"""

import re
from functools import cached_property

from ...indexer.base.shorten import shorten
from ...indexer.extract.definitions.text import MAX_VALUE
from ...indexer.extract.model import DEFINITION, PART, Chunk
from ...indexer.extract.references.model import VARIABLE, Binding, field_name
from .snapshot import File, Snapshot, Symbol

_PREAMBLE = ("#", "//", "/*", "*", "@", "[")  # comments and annotations
# A line that only starts like an annotation: another field that has one, or Ruby's `@size = 1`.
_DECLARES = re.compile(r"@[\w@:.]+(\(.*\))? +[^@/ ]|\[.*\] +\w")


class Field(Symbol):
    """Its index goes on from those of the file's chunks, and its chunk is made when asked for."""

    binding: Binding
    parent: int

    @property
    def name(self) -> str:
        return field_name(self.binding.name)

    @cached_property
    def chunk(self) -> Chunk:  # pyright: ignore[reportIncompatibleMethodOverride]
        line, name = self.binding.line, self.name
        owner = self.file.chunks[self.parent] if self.parent >= 0 else None
        return Chunk(
            *_extent(self.file.lines, line, owner),
            line,
            "field" if owner else "constant",
            name,
            f"{owner.qualified}.{name}" if owner else name,
            self.parent,
            signature=_signature(self.file.lines[line - 1], name),
        )


def fields_in(file: File) -> dict[str, list[Field]]:
    """By name. Variables of the file that are no chunks are among them, without a parent."""
    return file.memo(Field, lambda: _read(file))


def fields_named(snapshot: Snapshot, name: str) -> list[Field]:
    """By path and line."""
    name = field_name(name)
    files = map(snapshot.file_at, snapshot.postings("fields", name)[0].tolist())
    by_path = sorted(files, key=lambda file: file.path)
    return [each for file in by_path for each in fields_in(file).get(name, ())]


def _read(file: File) -> dict[str, list[Field]]:
    chunks = file.chunks
    defined = {(each.line, each.name) for each in chunks if each.role == DEFINITION}
    variables = [b for b in file.bindings if b.kind == VARIABLE and (b.line, b.name) not in defined]
    lines, owners = {each.line for each in variables}, {each.owner for each in variables}
    # The chunk of each owner on each line. The members of a C enum name no owner.
    holders: dict[tuple[str, int], int] = {}
    for index, chunk in enumerate(chunks):
        name = chunk.qualified.rpartition(".")[2]
        for owner in {name, "" if chunk.kind == "enum" else name} & owners:
            if chunk.role != PART and name and chunk.kind not in ("function", "method"):
                held = lines.intersection(range(chunk.first, chunk.last + 1))
                holders.update(((owner, line), index) for line in held)
    found: dict[str, list[Field]] = {}
    for index, binding in enumerate(variables, len(chunks)):
        field = Field(file, index)
        field.binding, field.parent = binding, holders.get((binding.owner, binding.line), -1)
        if field.parent >= 0 or not binding.owner:
            found.setdefault(field.name, []).append(field)
    return found


def _signature(line: str, name: str) -> str:
    """Its line, from the name on if the name stands far in."""
    line = line.strip()
    at = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", line)
    start = at.start() if at and at.end() > MAX_VALUE else 0
    return shorten(line[start : start + 2 * MAX_VALUE].rstrip(",; "), MAX_VALUE)


def _extent(lines: list[str], number: int, owner: Chunk | None) -> tuple[int, int]:
    """The declaration on a line, with the comments above it and the lines that continue it."""
    top, bottom = (owner.line, owner.last) if owner else (0, len(lines))
    first = last = number
    while first > top + 1 and _is_preamble(lines[first - 2].lstrip()):
        first -= 1
    indent = _indent(lines[number - 1])
    for following in range(number + 1, bottom + 1) if number > top else ():
        line = lines[following - 1]
        if not line.strip():
            continue
        is_bracket = _indent(line) == indent and line.lstrip()[0] in "{)]}"
        if _indent(line) <= indent and not is_bracket:
            break
        last = following
    return first, last


def _is_preamble(line: str) -> bool:
    return line.startswith(_PREAMBLE) and not _DECLARES.match(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
