"""Call paths as text and as JSON: a row for each scope, with the line by which it is left."""

from collections.abc import Iterator, Sequence
from posixpath import commonprefix, dirname
from typing import NamedTuple, NotRequired, TypedDict

from ...indexer.base.shorten import shorten
from ...indexer.base.wording import count_of, show_path
from ..render.folders import LEAST_SAVING
from ..resolver.usages import Certainty
from .model import Path, Relation, Scope, Step
from .paths import Search

LONGEST_CODE = 110  # characters of a call's line
_HOW: dict[Relation, str] = {
    "call": "",
    "override": " (possible, {share}for {through})",
    "callback": " (possible, as {through})",
    "maker": " (possible, returns one of {through})",
    "passed": " (possible, passed)",
    "name": " (possible, by name)",
}


class Stop(TypedDict):
    symbol: str
    path: str
    line: int  # of the call that leads on; at the last stop, of the definition
    code: NotRequired[str]
    relation: NotRequired[Relation]  # of the step that led here
    through: NotRequired[str]
    certainty: NotRequired[Certainty]


class CallPath(TypedDict):
    certainty: Certainty
    doubtful: bool
    stops: list[Stop]


class _Row(NamedTuple):
    path: str  # empty for a remark
    text: str


def path_data(path: Path) -> CallPath:
    stops = []
    for scope, arrival, departure in _stops(path):
        line = departure.line if departure else scope.symbol.chunk.line if scope.symbol else 1
        stop: Stop = {"symbol": scope.name, "path": scope.file.path, "line": line}
        if departure:
            stop["code"] = _code(scope, departure)
        if arrival:
            stop["relation"], stop["certainty"] = arrival.relation, arrival.certainty
        if arrival and arrival.through:
            stop["through"] = arrival.through
        stops.append(stop)
    return {"certainty": path.certainty, "doubtful": path.is_unlikely, "stops": stops}


def path_lines(paths: Sequence[Path]) -> Iterator[str]:
    """A later path gives only the rows in which it differs from the first."""
    first: list[_Row] = []
    for path in paths:
        rows = [_row(*stop) for stop in _stops(path)]
        hedge = "possible " if path.certainty == "possible" else ""
        hedge = "doubtful " if path.is_unlikely else hedge
        yield f"{'or a ' if first else ''}{hedge}path of {count_of(len(path.steps), 'step')}:"
        head, tail = _shared(rows, first), _shared(rows[::-1], first[::-1])
        first = first or rows
        if tail > 1:
            rows = [*rows[:-tail], _Row("", f"… then as above from {path.scopes[-tail].name}")]
        if head > 1:
            rows = [_Row("", f"… as above up to {path.scopes[head - 1].name}"), *rows[head:]]
        yield from _under_folders(rows)


def no_path(start: str, target: str, search: Search) -> str:
    """It says how far the search went, since a call that was not traced may still be made."""
    looked = f"{count_of(search.definitions, 'definition')}, up to {count_of(search.depth, 'step')}"
    extent = f"all that it reaches: {looked}" if search.is_exhausted else f"only {looked}"
    tests = "" if search.with_tests else "tests, "
    return (
        f"No call path traced from {start} to {target}. Looked at {extent} away. "
        f"Not followed: {tests}reflection, events, and calls that libraries make."
    )


def _stops(path: Path) -> Iterator[tuple[Scope, Step | None, Step | None]]:
    return zip(path.scopes, [None, *path.steps], [*path.steps, None], strict=True)


def _code(scope: Scope, departure: Step) -> str:
    return shorten(scope.file.lines[departure.line - 1].strip(), LONGEST_CODE)


def _row(scope: Scope, arrival: Step | None, departure: Step | None) -> _Row:
    how = ""
    if arrival:
        share = f"1 of {arrival.rivals} " if arrival.rivals > 1 else ""
        how = _HOW[arrival.relation].format(through=arrival.through, share=share)
    name = scope.name or "(top level)"
    if departure:
        return _Row(scope.file.path, f":{departure.line} {name}{how}: {_code(scope, departure)}")
    return _Row(scope.file.path, f":{scope.symbol.lines if scope.symbol else 1} {name}{how}")


def _shared(rows: Sequence[_Row], others: Sequence[_Row]) -> int:
    pairs = list(zip(rows, others, strict=False))
    return next((at for at, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _under_folders(rows: Sequence[_Row]) -> Iterator[str]:
    """As `render/folders.py` writes files, but in the order given."""
    at = 0
    while at < len(rows):
        folder, end = f"{dirname(rows[at].path)}/", at + 1
        while end < len(rows):
            shared = commonprefix([folder, rows[end].path]).rpartition("/")[0] + "/"
            if len(shared) < max(LEAST_SAVING, len(folder) // 2):
                break
            folder, end = shared, end + 1
        if end - at > 1:
            yield show_path(folder)
        for path, text in rows[at:end]:
            yield show_path(f" {path.removeprefix(folder)}" if end - at > 1 else path) + text
        at = end
