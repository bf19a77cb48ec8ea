"""What Elixir's query cannot say of its definitions."""

import re
from collections.abc import Sequence

from ...extract.definitions.text import summary
from ...extract.model import Chunk
from ..other.generic import join_clauses

_DOC = re.compile(r'@(?:type)?doc (?:~[sS])?"+(.*?)"*$')


def tidy(chunks: Sequence[Chunk]) -> list[Chunk]:
    return join_clauses([_tidied(each) for each in chunks])


def _tidied(chunk: Chunk) -> Chunk:
    """`@doc` is the documentation, and the module `Shop.Cart` is named `Cart`."""
    docs = [found[1] for each in chunk.annotations if (found := _DOC.match(each))]
    return chunk._replace(
        name=chunk.name.rpartition(".")[2] or chunk.name,
        doc=summary(docs[0]) if docs else chunk.doc,
        annotations=tuple(each for each in chunk.annotations if not _DOC.match(each)),
    )
