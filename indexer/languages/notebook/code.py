"""A notebook's code cells as one program, without the lines that only IPython understands."""

import re
from collections.abc import Iterator
from itertools import accumulate

from ...base.cells import read_notebook
from ...extract.embedded import Embedded, Piece, Program, Span
from .. import SPECS, dialect_named

_PYTHON = ("", "ipython", "pyspark")
_CELL_MAGIC = re.compile(rb"\s*+%%(\w++)")
_RUNS_ITS_CELL = (b"time", b"timeit", b"capture", b"prun", b"debug")
_TIMED = re.compile(rb"(\s*+)%(?:time|timeit|prun)\s++(?:-[nrp]\s*+\d++\s++|-\w++\s++)*+")
# A command, perhaps assigned as in `files = !ls`, or a request for help such as `len?`.
_MAGIC = re.compile(
    rb"(\s*+(?:[\w, ]++=\s*+)?)(?:%%?[A-Za-z]|!(?!=))|(\s*+)(?:\?|[\w.*]++\?++\s*+$)"
)


def embed(source: bytes, title: str) -> Embedded:
    notebook = read_notebook(source.decode())
    lines = [line.encode() for line in notebook.lines]
    shown = b"\n".join(lines)
    language = notebook.language.lower().rstrip("0123456789. ")
    dialect = "python" if language in _PYTHON else dialect_named(language)
    if dialect not in SPECS or not SPECS[dialect].grammar:
        return Embedded([], shown=shown)
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    program = Program(dialect)
    for cell in notebook.cells:
        rows = [(starts[row], lines[row]) for row in cell.rows if cell.kind == "code"]
        magic = _CELL_MAGIC.match(next((line for _, line in rows if line.strip()), b""))
        if magic and magic[1] not in _RUNS_ITS_CELL:
            continue
        if dialect == "python":
            program.add(*_without_magics(rows))
        else:
            program.add(*(Span(start, start + len(line)) for start, line in rows))
    return Embedded([program], shown=shown)


def _without_magics(rows: list[tuple[int, bytes]]) -> Iterator[Piece]:
    is_continued = False
    for start, line in rows:
        if is_continued:
            is_continued = line.endswith(b"\\")
        elif timed := _TIMED.match(line):
            yield from (
                Span(start, start + timed.end(1)),
                Span(start + timed.end(), start + len(line)),
            )
        elif magic := _MAGIC.match(line):
            # Something must stay, since the line may be all of a block.
            yield from (Span(start, start + len(magic[1] or magic[2] or b"")), b"...")
            is_continued = line.endswith(b"\\")
        else:
            yield Span(start, start + len(line))
