"""The sketch of any symbol."""

from ...indexer.display.sketch import sketch
from ..index.fields import Field
from ..index.snapshot import Symbol


def sketch_of(symbol: Symbol, max_tokens: int) -> str:
    if isinstance(symbol, Field):  # it is not among the file's chunks
        return sketch([symbol.chunk._replace(parent=-1)], 0, symbol.file.language, max_tokens).text
    return sketch(symbol.file.chunks, symbol.index, symbol.file.language, max_tokens).text
