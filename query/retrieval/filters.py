"""Which chunks a search may return. Filters apply before ranking, so they never starve it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

import numpy as np

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.languages import KINDS, LANGUAGES, TAGS
from ..arguments.paths import composed, index_path, is_folder, why_not_indexed
from .catalog import marked

if TYPE_CHECKING:
    from ..tools.base import Call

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

    def allowed(self, call: Call) -> np.ndarray:
        """By chunk number: whether it is live and passes every filter."""
        view = call.snapshot
        files = view.ranks > 0
        if self.language:
            wanted = self.language.lower()
            files &= np.array([each == wanted for each in view.column("language")], bool)
        if self.module:
            files &= _in_module(call, self.module)
        if self.path:
            files &= _under_path(call, self.path)
        chunks = files[view.chunk_files] if str(self) else view.live_chunks
        for field, value in (("kind", self.kind), *(("tag", tag) for tag in self.tags)):
            if value:
                chunks = chunks & marked(view, field, [value.lower()])
        return chunks


def _in_module(call: Call, module: str) -> np.ndarray:
    view = call.snapshot
    modules = view.memo("file modules", lambda: list(map(view.modules.of, view.column("path"))))
    known = sorted({modules[number] for number in view.file_numbers} - {""})
    named = {composed(each): each for each in known}
    wanted = named.get(composed(module)) or named.get(composed(f":{module}"))
    wanted = wanted or index_path(call.snapshot, module)
    if wanted not in known:
        if not wanted or is_folder(call.snapshot, wanted):  # such as a Gradle module's
            return _under_path(call, module)
        if not known:
            raise ScroogeError("this repository has no modules; filter by path instead")
        raise _unknown("module", module, known)
    return np.array([each == wanted for each in modules], bool)


def _under_path(call: Call, argument: str) -> np.ndarray:
    """A file or folder; failing that a glob, or any part of a path."""
    view = call.snapshot
    path = index_path(call.snapshot, argument)
    paths, folder = view.column("path"), f"{path}/" if path else ""
    part, glob = composed(argument), composed(path).replace("**/", "*")
    for test in (
        lambda each: each == path or each.startswith(folder),
        lambda each: part in composed(each),
        lambda each: any(fnmatchcase(composed(each), start + glob) for start in ("", "*/")),
    ):
        found = np.array(list(map(test, paths)), bool) & (view.ranks > 0)
        if found.any():
            return found
    raise ScroogeError(why_not_indexed(call.snapshot, path, call.rev))


def _unknown(name: str, value: str, known: Collection[str]) -> ScroogeError:
    from difflib import get_close_matches

    listed = known if len(known) <= MOST_LISTED else get_close_matches(value, known, 5, 0)
    lead = "give one of" if listed is known else "the nearest are"
    return ScroogeError(f"unknown {name} {value!r:.60}; {lead} {show_path(', '.join(listed))}")
