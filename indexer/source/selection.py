"""Which files are indexed: the default patterns, `ignore`, `allow`, and secrets."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..base.files import STORE_NAME
from ..base.gitignore import IgnorePattern, IgnorePatterns, Position
from ..errors import ScroogeError
from ..settings import Settings
from .defaults import DEFAULT_IGNORE, SECRETS
from .secrets import holds_secrets, is_secret

SECRET = "looks like a secret"
INTERNAL = "belongs to git or scrooge"
_INTERNAL_NAMES = (".git", STORE_NAME)


class _Verdict(NamedTuple):
    """What holds for a path, and so for everything below it."""

    internal: bool = False
    secret: bool = False
    ignored: str = ""  # the reason
    allowed: bool = False
    personally_allowed: bool = False

    @property
    def reason(self) -> str:
        if self.internal or self.secret:
            return INTERNAL if self.internal else SECRET
        return "" if self.allowed or self.personally_allowed else self.ignored


class _FolderState(NamedTuple):
    verdict: _Verdict
    secrets: Position
    ignore: Position
    allow: Position
    personal: Position
    among_secrets: bool = False

    def judge(self, name: str, is_folder: bool) -> _Verdict:
        name = composed(name)
        above, lower = self.verdict, name.lower()
        personal = self.personal.match(name, is_folder)
        secret = above.secret or is_secret(lower, is_folder, self.secrets, self.among_secrets)
        return _Verdict(
            above.internal or lower in _INTERNAL_NAMES,
            secret and not _names_it(personal),
            above.ignored or _why_ignored(self.ignore.match(name, is_folder), is_folder),
            _allows(self.allow.match(name, is_folder), above.allowed),
            _allows(personal, above.personally_allowed),
        )

    def enter(self, name: str) -> "_FolderState":
        name = composed(name)
        return _FolderState(
            self.judge(name, is_folder=True),
            self.secrets.enter(name.lower()),
            self.ignore.enter(name),
            self.allow.enter(name),
            self.personal.enter(name),
            self.among_secrets or holds_secrets(name.lower()),
        )


def composed(text: str) -> str:
    """The form in which names are compared. macOS tools often store `é` as `e` and an accent."""
    return normalize("NFC", text)


def _names_it(pattern: IgnorePattern | None) -> bool:
    """Allowing a folder, or `folder/*`, does not admit the secrets that lie in it."""
    return pattern is not None and not pattern.negated and bool(pattern.segments[-1].strip("*"))


def _allows(pattern: IgnorePattern | None, inherited: bool) -> bool:
    return inherited if pattern is None else not pattern.negated


def _why_ignored(pattern: IgnorePattern | None, is_folder: bool) -> str:
    if pattern is None or pattern.negated:
        return ""
    if pattern.text in DEFAULT_IGNORE:
        return DEFAULT_IGNORE[pattern.text] if pattern.folders_only == is_folder else ""
    return f"ignored by `{pattern.text}`"


class Selection:
    """Paths are relative, with forward slashes. What git ignores is for the caller to leave out."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def excluded(self, path: str) -> str:
        """Why this file is left out, or "" if it is in."""
        folder, _, name = path.rpartition("/")
        return self._folder(folder).judge(name, is_folder=False).reason

    def left_out(self, path: str) -> tuple[str, str]:
        """What is left out, and why: the outermost such folder, with a slash, or else the file."""
        folder, outermost = path.rpartition("/")[0], None
        while folder and self.prunes(folder):
            folder, outermost = folder.rpartition("/")[0], folder
        if outermost is None:
            return path, self.excluded(path)
        return f"{outermost}/", self._folder(outermost).verdict.reason

    def prunes(self, folder: str) -> bool:
        """Whether nothing below this folder can be in."""
        found = self._folder(folder)
        if not found.verdict.reason:
            return False
        may_return = found.personal.is_open or (found.allow.is_open and not found.verdict.secret)
        return found.verdict.internal or not may_return

    def allowed_ignored(self, root: Path) -> Iterator[str]:
        """The regular files on disk that `personal_allow` names, whether git ignores them or not.

        Only folders that a pattern can reach are listed. One that may match at any depth does
        not search the folders that `ignore` leaves out, since this runs for every request.
        """
        pending = [""] if self._settings.personal_allow else []
        count = 0
        while pending:
            prefix = pending.pop()
            folder = self._folder(prefix.removesuffix("/"))
            for entry in list_folder(root, prefix):
                path = prefix + entry.name
                if entry.is_dir(follow_symlinks=False):
                    if self._leads_to_allowed(path):
                        pending.append(f"{path}/")
                elif entry.is_file(follow_symlinks=False):
                    verdict = folder.judge(entry.name, is_folder=False)
                    if verdict.personally_allowed and not verdict.reason:
                        count += 1
                        if count > self._settings.max_files:
                            raise too_many_files(root, self._settings.max_files)
                        yield path

    def _leads_to_allowed(self, path: str) -> bool:
        folder = self._folder(path)
        verdict, personal = folder.verdict, folder.personal
        if verdict.internal:
            return False
        is_searched = personal.is_open and not verdict.ignored
        return verdict.personally_allowed or personal.is_named or is_searched

    @cached_property
    def _folders(self) -> dict[str, _FolderState]:
        settings = self._settings
        ignored = [*DEFAULT_IGNORE, *settings.ignore]
        lists = (SECRETS, ignored, settings.allow, settings.personal_allow)
        secrets, ignore, allow, personal = (
            IgnorePatterns(map(composed, each)).root for each in lists
        )
        return {"": _FolderState(_Verdict(), secrets, ignore, allow, personal)}

    def _folder(self, path: str) -> _FolderState:
        known = self._folders
        missing = []  # a loop, since a tree may be deeper than Python's stack
        while path not in known:
            missing.append(path)
            path = path.rpartition("/")[0]
        folder = known[path]
        for each in reversed(missing):
            folder = known[each] = folder.enter(each.rpartition("/")[2])
        return folder


def list_folder(root: Path, prefix: str) -> list[os.DirEntry[str]]:
    """A folder's entries by name; none if it is unreadable or a repository of its own."""
    try:
        with os.scandir(root / prefix) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        return []
    return [] if prefix and any(entry.name == ".git" for entry in entries) else entries


def too_many_files(root: Path, limit: int) -> ScroogeError:
    return ScroogeError(
        f"{root} has more than {limit:,} files to index (the limit `max_files`); "
        "leave some out with `scrooge config ignore PATTERN`"
    )
