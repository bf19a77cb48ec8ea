"""Change settings files, keeping the user's comments. Each function says what it did."""

import os
import stat
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unicodedata import normalize

import tomlkit
from filelock import FileLock
from tomlkit.items import Array

from ...indexer.base.files import make_scrooge_home, write_atomic
from ...indexer.errors import ScroogeError
from ...indexer.git.repository import Repository
from ...indexer.settings import Settings
from ...indexer.settings.file import MAX_BYTES, apply_text, loosens, parse, read_text
from ...indexer.settings.patterns import ADVICE, OUTSIDE, Resolved, resolve
from ...indexer.settings.values import (
    PATTERN_KEYS,
    SWITCHES,
    SettingsFile,
    SettingsScope,
    apply_files,
    apply_overrides,
    check_key,
    checked,
    settings_files,
)
from ...indexer.source.defaults import DEFAULT_IGNORE
from .hidden import hidden_match


class SettingsEditor:
    """With no `scope`, writes go to the repository's file and removals also to the local one."""

    def __init__(self, repo: Repository | None, scope: SettingsScope | None) -> None:
        self._repo = repo
        self._files = settings_files(repo)
        self._targets = [
            file
            for file in self._files
            if file.scope == scope or (scope is None and file.scope != "global")
        ]

    def set(self, key: str, text: str) -> list[str]:
        file = self._targets[0]
        value = _parse_value(key, text)
        if key in PATTERN_KEYS:
            value = [self._usable(key, pattern) for pattern in value]
        below = self._below(file)
        if file.scope == "repository" and key not in SWITCHES and loosens(below, key, value):
            raise ScroogeError(
                f"a repository's file cannot loosen {key} past {getattr(below, key):,}; "
                "add --local or --global to make it a personal setting"
            )
        apply_overrides(below, {key: value})  # raises if the value is not valid
        with self._editing(file) as document:
            document[key] = value
        return [f"set {key} = {tomlkit.item(value).as_string()} in {file.path}"]

    def ignore(self, pattern: str) -> list[str]:
        pattern = self._usable("ignore", pattern)
        # `allow` wins, so the same pattern there would undo this one.
        return [*self._drop(pattern, "allow"), self._add(self._targets[0], "ignore", pattern)]

    def allow(self, pattern: str) -> list[str]:
        pattern = self._usable("allow", pattern)
        file = self._targets[0]
        is_shared = file.scope == "repository"
        if is_shared and self._repo and (hidden := hidden_match(self._repo, pattern)):
            added = self._add(self._files[-1], "allow", pattern)
            return [f"{hidden}, so this is a personal setting (--local)", added]
        return [self._add(file, "allow", pattern)]

    def remove(self, pattern: str) -> list[str]:
        for each in (self._resolved(pattern).pattern, pattern):
            if removed := self._drop(each, "ignore") + self._drop(each, "allow"):
                return removed
        for default in (pattern, f"{pattern}/"):
            if default in DEFAULT_IGNORE:
                return [self._add(self._targets[0], "ignore", f"!{default}")]
        searched = " or ".join(str(file.path) for file in self._targets)
        raise ScroogeError(f"{pattern!r} is not in {searched}; see `scrooge config show`")

    def reset(self, key: str | None) -> list[str]:
        changes = []
        for file in self._targets:
            try:
                present = parse(file, read_text(file))
            except ScroogeError:
                if key:
                    raise
                changes.append(_back_up(file.path))
                continue
            if keys := [each for each in present if key in (None, each)]:
                with self._editing(file, check=False) as document:
                    for each in keys:
                        del document[each]
                changes.append(f"removed {', '.join(keys)} from {file.path}")
        if key and not changes:
            check_key(key)
        return changes or ["nothing to reset"]

    def _resolved(self, pattern: str) -> Resolved:
        """On a command line, `./` and `../` start from the working folder."""
        roots, here = self._targets[0].roots, Path.cwd()
        is_inside = roots and here.is_relative_to(roots[0])
        return resolve(pattern, roots, here.relative_to(roots[0]).as_posix() if is_inside else "")

    def _usable(self, key: str, typed: str) -> str:
        checked(key, [typed])
        pattern, fault = self._resolved(typed)
        # In the global file, an absolute path applies to the repository that it leads into.
        is_absolute = os.path.isabs(os.path.expanduser(typed.removeprefix("!")))
        may_be_outside = is_absolute and self._targets[0].scope == "global"
        if fault and not (fault == OUTSIDE and may_be_outside):
            raise ScroogeError(f"{typed!r} {fault}, so it can match nothing; {ADVICE}")
        return pattern

    def _add(self, file: SettingsFile, key: str, pattern: str) -> str:
        with self._editing(file) as document:
            patterns = document.setdefault(key, tomlkit.array())
            if isinstance(patterns, Array):  # anything else fails the check that follows
                if pattern in patterns:
                    return f"{pattern} is already in {key} in {file.path}"
                patterns.append(pattern)
        return f"added {pattern} to {key} in {file.path}"

    def _drop(self, pattern: str, key: str) -> list[str]:
        changes = []
        for file in self._targets:
            with self._editing(file) as document:
                patterns = document.get(key)
                if not isinstance(patterns, Array):
                    continue
                wanted = _meaning(pattern, file)
                same = [each for each in patterns if _meaning(str(each), file) == wanted]
                for each in same:
                    patterns.remove(each)
                if same:
                    changes.append(f"removed {pattern} from {key} in {file.path}")
        return changes

    def _below(self, file: SettingsFile) -> Settings:
        """The settings that `file` overrides."""
        return apply_files(self._files[: self._files.index(file)])

    @contextmanager
    def _editing(self, file: SettingsFile, check: bool = True) -> Iterator[tomlkit.TOMLDocument]:
        """The file as a document, written back if it has changed and is valid."""
        with FileLock(make_scrooge_home() / "settings.lock"):
            before = read_text(file)
            parse(file, before)  # a broken file raises the same error here as in a query
            document = tomlkit.parse(before)
            yield document
            after = tomlkit.dumps(document)
            if check:
                apply_text(self._below(file), file, after)
            if after != before:
                _write(file, after)


def _parse_value(key: str, text: str) -> Any:
    """A value as typed on a command line: TOML, or else a bare word."""
    if key == "personal_allow":
        raise ScroogeError("personal_allow is not set by name; use `scrooge config allow --local`")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        value = {"true": True, "false": False}.get(text.lower(), text)
    if key in PATTERN_KEYS and not isinstance(value, list):
        value = [value if isinstance(value, str) else text]
    checked(key, value)
    return value


def _meaning(pattern: str, file: SettingsFile) -> str:
    """Equal for two spellings of one pattern."""
    return normalize("NFC", resolve(pattern, file.roots).pattern)


def _write(file: SettingsFile, text: str) -> None:
    path = Path(os.path.realpath(file.path))  # a personal file may be a link into dotfiles
    mode = None if file.scope == "repository" else 0o600
    if path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
        if b"\r\n" in path.read_bytes():
            text = text.replace("\n", "\r\n")
    if len(text.encode()) > MAX_BYTES:
        raise ScroogeError(f"{path} would be over {MAX_BYTES:,} bytes; name whole folders")
    if text.strip() or file.path.is_symlink():
        write_atomic(path, text.encode(), mode)
    else:
        path.unlink()


def _back_up(path: Path) -> str:
    backup = path
    while os.path.lexists(backup):
        backup = backup.with_name(f"{backup.name}.bak")
    path.rename(backup)
    return f"moved {path}, which cannot be read, to {backup.name}"
