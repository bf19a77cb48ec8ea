"""The definitions of some files, the most relied-on first."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count, islice
from math import log2, sqrt
from typing import NamedTuple

import numpy as np

from ...indexer.extract.model import DEFINITION, Chunk
from ...indexer.languages import CALLABLE_KINDS, is_code
from ...indexer.languages.display import constructor_name, is_private
from ...indexer.rank.graph import AUXILIARY_SHARE, Graph
from ...indexer.rank.links import is_offered, name_hash
from ..deadline import check_deadline
from ..index.roles import role_paths
from ..index.snapshot import File, Snapshot, Symbol
from ..manifests.connections import reaches
from .own_source import own_source

FOCUS = 50  # the focused files start with this many times the rank of all others together
INITIAL_SHARE = 0.4  # how much of a file's starting rank, which its size sets, counts here
PRIVATE = 0.1
CONSTANT = 0.5
# In lines. A short definition tells less about the code, however often it is used.
LEAST_SIZE, FULL_SIZE = 8, 400
SIZE_POWER = 0.4
UNLINKED_USE = 0.3  # the weight of a member's name in a file that has no link to its own
# The nth member scores MEMBER / n**MEMBER_POWER of its owner, as a few names cost little.
MEMBER = 2.5
MEMBER_POWER = 1.5
MOST_MEMBERS = 24  # of one type, in brief
# Members that any type may have, and that say nothing of this one.
_ROUTINE = re.compile(r"__\w+__|[eE]quals|hashCode|GetHashCode|[tT]oString|component\d+|fmt")


@dataclass(eq=False)
class MapEntry:
    """A definition with its overloads."""

    file: File
    chunks: list[Chunk]
    owner: "MapEntry | None" = None
    members: list["MapEntry"] = field(default_factory=list)

    @cached_property
    def chunk(self) -> Chunk:
        """An implementation, rather than a declaration of it."""
        return max(self.chunks, key=_length)

    @cached_property
    def is_private(self) -> bool:
        owner_kind = self.owner.chunk.kind if self.owner else ""
        return is_private(self.file.language, self.chunk.name, self.chunk.signature, owner_kind)

    @cached_property
    def is_routine(self) -> bool:
        """A constructor, a member such as `toString`, or a preview for an IDE."""
        name = self.chunk.name
        if self.owner and self.chunk.kind in CALLABLE_KINDS:
            constructors = constructor_name(self.file.language), self.owner.chunk.name
            if name in (*constructors, "constructor") or _ROUTINE.fullmatch(name):
                return True
        return "Preview" in name and any("Preview" in each for each in self.chunk.annotations)


class Focus(NamedTuple):
    files: Sequence[File] = ()
    symbols: Sequence[Symbol] = ()


class Importance:
    def __init__(self, snapshot: Snapshot, focus: Focus) -> None:
        self._postings = cache(snapshot.postings)
        self._chunk_files = snapshot.chunk_files
        self._groups = snapshot.memo(_groups, lambda: _groups(snapshot))
        self._graph = graph = snapshot.memo("graph", lambda: _graph_of(snapshot))
        focused = {each.number for each in focus.files}
        focused |= {each.file.number for each in focus.symbols}
        self._named = {(each.file.number, each.chunk.qualified) for each in focus.symbols}
        start = graph.start(graph.weights)
        inside = np.isin(np.arange(graph.size), list(focused))
        if focused:
            start = np.where(inside, 0, np.floor(start / FOCUS)) + graph.start(
                graph.weights * inside
            )
        rank = graph.rank(start)
        self._earnings = graph.earnings(rank)
        self._rank = rank - start * np.where(inside, 0, 1 - INITIAL_SHARE)
        self._is_source = snapshot.memo(own_source, lambda: own_source(snapshot)) | inside
        self._scores = (self._rank * np.where(self._is_source, 1, AUXILIARY_SHARE)).tolist()

    def is_source(self, file: File) -> bool:
        """Whether it is the project's own code, or in focus."""
        return bool(self._is_source[file.number])

    def of_file(self, file: File) -> float:
        """No definition in the file scores higher."""
        return self._scores[file.number]

    def entries(
        self, files: Sequence[File], members: bool = True, in_brief: bool = True
    ) -> Iterator[MapEntry]:
        """A file is read only once one of its definitions could be next.

        `in_brief` leaves out what is routine, and all but the main members of a large type.
        """
        order = count()
        waiting: list[tuple[float, int, File | MapEntry]] = [
            (-self.of_file(file), next(order), file) for file in files if is_code(file.language)
        ]
        heapq.heapify(waiting)
        while waiting:
            check_deadline()
            score, _, item = heapq.heappop(waiting)
            if isinstance(item, MapEntry):
                yield item
                found = self._members(item, -score) if members else ()
            else:
                found = self._definitions(item, -score)
            if in_brief:
                found = (
                    each for each in found if self._is_named(each[1]) or not each[1].is_routine
                )
                found = islice(found, MOST_MEMBERS if isinstance(item, MapEntry) else None)
            for score, entry in found:
                heapq.heappush(waiting, (-score, next(order), entry))

    def _definitions(self, file: File, ceiling: float) -> Iterator[tuple[float, MapEntry]]:
        """Each gets the rank from uses of its name. The file's other rank is split by size."""
        entries = [each for each in _entries(file) if _stands_alone(each)]
        earned: defaultdict[int, float] = defaultdict(float)
        for row in self._offers(file):
            earned[int(self._graph.offers.names[row])] += self._earnings[row]
        names = [name_hash(each.chunk.name) for each in entries]
        sizes = list(map(_size, entries))
        rank = self._rank[file.number]
        per_line = (rank - sum(earned[name] for name in set(names))) / max(1, sum(sizes))
        for entry, name, size in zip(entries, names, sizes, strict=True):
            share = (earned[name] + per_line * size / self._commonness(entry)) / rank
            share *= min(1, max(size, LEAST_SIZE) / FULL_SIZE) ** SIZE_POWER
            share *= PRIVATE if entry.is_private else 1
            share *= AUXILIARY_SHARE if "test" in entry.chunk.tags else 1
            share *= CONSTANT if entry.chunk.kind == "constant" else 1
            yield ceiling * (1 if self._is_named(entry) else share), entry

    def _members(self, owner: MapEntry, score: float) -> Iterator[tuple[float, MapEntry]]:
        members = [each for each in owner.members if not _stands_alone(each)]
        clients = self._clients(owner.file) if members else np.zeros(0)

        def is_minor(member: MapEntry) -> bool:
            return (member.is_private or member.is_routine) and not self._is_named(member)

        def worth(member: MapEntry) -> tuple[bool, float]:
            if is_minor(member):
                return False, -1 / _size(member)
            users = self._postings("uses", member.chunk.name)[0]
            users = self._related(member.file, users)
            use = (clients[users].sum() + UNLINKED_USE * len(users) + 2) / self._commonness(member)
            return self._is_named(member), use * log2(1 + _size(member))

        for place, member in enumerate(sorted(members, key=worth, reverse=True), 1):
            share = MEMBER / place**MEMBER_POWER
            yield score * share * (PRIVATE if is_minor(member) else 1), member

    def _commonness(self, entry: MapEntry) -> float:
        files = self._chunk_files[self._postings("symbol", entry.chunk.name)[0]]
        return sqrt(max(1, len(self._related(entry.file, files)) / len(entry.chunks)))

    def _related(self, file: File, numbers: np.ndarray) -> np.ndarray:
        """Of these files, those in which a name may mean what it does in that one."""
        groups = self._groups
        return numbers if groups is None else numbers[groups[numbers] == groups[file.number]]

    def _offers(self, file: File) -> range:
        return range(*np.searchsorted(self._graph.offers.files, [file.number, file.number + 1]))

    def _clients(self, file: File) -> np.ndarray:
        """By file number: whether that file uses something from this one, or is this one."""
        graph = self._graph
        clients = np.zeros(graph.size, bool)
        keys = graph.offers.keys[self._offers(file)]
        clients[graph.uses.files[np.isin(graph.uses.keys, keys)]] = True
        clients[file.number] = True
        return clients

    def _is_named(self, entry: MapEntry) -> bool:
        """Whether the focus names it, or one of its members."""
        named = (entry.file.number, entry.chunk.qualified) in self._named
        return named or (bool(self._named) and any(map(self._is_named, entry.members)))


def _graph_of(snapshot: Snapshot) -> Graph:
    return Graph(snapshot, role_paths(snapshot), snapshot.memo(_groups, lambda: _groups(snapshot)))


def _groups(snapshot: Snapshot) -> np.ndarray | None:
    """By file number: one number for repositories that use each other. None for a lone one."""
    if len(snapshot.parts) == 1:
        return None
    group_of = {prefix: number for number, prefix in enumerate(sorted(snapshot.parts))}
    for prefix, reach in reaches(snapshot).items():
        if prefix or snapshot.repo.is_git:  # a folder holds its clones without joining them
            merged = {group_of[each] for each in reach}
            group_of = {key: min(merged) if n in merged else n for key, n in group_of.items()}
    sizes = [len(part.ranks) for part in snapshot.parts.values()]
    return np.repeat(np.array([group_of[each] for each in snapshot.parts], np.uint32), sizes)


def _entries(file: File) -> list[MapEntry]:
    """Owners are found by name, as Go and Rust define methods outside their type."""
    overloads: defaultdict[str, list[Chunk]] = defaultdict(list)
    for chunk in file.chunks:
        is_local = chunk.parent >= 0 and file.chunks[chunk.parent].kind in CALLABLE_KINDS
        if chunk.role == DEFINITION and not is_local:
            overloads[chunk.qualified].append(chunk)
    found = {
        qualified: MapEntry(file, [each for each in chunks if each.kind != "extension"] or chunks)
        for qualified, chunks in overloads.items()
    }
    for qualified, entry in found.items():
        if owner := found.get(qualified.removesuffix(entry.chunk.name)[:-1]):
            entry.owner = owner
            owner.members.append(entry)
    return list(found.values())


def _stands_alone(entry: MapEntry) -> bool:
    return entry.owner is None or is_offered(entry.chunk)


def _length(chunk: Chunk) -> int:
    return chunk.last - chunk.line + 1


def _size(entry: MapEntry) -> int:
    """In lines, with members that lie outside it and without the types that lie inside."""
    own = entry.chunk
    size = _length(own)
    for member in entry.members:
        is_inside = own.first <= member.chunk.first <= own.last
        if is_inside and _stands_alone(member):
            size -= _length(member.chunk)
        elif not is_inside and not _stands_alone(member):
            size += _length(member.chunk)
    return max(1, size)
