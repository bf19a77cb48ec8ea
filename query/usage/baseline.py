"""What an answer's job would have cost an agent that is good with `rg` and ranged reads.

These estimates suppose that the agent is lucky: its pattern matches only lines that the answer
points to, and it reads no line too many. `benchmarks/tokens.py` sets them beside the real `rg`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN
from ..index.snapshot import File, Snapshot

Span = tuple[str, int, int]  # path, first line, last line
Place = tuple[str, int]

_WITHOUT_EQUIVALENT = ("map", "context")
_SHORTEST_WORD = 4  # nobody searches for `the` or `of`


def estimate(
    snapshot: Snapshot,
    tool: str,
    arguments: Mapping[str, Any],
    data: Mapping[str, Any],
    spans: Sequence[Span],
) -> int | None:
    """In tokens, for an answer with these JSON fields. None if `rg` cannot do its job."""
    if tool in _WITHOUT_EQUIVALENT:
        return None
    if tool == "skeleton":
        size = _printed(snapshot, _outlined(snapshot, data["files"]))
    elif tool == "search":
        size = _printed(snapshot, _matches(snapshot, spans, arguments["query"]))
    elif tool == "lookup":
        size = _printed(snapshot, _places([data["definitions"], data["usages"]]))
    elif tool == "explore" and spans:
        # The first file that the agent opens may be all that it needs.
        read = [span for span in spans if span[0] == spans[0][0]]
        size = _printed(snapshot, _matches(snapshot, spans, arguments["query"]))
        size += _read(snapshot, read)
    elif spans:
        names = _words(str(list(arguments.values())))
        size = _printed(snapshot, _named(snapshot, spans, names)) + _read(snapshot, spans)
    elif places := list(_places(data)):
        size = _printed(snapshot, places)
    else:
        return None
    return ceil(size / CHARACTERS_PER_TOKEN)


def _printed(snapshot: Snapshot, places: Iterable[Place], with_paths: bool = True) -> int:
    """The characters of `rg -n --heading` for these lines, or without paths of a numbered read."""
    numbers: defaultdict[str, set[int]] = defaultdict(set)
    for path, number in places:
        numbers[path].add(number)
    size = 0
    for path, wanted in numbers.items():
        lines = file.lines if (file := snapshot.file(path)) else []
        size += len(path) + 1 if with_paths else 0
        size += sum(len(f"{n}:{lines[n - 1]}\n") for n in wanted if 0 < n <= len(lines))
    return size


def _read(snapshot: Snapshot, spans: Sequence[Span]) -> int:
    lines = ((path, n) for path, first, last in spans for n in range(first, last + 1))
    return _printed(snapshot, lines, with_paths=False)


def _outlined(snapshot: Snapshot, files: Iterable[Mapping[str, str]]) -> Iterator[Place]:
    """The line that names each definition of a skeleton, as `rg 'class |def '` finds it."""
    for each in files:
        shown = set(map(int, re.findall(r"(?m)^\s*(\d+)", each["skeleton"])))
        for chunk in file.chunks if (file := snapshot.file(each["path"])) else ():
            if chunk.name and not shown.isdisjoint((chunk.first, chunk.line)):
                yield each["path"], chunk.line


def _matches(snapshot: Snapshot, spans: Sequence[Span], query: str) -> Iterator[Place]:
    """Each span's lines with the query's longest word that occurs there, or its first line."""
    words = {word for word in _words(query.lower()) if len(word) >= _SHORTEST_WORD}
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    for file, first, last in _in_files(snapshot, spans):
        text = "\n".join(file.lines[first - 1 : last]).lower()
        word = next((each for each in longest_first if each in text), None)
        numbers = [n for n, line in enumerate(text.split("\n"), first) if word and word in line]
        yield from ((file.path, number) for number in numbers or [first])


def _named(snapshot: Snapshot, spans: Sequence[Span], names: set[str]) -> Iterator[Place]:
    """The definitions that were asked for by name. One asked for by its line needs no search."""
    for file, first, last in _in_files(snapshot, spans):
        for chunk in file.chunks:
            if first <= chunk.line <= last and chunk.name in names:
                yield file.path, chunk.line


def _places(data: object) -> Iterator[Place]:
    """Every path with a line, at any depth of an answer's JSON."""
    if isinstance(data, dict):
        start = str(data.get("line") or data.get("lines")).partition("-")[0]
        if isinstance(data.get("path"), str) and start.isdecimal():
            yield data["path"], int(start)
        data = list(data.values())
    for each in data if isinstance(data, list) else ():
        yield from _places(each)


def _in_files(snapshot: Snapshot, spans: Sequence[Span]) -> list[tuple[File, int, int]]:
    return [(file, first, last) for path, first, last in spans if (file := snapshot.file(path))]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w$]+", text))
