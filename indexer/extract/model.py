"""What extraction makes of one file. Nothing here depends on the file's path.

These are the rows of the Parquet tables: a column's type comes from its field's annotation, which
is one of `int`, `bool`, `str` and `tuple[str, ...]`. Lines count from 1 and ranges are inclusive.
"""

from typing import NamedTuple

from .references.model import Binding, Ref

DEFINITION = "definition"  # a named thing that lookup and source can find
PART = "part"  # a slice of a very long definition, which is its parent
BLOCK = "block"  # lines that no definition covers
ROLES = (DEFINITION, PART, BLOCK)  # a stored role is an index into this


class Chunk(NamedTuple):
    """A span of lines. A file's chunks are in source order, each parent before its children.

    Together they cover every line that has a word. Search gives a line to the innermost chunk.
    """

    first: int  # includes decorators and the doc comment
    last: int
    line: int  # where the name stands
    kind: str
    name: str = ""
    qualified: str = ""  # dotted, such as `Outer.Inner.method`, without the package
    parent: int = -1  # index among the file's chunks
    role: str = DEFINITION
    signature: str = ""  # on one line
    doc: str = ""  # the summary of the doc comment, on one line
    annotations: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()  # properties, enum members and the like that are not chunks
    tags: tuple[str, ...] = ()


class Extraction(NamedTuple):
    language: str
    chunks: list[Chunk]
    refs: list[Ref]
    bindings: list[Binding]
    imports: tuple[str, ...] = ()  # the import statements, one line each, for display
    tags: tuple[str, ...] = ()  # of the whole file, such as `generated`
    problem: str = ""  # why the file was not parsed, or not all of it; `status` shows it
    regions: bytes = b""  # as `regions.py` packs them; empty for a file without references
    lacks_references: bool = False  # it may have some, and they were left for a later pass
