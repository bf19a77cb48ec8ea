"""One file's bytes to table columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..base.decode import CELLS, decode, encoding_of, unreadable
from ..languages import OTHER, SPECS
from .model import Chunk, Extraction

Columns = Sequence[Sequence[Any]]  # a table's rows transposed; empty if it has none


class ParseJob(NamedTuple):
    content: bytes
    dialect: str
    problem: str = ""  # if set, the reason to cut the file by lines rather than parse it
    title: str = ""  # as `title_for` gives it
    references: bool = True  # False leaves them for a later job
    chunks: Columns | None = None  # in that later job: what the first one found


class Parsed(NamedTuple):
    """An `Extraction` in plain tuples, which are quick to send between processes and to store."""

    language: str
    tags: Sequence[str] = ()
    problem: str = ""
    imports: Sequence[str] = ()
    chunks: Columns = ()
    refs: Columns = ()
    bindings: Columns = ()
    encoding: str = ""  # empty if the file is not a text
    regions: bytes = b""
    lacks_references: bool = False


def skipped(reason: str) -> Parsed:
    """For a file that is listed by name only."""
    return Parsed(OTHER, problem=reason)


def stored_encoding(encoding: str, dialect: str) -> str:
    """What `decode` needs to give the text that the index holds for such a file."""
    has_cells = encoding and dialect in SPECS and SPECS[dialect].has_cells
    return encoding + CELLS if has_cells else encoding


def parse(job: ParseJob) -> Parsed:
    """May crash or hang inside a grammar, unless the job already names a problem.

    A job with `chunks` gives only references and bindings, unless it ends in a problem.
    """
    # Queries import this module for its types, and must not pay for loading the extractors.
    from .lines import extract_lines

    encoding = encoding_of(job.content)
    if reason := unreadable(job.content, encoding):
        return skipped(reason)
    stored = stored_encoding(encoding, job.dialect)
    if job.problem:
        text = decode(job.content, stored)
        return _transposed(extract_lines(text, job.dialect, job.problem), stored)
    from .file import complete, extract

    try:
        file = decode(job.content, encoding), job.dialect, job.title
        if job.chunks is None:
            return _transposed(extract(*file, job.references), stored)
        chunks = list(map(Chunk._make, zip(*job.chunks, strict=True)))
        return _transposed(Extraction("", [], *complete(*file, chunks)), stored)
    except Exception as error:  # whatever one file provokes, the build goes on
        return parse(job._replace(problem=f"extraction failed ({type(error).__name__})"))


def _transposed(found: Extraction, encoding: str) -> Parsed:
    chunks, refs, bindings = (
        tuple(zip(*rows, strict=True)) for rows in (found.chunks, found.refs, found.bindings)
    )
    facts = found.language, found.tags, found.problem, found.imports
    return Parsed(*facts, chunks, refs, bindings, encoding, found.regions, found.lacks_references)
