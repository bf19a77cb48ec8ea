"""Finds and opens the repositories inside a repository or folder, each with its own settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...indexer.base.process import allow_open_files
from ...indexer.base.shorten import shorten
from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError, storage_errors
from ...indexer.git.command import git
from ...indexer.git.nested import open_nested
from ...indexer.git.repository import Repository
from ...indexer.git.revisions import resolve_commit
from ...indexer.settings import Settings, load_settings
from ...indexer.source.secrets import holds_secrets
from ...indexer.source.selection import Selection
from ...indexer.source.walk import walk_folder
from ..deadline import CancelledError, check_cancelled
from .snapshot import Snapshot

if TYPE_CHECKING:
    from .session import Session

# Gets one repository's snapshot, of a commit or else of its work tree.
Opener = Callable[["Session", Settings, str | None], Snapshot]

LONGEST_NAMES = 60  # characters for each reason, beyond which repositories are only counted
LONGEST_REASON = 160
MOST_REASONS = 3


class Gathering:
    """One walk from the top down. A repository that cannot be opened is left out, with a reason.

    With a `rev`, a submodule is taken at the commit that is recorded for it, and a folder's
    clones each at their own revision of that name. `later` is a snapshot that the result is to be
    compared with.
    """

    def __init__(
        self,
        session: Session,
        top: Snapshot,
        open_one: Opener,
        rev: str | None = None,
        later: Snapshot | None = None,
    ) -> None:
        self.parts: dict[str, Snapshot] = {"": top}
        self.left_out: dict[str, str] = {}
        self.notes: list[str] = []
        self._session, self._open_one, self._rev, self._later = session, open_one, rev, later
        self._most = top.settings.max_repositories
        self._lacking: list[str] = []  # those that lack `rev`
        allow_open_files()
        pending = [""]
        for prefix in pending:
            pending += self._open_inside(prefix)
        if rev is not None and not top.repo.is_git and {*self._inside("")} <= {*self._lacking}:
            raise ScroogeError(f"no repository in {top.repo.root} has a revision {rev!r}")
        if later:
            self._match(later)
        elif rev is not None and not top.repo.is_git and top.has_own_files:
            self.notes.append("files outside the repositories are as on disk")

    def notices(self) -> list[str]:
        """Such as `not searched: lib (submodule not checked out)`, and each repository's own."""
        by_reason: dict[str, list[str]] = {}
        for path, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(path)
        groups = [f"{_names(paths)} ({reason})" for reason, paths in by_reason.items()]
        if rest := sum(map(len, list(by_reason.values())[MOST_REASONS:])):
            groups[MOST_REASONS:] = [f"{rest} more (see status)"]
        return [*([f"not searched: {', '.join(groups)}"] if groups else []), *self.notes]

    def _inside(self, prefix: str) -> list[str]:
        """The paths of the repositories in one part, but for those that its settings leave out."""
        part = self.parts[prefix]
        if not part.nested or not part.settings.max_repositories or part.repo.is_bare:
            return []
        rules = part.memo(Selection, lambda: Selection(part.settings))
        return [prefix + path for path in part.nested if not rules.prunes(path)]

    def _open_inside(self, prefix: str) -> list[str]:
        """Returns the prefixes of the new parts."""
        holder, found = self.parts[prefix], self._checked_out(self._inside(prefix))
        limit = min(self._most, holder.settings.max_repositories)
        if len(found) > min(limit, self._most + 1 - len(self.parts)):
            if not holder.repo.is_git and not holder.has_own_files:
                raise ScroogeError(
                    f"{holder.repo.root} holds {len(found):,} repositories, over the limit of "
                    f"{limit} (max_repositories); run scrooge inside one, leave some out with "
                    "`scrooge config ignore NAME`, or raise the limit"
                )
            self.left_out |= dict.fromkeys(found, f"over max_repositories, {limit}")
            return []
        for path, repo in found.items():
            try:
                self._open(path, repo, self._commit(path, repo, holder, prefix))
            except CancelledError:
                raise
            except ScroogeError as error:
                cause = str(error).replace(str(repo.root), path)
                self.left_out[path] = shorten(" ".join(cause.split()), LONGEST_REASON)
        opened = [f"{path}/" for path in found if f"{path}/" in self.parts]
        self.notes += _futile_patterns(holder.settings, prefix, opened)
        return opened

    def _checked_out(self, paths: list[str]) -> dict[str, Repository]:
        """One worktree of each repository, the main one if it is among them."""
        top, found = self._session.repo, {}
        for path in paths:
            try:
                if any(map(holds_secrets, path.lower().split("/"))):
                    raise ScroogeError("named like a folder of secrets")
                found[path] = open_nested(top, top.root / path)
            except ScroogeError as error:
                self.left_out[path] = str(error)
        taken: dict[Path | None, str] = {
            part.repo.common_dir: prefix[:-1] or "." for prefix, part in self.parts.items()
        }
        for path in sorted(found, key=lambda path: found[path].git_dir != found[path].common_dir):
            if (first := taken.setdefault(found[path].common_dir, path)) != path:
                self.left_out[path] = f"another worktree of {show_path(first)}"
        return {path: repo for path, repo in found.items() if path not in self.left_out}

    def _commit(self, path: str, repo: Repository, holder: Snapshot, prefix: str) -> str | None:
        if self._rev is None:
            return None
        wanted = holder.nested[path.removeprefix(prefix)] if holder.repo.is_git else self._rev
        try:
            commit = resolve_commit(repo, wanted)
        except ScroogeError:
            self._lacking.append(path)
            missing = "the recorded commit" if holder.repo.is_git else repr(wanted)
            raise ScroogeError(f"lacks {missing}") from None
        later = self._later and self._later.parts.get(f"{path}/")
        if holder.repo.is_git or not later or later.commit in (None, commit):
            return commit
        # As for one repository, a branch's later commits must not seem undone.
        fork = git(repo, "merge-base", commit, str(later.commit), accept=(0, 1)).decode().strip()
        if fork in ("", commit, later.commit):
            return commit
        self.notes.append(
            f"{wanted} has diverged in {show_path(path)}: compared with the merge base"
        )
        return fork

    @storage_errors()
    def _open(self, path: str, repo: Repository, commit: str | None) -> None:
        check_cancelled()
        session, settings = self._session.inner(repo), load_settings(repo)
        if not self.parts[""].settings.vectors:
            settings = replace(settings, vectors=False)
        store = session.store
        self.parts[f"{path}/"] = store.repairing(lambda: self._open_one(session, settings, commit))
        own = filter(None, [*settings.notices, store.notice])
        self.notes += (f"in {show_path(path)}, {notice}" for notice in own)

    def _match(self, later: Snapshot) -> None:
        """A repository on one side only would seem to be added or removed whole."""
        for prefix in [each for each in self.parts if each.startswith(_prefixes(later.left_out))]:
            del self.parts[prefix]
        missing = {p[:-1]: part for p, part in later.parts.items() if p not in self.parts}
        missing = {path: part for path, part in missing.items() if part.commit}
        for path, part in missing.items():
            self._open(path, part.repo, part.commit)
        kept = {*later.left_out, *(prefix[:-1] for prefix in later.parts)}
        if gone := [path for path in self.left_out if path not in kept]:
            self.notes.append(
                f"removed submodule {_names(gone)}: its users were not examined, and are in no "
                "count; grep for them"
            )
        self.left_out = {}  # `later` has named its own, and the rest are named here
        if missing and self._rev != "HEAD":
            self.notes.append(f"without {self._rev}, so compared with HEAD: {_names([*missing])}")
        elif lacking := [path for path in missing if path in self._lacking]:
            self.notes.append(
                f"without the recorded commit, so compared with HEAD: {_names(lacking)}"
            )


def holds_clones(folder: Path, settings: Settings) -> bool:
    """For a folder outside git. It needs no index, and writes nothing."""
    paths = walk_folder(folder, Selection(settings), settings.max_files)
    return any(os.path.lexists(folder / path / ".git") for path in paths)


def _futile_patterns(settings: Settings, prefix: str, inside: list[str]) -> Iterator[str]:
    """Whoever ignores a path in another repository would take it for left out."""
    patterns = [prefix + each.removeprefix("/") for each in settings.ignore]
    for folder in inside:
        if any(each.startswith(folder) and each != folder for each in patterns):
            yield f"ignore does not reach into {show_path(folder[:-1])}; set it there"


def _prefixes(paths: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{path}/" for path in paths)


def _names(paths: list[str]) -> str:
    names = " ".join(map(show_path, paths))
    if len(paths) == 1 or len(names) <= LONGEST_NAMES:
        return names
    return f"{shorten(show_path(paths[0]), LONGEST_NAMES)} and {count_of(len(paths) - 1, 'other')}"
