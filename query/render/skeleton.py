"""A file as its imports, signatures and nesting, with the lines to follow up on."""

import re
from collections.abc import Sequence
from enum import IntEnum

from ...indexer.base.shorten import shorten
from ...indexer.display.sketch import is_second_name
from ...indexer.extract.model import Chunk
from ...indexer.languages import CALLABLE_KINDS

_SOURCE = re.compile(
    r"from \S+ import |(?:import|use) (?:static )?[\w.\\]+[.\\](?=\w+$)"
    r"|(?:import|using|#include|require) (?=[^\s{]+$)"
)
_MAX_SIGNATURE = 200
_MAX_VALUE = 60
_MAX_FIELD = 80
_MAX_LIST = 200  # characters of one line of imports or fields


class Detail(IntEnum):
    TOP_LEVEL = 0  # types and functions, without their members
    SIGNATURES = 1
    BRIEF = 2  # annotations, and the first imports and fields
    FULL = 3


def skeleton(
    chunks: Sequence[Chunk], imports: Sequence[str], detail: Detail = Detail.FULL
) -> list[str]:
    """One line a definition. What is local to a function is left out."""
    lines = _listed(_merged(imports), detail)
    depths = {-1: 0}  # of the chunks whose members are shown
    for index, chunk in enumerate(chunks):
        if not chunk.signature or chunk.parent not in depths:
            continue
        if is_second_name(chunks, index) or (chunk.kind == "constant" and not detail):
            continue
        indent = " " * depths[chunk.parent]
        text = shorten(chunk.signature, _MAX_VALUE if chunk.kind == "constant" else _MAX_SIGNATURE)
        if detail >= Detail.BRIEF:
            text = " ".join((*(shorten(each, _MAX_VALUE) for each in chunk.annotations), text))
        span = f"{chunk.first}-{chunk.last}" if chunk.last > chunk.first else chunk.first
        lines.append(f"{indent}{span} {text}")
        fields = [shorten(each, _MAX_FIELD) for each in chunk.fields]
        lines += [f"{indent} {line}" for line in _listed(fields, detail)]
        is_namespace = chunk.kind == "object" and chunk.parent < 0
        if chunk.kind not in CALLABLE_KINDS and (detail or is_namespace):
            depths[index] = depths[chunk.parent] + 1
    return lines


def _merged(imports: Sequence[str]) -> list[str]:
    """Imports that start alike as one: `from a import b, c`, `import a.{B, C}`, `using A, B`."""
    names: dict[str, list[str]] = {}
    for line in imports:
        source = match[0] if (match := _SOURCE.match(line)) else line
        names.setdefault(source, []).append(line[len(source) :])
    merged = []
    for source, each in names.items():
        needs_braces = len(each) > 1 and not source.endswith(" ")
        merged.append(source + ("{" + ", ".join(each) + "}" if needs_braces else ", ".join(each)))
    return merged


def _listed(items: Sequence[str], detail: Detail) -> list[str]:
    """Several items to a line. In brief, only the first line."""
    rows: list[list[str]] = []
    for item in items:
        if not rows or sum(len(each) + 2 for each in rows[-1]) + len(item) > _MAX_LIST:
            rows.append([])
        rows[-1].append(item)
    if detail is Detail.BRIEF and len(rows) > 1:
        rows = [[*rows[0], f"… {len(items) - len(rows[0])} more"]]
    return ["; ".join(row) for row in rows] if detail >= Detail.BRIEF else []
