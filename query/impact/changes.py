"""Which definitions differ between two snapshots, and how."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...indexer.extract.model import DEFINITION
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import File, Snapshot, Symbol
from ..resolver.resolver import Resolver
from ..resolver.rules import RULES

Kind = Literal["added", "removed", "signature", "body"]
KINDS: tuple[Kind, ...] = ("removed", "signature", "body", "added")  # the riskiest first


class DefinitionChange(NamedTuple):
    kind: Kind
    before: list[Symbol]  # the overloads of one name
    after: list[Symbol]

    @property
    def symbol(self) -> Symbol:
        return (self.after or self.before)[0]


def changed_paths(old: Snapshot, new: Snapshot) -> list[str]:
    before = {file.path: file.blob for file in old.files}
    after = {file.path: file.blob for file in new.files}
    return sorted(path for path in before | after if before.get(path) != after.get(path))


def changes_in(path: str, old: Resolver, new: Resolver) -> Iterator[DefinitionChange]:
    check_deadline()
    before, after = _definitions(old, path), _definitions(new, path)
    for name in before | after:
        was, now = before.get(name, []), after.get(name, [])
        if not was or not now:
            yield DefinitionChange("added" if now else "removed", was, now)
            continue
        old_texts = {_own_text(each) for each in was}
        edited = [each for each in now if _own_text(each) not in old_texts]
        if _headers(was) != _headers(now):
            yield DefinitionChange("signature", was, edited or now)
        elif edited or len(was) != len(now):
            yield DefinitionChange("body", was, edited or now)


def _definitions(resolver: Resolver, path: str) -> dict[str, list[Symbol]]:
    """By qualified name. What is local to a function counts as part of its body."""
    file = resolver.snapshot.file(path)
    found = defaultdict(list)
    if file and file.language in RULES:
        for symbol in resolver.outline(file).symbols:
            if symbol.chunk.role == DEFINITION and not _is_local(file, symbol.index):
                found[symbol.chunk.qualified].append(symbol)
    return dict(found)


def _is_local(file: File, index: int) -> bool:
    while (index := file.chunks[index].parent) >= 0:
        if file.chunks[index].kind in CALLABLE_KINDS:
            return True
    return False


def _headers(symbols: list[Symbol]) -> set[tuple[str, ...]]:
    """What a caller sees, whatever the layout. A constant's signature is its value."""
    return {
        tuple(
            "".join(text.split()).replace(",)", ")")
            for text in (chunk.signature, *chunk.annotations)
        )
        for chunk in (each.chunk for each in symbols)
        if chunk.kind != "constant"
    }


def _own_text(symbol: Symbol) -> tuple[str, ...]:
    """The lines of a definition that are not blank, without those of its members."""
    file, chunk = symbol.file, symbol.chunk
    numbers = set(range(chunk.first, chunk.last + 1))
    for index in range(symbol.index + 1, len(file.chunks)):
        member = file.chunks[index]
        if member.first > chunk.last or chunk.kind in CALLABLE_KINDS:
            break
        if member.role == DEFINITION:
            numbers.difference_update(range(member.first, member.last + 1))
    lines = (file.lines[number - 1].rstrip() for number in sorted(numbers))
    return tuple(line for line in lines if line)
