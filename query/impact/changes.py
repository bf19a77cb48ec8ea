"""Which definitions differ between two snapshots, and how."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...indexer.extract.model import DEFINITION
from ...indexer.languages import CALLABLE_KINDS, is_code
from ..deadline import check_deadline
from ..index.snapshot import File, Snapshot, Symbol
from ..resolver.outline import grouped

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


def changes_in(path: str, old: Snapshot, new: Snapshot) -> Iterator[DefinitionChange]:
    check_deadline()
    before, after = _definitions(old.file(path)), _definitions(new.file(path))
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


def _definitions(file: File | None) -> dict[str, list[Symbol]]:
    """By qualified name. What is local to a function counts as part of its body."""
    if file is None or not is_code(file.language):
        return {}
    indexes = (index for index, chunk in enumerate(file.chunks) if chunk.role == DEFINITION)
    symbols = (Symbol(file, index) for index in indexes if not _is_local(file, index))
    return grouped(symbols, lambda symbol: symbol.chunk.qualified)


def _is_local(file: File, index: int) -> bool:
    while (index := file.chunks[index].parent) >= 0:
        if file.chunks[index].kind in CALLABLE_KINDS:
            return True
    return False


def _headers(symbols: list[Symbol]) -> set[tuple[str, ...]]:
    """What a caller sees, whatever the layout. A constant's signature is its value."""
    chunks = (each.chunk for each in symbols if each.chunk.kind != "constant")
    texts = ((chunk.signature, *chunk.annotations) for chunk in chunks)
    return {tuple("".join(text.split()).replace(",)", ")") for text in each) for each in texts}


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
