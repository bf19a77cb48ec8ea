"""The sketch of any symbol."""

from ...indexer.display.sketch import sketch
from ..index.snapshot import Symbol


def sketch_of(symbol: Symbol, max_tokens: int) -> str:
    if symbol.index >= len(symbol.file.chunks):  # a field, or a resource that is a whole file
        return sketch([symbol.chunk._replace(parent=-1)], 0, symbol.file.language, max_tokens).text
    return sketch(symbol.file.chunks, symbol.index, symbol.file.language, max_tokens).text
