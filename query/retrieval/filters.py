"""Which chunks a search may return. Filters apply before ranking, so they cost no results."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.languages import KINDS, LANGUAGES, TAGS
from ..arguments.globs import files_matching
from ..arguments.modules import files_by_module, module_files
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
            files &= np.isin(numbers, files_matching(snapshot, self.path, rev))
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


def _unknown(name: str, value: str, known: Collection[str]) -> ScroogeError:
    listed = known if len(known) <= MOST_LISTED else get_close_matches(value, known, 5, 0)
    lead = "give one of" if listed is known else "the nearest are"
    return ScroogeError(f"unknown {name} {value!r:.60}; {lead} {show_path(', '.join(listed))}")
