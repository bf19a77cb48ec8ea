"""Which chunks a search may return. Filters apply before ranking, so they cost no results."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from os.path import isabs

import numpy as np

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.languages import KINDS, LANGUAGES, TAGS
from ..arguments.globs import PathFilter, across_folders, split_negation
from ..arguments.modules import files_by_module, module_files
from ..arguments.paths import files_at, index_path, why_not_indexed
from ..index.snapshot import Snapshot
from .catalog import chunks_with

MOST_LISTED = 40  # choices, in an error


@dataclass(frozen=True, kw_only=True)
class Filters:
    module: str | None = None
    language: str | None = None
    kind: str | None = None
    tags: Sequence[str] = ()
    path: str | None = None

    def __str__(self) -> str:
        given = vars(self) | {"tags": ",".join(self.tags)}
        return show_path(" ".join(f"{name}={value}" for name, value in given.items() if value))

    def check(self) -> None:
        """Refuse what is wrong in any repository, before an index is built for it."""
        for name, values, known in (
            ("language", [self.language], LANGUAGES),
            ("kind", [self.kind], KINDS),
            ("tag", self.tags, TAGS),
        ):
            for value in values:
                if value and value.lower() not in known:
                    raise _unknown(name, value, known)

    def allowed(self, snapshot: Snapshot, rev: str | None = None) -> np.ndarray:
        """By chunk number: whether it is live and passes every filter."""
        if not any(vars(self).values()):
            return snapshot.live_chunks
        files, numbers = snapshot.ranks > 0, np.arange(len(snapshot.ranks))
        if self.language:
            wanted = self.language.lower()
            files &= np.array([each == wanted for each in snapshot.column("language")], bool)
        if self.module:
            files &= np.isin(numbers, _in_module(snapshot, self.module))
        if self.path:
            files &= np.isin(numbers, _under_path(snapshot, self.path, rev))
        chunks = files[snapshot.chunk_files]
        for field, value in (("kind", self.kind), *(("tag", tag) for tag in self.tags)):
            if value:
                chunks &= chunks_with(snapshot, field, [value.lower()])
        return chunks


def _in_module(snapshot: Snapshot, module: str) -> list[int]:
    if found := module_files(snapshot, module):
        return found
    if known := sorted(files_by_module(snapshot)):
        raise _unknown("module", module, known)
    raise ScroogeError("this repository has no modules; filter by path instead")


def _under_path(snapshot: Snapshot, argument: str, rev: str | None) -> list[int]:
    """The files at a path, or else those that it matches as a pattern."""
    if found := files_at(snapshot, index_path(snapshot, argument)):
        return found
    sign, text = split_negation(argument)
    path, paths = index_path(snapshot, text), snapshot.column("path")
    is_anchored = isabs(text) or text.startswith(("./", "../"))
    pattern = f"./{path}" if is_anchored else text

    def matching(pattern: str) -> list[int]:
        accepts = PathFilter((), sign + pattern).accepts
        return [number for number in snapshot.file_numbers if accepts(paths[number])]

    if (found := matching(pattern)) or sign:
        return found
    # If `src/*.py` matches nothing in `src` itself, the folders below it are meant.
    with suppress(ScroogeError):  # it may have too many stars for that
        if found := matching(across_folders(path)):
            return found
    raise ScroogeError(why_not_indexed(snapshot, path, rev))


def _unknown(name: str, value: str, known: Collection[str]) -> ScroogeError:
    listed = known if len(known) <= MOST_LISTED else get_close_matches(value, known, 5, 0)
    lead = "give one of" if listed is known else "the nearest are"
    return ScroogeError(f"unknown {name} {value!r:.60}; {lead} {show_path(', '.join(listed))}")
