"""A file as its imports, signatures and nesting, with the lines to follow up on."""

from collections.abc import Sequence
from enum import IntEnum

from ..languages import CALLABLE_KINDS
from .model import Chunk
from .sketch import is_second_name
from .text import shorten

_MAX_SIGNATURE = 200
_MAX_VALUE = 60
_MAX_LIST = 240  # characters of one line of imports or fields


class Detail(IntEnum):
    TOP_LEVEL = 0  # signatures of what is not a member
    SIGNATURES = 1
    FULL = 2  # imports, annotations and fields too


def skeleton(
    chunks: Sequence[Chunk], imports: Sequence[str], detail: Detail = Detail.FULL
) -> list[str]:
    """One line a definition. What is local to a function is left out."""
    lines = [_listed(_merged(imports))] if imports and detail is Detail.FULL else []
    depths = {-1: 0}  # of the chunks whose members are shown
    for index, chunk in enumerate(chunks):
        if not chunk.signature or chunk.parent not in depths:
            continue
        if is_second_name(chunks, index):
            continue
        indent = " " * depths[chunk.parent]
        text = shorten(chunk.signature, _MAX_VALUE if chunk.kind == "constant" else _MAX_SIGNATURE)
        if detail is Detail.FULL:
            text = " ".join((*(shorten(each, _MAX_VALUE) for each in chunk.annotations), text))
        span = f"{chunk.first}-{chunk.last}" if chunk.last > chunk.first else chunk.first
        lines.append(f"{indent}{span} {text}")
        if chunk.fields and detail is Detail.FULL:
            lines.append(f"{indent} {_listed([shorten(each, _MAX_VALUE) for each in chunk.fields])}")
        is_namespace = chunk.kind == "object" and chunk.parent < 0
        if chunk.kind not in CALLABLE_KINDS and (detail or is_namespace):
            depths[index] = depths[chunk.parent] + 1
    return lines


def _merged(imports: Sequence[str]) -> list[str]:
    """`from a import b` and `from a import c` as one statement."""
    merged: dict[str, str] = {}
    for line in imports:
        source, word, names = line.partition(" import ")
        key = source if word and source.startswith("from ") else line
        merged[key] = f"{merged[key]}, {names}" if key in merged else line
    return list(merged.values())


def _listed(items: Sequence[str]) -> str:
    shown = 1
    size = len(items[0])
    while shown < len(items) and (size := size + len(items[shown]) + 2) <= _MAX_LIST:
        shown += 1
    more = [f"… {len(items) - shown} more"] if shown < len(items) else []
    return "; ".join((*items[:shown], *more))
