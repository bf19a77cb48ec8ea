"""The lines on which a name stands without being a definition or a usage of it.

Together with those, they are every line that `git grep -w` finds in the indexed files.
"""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple, get_args

import numpy as np

from ...indexer.extract import regions
from ...indexer.extract.terms import terms
from ...indexer.source.roles import is_prose, is_translation
from ..deadline import check_deadline
from ..index.snapshot import File, Snapshot

# `text` is in a file without references, or where the parser could not read. `other` is code in
# which the name means something else. Of several kinds on one line, the first here is given.
MentionKind = Literal["string", "text", "comment", "translation", "other"]
MENTION_KINDS: tuple[MentionKind, ...] = get_args(MentionKind)
_OF_REGION: dict[int, MentionKind] = {
    regions.STRING: "string",
    regions.UNREAD: "text",
    regions.COMMENT: "comment",
    regions.CODE: "other",
}


class Occurrence(NamedTuple):
    """A line that holds a name as a whole word, with the kind that it has if it is a mention."""

    file: File
    line: int
    kind: MentionKind
    text: str


def occurrences(snapshot: Snapshot, name: str) -> list[Occurrence]:
    """By path and line."""

    def find() -> list[Occurrence]:
        # As for git, only ASCII letters, digits and `_` join a word.
        # A pattern that starts with plain text is found many times sooner.
        text = re.escape(name.encode(errors="replace"))
        word = re.compile(rb"%b(?<!\w%b)(?!\w)" % (text, text))
        files = sorted(_candidates(snapshot, name), key=lambda file: file.path)
        return [each for file in files for each in _kept(file, name, word)]

    return snapshot.memo(("occurrences", name), find) if name.strip() and "\n" not in name else []


def mentions(
    found: Collection[Occurrence], explained: Collection[tuple[str, int]]
) -> list[Occurrence]:
    """The occurrences on other lines than these, by kind, with tests and then prose last."""
    left = (each for each in found if (each.file.path, each.line) not in explained)

    def order(each: Occurrence) -> tuple[int, bool, bool]:
        return MENTION_KINDS.index(each.kind), is_prose(each.file.path), "test" in each.file.tags

    return sorted(left, key=order)


def grep_size(found: Collection[Occurrence]) -> int:
    """The characters that `rg -nw --heading` prints for them."""
    paths = {each.file.path for each in found}
    return sum(len(path) + 1 for path in paths) + sum(
        len(f"{each.line}:") + len(each.text) + 1 for each in found
    )


def _candidates(snapshot: Snapshot, name: str) -> list[File]:
    """The files that hold the name's rarest search term, or all of them if it has none."""
    holders = [snapshot.postings("body", term)[0] for term in terms(name) if name.isascii()]
    if not holders:
        return snapshot.files
    numbers = np.unique(snapshot.chunk_files[min(holders, key=len)])
    return list(map(snapshot.file_at, numbers.tolist()))


def _kept(file: File, name: str, word: re.Pattern[bytes]) -> tuple[Occurrence, ...]:
    return file.memo((Occurrence, name), lambda: tuple(_in_file(file, name, word)))


def _in_file(file: File, name: str, word: re.Pattern[bytes]) -> Iterator[Occurrence]:
    check_deadline()
    text = file.read_text()
    if name not in text:
        return
    source = text.encode()
    starts = [match.start() for match in word.finditer(source)]
    found: dict[int, set[MentionKind]] = {}
    line, counted = 1, 0
    for start, kind in zip(starts, _kinds_at(file, starts, len(source)), strict=True):
        line += source.count(b"\n", counted, start)
        counted = start
        found.setdefault(line, set()).add(_OF_REGION[kind])
    lines = text.split("\n") if found else []
    for line, each in found.items():
        kind = "translation" if is_translation(file.path) else min(each, key=MENTION_KINDS.index)
        yield Occurrence(file, line, kind, lines[line - 1])


def _kinds_at(file: File, offsets: list[int], size: int) -> list[int]:
    """As `kinds_by_offset`, without a step for each of the regions that hold none of these."""
    if not offsets:
        return []
    packed = file.regions
    distances, codes = np.frombuffer(packed, np.intc, len(packed) // 8 * 2).reshape(-1, 2).T
    starts = np.cumsum(distances)
    lengths, kinds = np.divmod(codes, 1 << regions.KIND_BITS)
    firsts, stops = np.searchsorted(offsets, (starts, starts + lengths))
    found = [regions.UNREAD] * len(offsets)
    for at in np.flatnonzero((firsts < stops) & (starts >= 0) & (starts + lengths <= size)):
        found[firsts[at] : stops[at]] = [int(kinds[at])] * (stops[at] - firsts[at])
    return found
