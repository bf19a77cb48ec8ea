"""Keeps names from crossing between joined repositories that have nothing to do with each other.

A file is resolved in a snapshot of only the repositories that its own can use, its *reach*. So no
rule of any language needs to know of repositories.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from ..index.snapshot import File, Snapshot, Symbol
from ..manifests.connections import reaches

R = TypeVar("R")


class Reaches(Generic[R]):
    """One request's resolvers, one for each reach. A lone repository has only `own`."""

    def __init__(self, snapshot: Snapshot, own: R, make: Callable[[Snapshot], R]) -> None:
        self._snapshot = snapshot
        self._own = own
        self._make = make
        self._made: dict[Snapshot, R] = {snapshot: own}
        self._is_alone = len(snapshot.whole.parts) == 1

    def of(self, file: File) -> R:
        """The resolver for the names in a file."""
        return self._own if self._is_alone else self._within(self._reach(file.path))

    def sees(self, file: File, path: str) -> bool:
        """Whether a name in the file can mean something at this path."""
        return self._is_alone or self._snapshot.whole.prefix_of(path) in self._reach(file.path)

    def seeing(self, symbols: Sequence[Symbol]) -> Iterator[tuple[R, Sequence[Symbol]]]:
        """Each resolver whose files may use some of these symbols, with those."""
        if self._is_alone:
            yield self._own, symbols
            return
        whole = self._snapshot.whole
        homes = [whole.prefix_of(each.file.path) for each in symbols]
        prefixes = (key for key, part in self._snapshot.parts.items() if part.has_own_files)
        for reach in dict.fromkeys(map(self._reach, prefixes)):
            if seen := [each for each, home in zip(symbols, homes, strict=True) if home in reach]:
                yield self._within(reach), seen

    def _reach(self, path: str) -> frozenset[str]:
        whole = self._snapshot.whole
        return reaches(whole)[whole.prefix_of(path)]

    def _within(self, reach: frozenset[str]) -> R:
        snapshot = self._snapshot.whole.only(reach)
        if snapshot not in self._made:
            self._made[snapshot] = self._make(snapshot)
        return self._made[snapshot]
