"""One indexed file, and one chunk of it. Both read from their segment on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from xxhash import xxh32_hexdigest

from ..base.decode import decode
from ..extract.model import Chunk
from ..extract.references.model import Binding, Ref
from .segment import Segment

T = TypeVar("T")
TOP_RANK = 255


class _Column(Generic[T]):
    """An attribute that is this file's value in the `files` column of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, file: File, owner: Any = None) -> T:
        value = file.__dict__[self._name] = file.segment.column(self._name)[file.row]
        return value


class File:
    """It is kept with its segment, so every view in which it has the same place shares it."""

    path = _Column[str]()
    blob = _Column[str]()
    language = _Column[str]()
    size = _Column[int]()
    line_count = _Column[int]()
    has_text = _Column[bool]()
    encoding = _Column[str]()
    skipped = _Column[str]()  # why it was not parsed
    tags = _Column[list[str]]()

    def __init__(self, segment: Segment, row: int, number: int, rank: int, module: str) -> None:
        self.segment = segment
        self.row = row
        self.number = number
        self.rank = rank / TOP_RANK  # above 0 and up to 1, on a logarithmic scale
        self.module = module
        self._memo: dict[Hashable, Any] = {}

    def __repr__(self) -> str:
        return f"File({self.path!r})"

    @property
    def is_test_or_generated(self) -> bool:
        return "test" in self.tags or "generated" in self.tags

    def memo(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work out something once. It must depend on no other file, since it outlives edits."""
        if key not in self._memo:
            self._memo[key] = make()
        return self._memo[key]

    @cached_property
    def text(self) -> str:
        return self.read_text()

    def read_text(self) -> str:
        """For a look at many files, whose texts are not worth keeping."""
        content = self.segment.content(self.row)
        return decode(content, self.encoding) if content else ""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")[: self.line_count]

    def unpack(self) -> None:
        """Read now what a search's result needs."""
        _ = self.lines, self.chunks

    def hash_of_lines(self, first: int, last: int) -> str:
        """Kept, since thousands of definitions may share one long line."""
        return self.memo(
            ("hash", first, last),
            lambda: xxh32_hexdigest("\n".join(self.lines[first - 1 : last]).encode()),
        )

    @cached_property
    def imports(self) -> tuple[str, ...]:
        return tuple(self.segment.source(self.row, "imports"))

    @property
    def regions(self) -> bytes:
        return self.segment.source(self.row, "regions")

    @cached_property
    def chunks(self) -> list[Chunk]:
        return self.segment.rows("chunks", self.row)

    @cached_property
    def refs(self) -> list[Ref]:
        return self.segment.rows("refs", self.row)

    def refs_named(self, name: str) -> list[Ref]:
        """Several times quicker than reading all of `refs`."""
        return self.segment.rows_named("refs", self.row, name)

    @cached_property
    def bindings(self) -> list[Binding]:
        return self.segment.rows("bindings", self.row)


def shared_file(segment: Segment, row: int, number: int, rank: int, module: str) -> File:
    """The `File` that an earlier view had for this row, if it has the same place in this one."""
    kept = segment.cache.setdefault(File, {})
    # A mounted segment shares its cache, and has its own paths and reasons.
    place = number, rank, module, segment.column("path")[row], segment.column("skipped")[row]
    if row not in kept or kept[row][0] != place:
        kept[row] = place, File(segment, row, number, rank, module)
    return kept[row][1]


def forget_files(segment: Segment) -> None:
    segment.cache.pop(File, None)


class Symbol(NamedTuple):
    file: File
    index: int  # pyright: ignore[reportIncompatibleMethodOverride]

    @property
    def chunk(self) -> Chunk:
        return self.file.chunks[self.index]

    @property
    def lines(self) -> str:
        return f"{self.chunk.first}-{self.chunk.last}"

    @property
    def source(self) -> list[str]:
        return self.file.lines[self.chunk.first - 1 : self.chunk.last]

    @property
    def name_hash(self) -> str:
        """Stays the same when the body changes or moves, so an old id can find it again."""
        return xxh32_hexdigest(self.chunk.qualified.encode())[:5]

    @property
    def text_hash(self) -> str:
        return self.file.hash_of_lines(self.chunk.first, self.chunk.last)[:4]

    @property
    def id(self) -> str:
        return f"{self.file.path}:{self.lines}:{self.name_hash}{self.text_hash}"
