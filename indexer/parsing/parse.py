"""One file's bytes to table columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..extract.model import Extraction
from ..source.decode import decode

Columns = Sequence[Sequence[Any]]  # a table's rows transposed; empty if it has none


class Job(NamedTuple):
    content: bytes
    dialect: str
    problem: str = ""  # if set, the reason to cut the file by lines rather than parse it


class Parsed(NamedTuple):
    """An `Extraction` in plain tuples, which are quick to send between processes and to store."""

    language: str
    tags: Sequence[str] = ()
    problem: str = ""
    imports: Sequence[str] = ()
    chunks: Columns = ()
    refs: Columns = ()
    bindings: Columns = ()


def parse(job: Job) -> Parsed:
    """May crash or hang inside a grammar, unless the job already names a problem."""
    from ..extract.lines import extract_lines

    text = decode(job.content)
    if job.problem:
        return _transposed(extract_lines(text, job.dialect, job.problem))
    from ..extract.file import extract

    try:
        return _transposed(extract(text, job.dialect))
    except Exception as error:  # whatever one file provokes, the build goes on
        return parse(job._replace(problem=f"extraction failed ({type(error).__name__})"))


def _transposed(found: Extraction) -> Parsed:
    tables = (tuple(zip(*rows, strict=True)) for rows in (found.chunks, found.refs, found.bindings))
    return Parsed(found.language, found.tags, found.problem, found.imports, *tables)
