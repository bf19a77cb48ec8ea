"""Applies entries to the user's files, and takes them out again without a trace."""

import codecs
import os
import shutil
import stat
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tomlkit.exceptions import TOMLKitError

from ....indexer.base.files import make_scrooge_home, scrooge_home, write_atomic
from ....indexer.errors import ScroogeError
from ....indexer.git.repository import Repository
from .entries import ConfigEntry

OUTDATED = "it is out of date"
_UNUSABLE = (OSError, ValueError, RecursionError, TOMLKitError)
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class ConfigChange(NamedTuple):
    """An entry going in or out. The file is read each time, as agents rewrite theirs often."""

    owner: str  # the agent's title
    entry: ConfigEntry
    repo: Repository | None  # the project whose file it is
    remove: bool = False

    def __str__(self) -> str:
        return f"{self.owner}: {self.entry.what} in {self.shown_path}"

    @property
    def shown_path(self) -> str:
        path = self.entry.path
        if self.repo and path.is_relative_to(self.repo.root):
            return path.relative_to(self.repo.root).as_posix()
        if path.is_relative_to(Path.home()):
            return f"~/{path.relative_to(Path.home()).as_posix()}"
        return str(path)

    def is_in(self) -> bool:
        try:
            return self._holds(self._text())
        except _UNUSABLE as error:
            raise self._refusal(error) from None

    def problem(self) -> str | None:
        """Why the entry would not work, if it is in the file."""
        try:
            if not self._holds(text := self._text()):
                return None
            for program in self.entry.programs(text):
                if not shutil.which(program):
                    return f"{program} cannot be found"
            return OUTDATED if self.entry.is_outdated(text) else None
        except _UNUSABLE as error:
            return f"the file cannot be read ({_cause(error)}), so mend that first"

    def verb(self) -> str | None:
        """What `apply` would do, if anything. A file that cannot be edited is a `ScroogeError`."""
        try:
            text = self._text()
            if self._edited(text) == text:
                return None
            if self._target.exists() and not os.access(self._target, os.W_OK):
                raise ValueError("it is read-only")
            return "remove" if self.remove else "update" if self.entry.is_in(text) else "add"
        except _UNUSABLE as error:
            raise self._refusal(error) from None

    def apply(self) -> None:
        try:
            data = self._read()
            mark, text = _decode(data or b"")
            edited = self._edited(text)
            if edited == text:
                return
            if self.remove:
                self._take_out(mark, edited)
                return
            if not self.entry.is_in(text):
                self._keep_receipts(data, self.entry.removed(edited))
            self._write(_encode(mark, edited))
        except _UNUSABLE as error:
            raise self._refusal(error) from None

    def _edited(self, text: str) -> str:
        if not self.remove:
            return self.entry.added(text)
        return self.entry.removed(text) if self._holds(text) else text

    def _holds(self, text: str) -> bool:
        # The first test spares the user a complaint about a broken file that holds no entry.
        return "scrooge" in text.lower() and self.entry.is_in(text)

    def _text(self) -> str:
        return _decode(self._read() or b"")[1]

    def _refusal(self, error: Exception) -> ScroogeError:
        return ScroogeError(f"{self.shown_path} was left alone ({_cause(error)})")

    @property
    def _target(self) -> Path:
        """Links are followed, so that a file kept with the user's dotfiles stays linked."""
        target = Path(os.path.realpath(self.entry.path))
        if self.repo and not any(
            target.is_relative_to(folder)
            for folder in (self.repo.root, self.repo.common_dir or self.repo.root)
        ):
            raise ValueError("it is a link out of the project")
        return target

    def _read(self) -> bytes | None:
        return self._target.read_bytes() if self.entry.path.exists() else None

    def _write(self, data: bytes) -> None:
        target = self._target
        usual = None if self.repo else 0o600  # agents keep keys in their files
        write_atomic(
            target, data, stat.S_IMODE(target.stat().st_mode) if target.exists() else usual
        )

    def _keep_receipts(self, data: bytes | None, undone: str) -> None:
        """Note what removing the entry would not give back: layout such as `{ }`, and folders."""
        target = self._target
        receipts = {folder: b"" for folder in target.parents if not folder.exists()}
        if data is not None and (not undone or undone != _decode(data)[1]):
            receipts[target] = _digest(undone).encode() + data
        _receipt(target).unlink(missing_ok=True)
        for path, content in receipts.items():
            make_scrooge_home()
            write_atomic(_receipt(path), content, 0o600)

    def _take_out(self, mark: bytes, edited: str) -> None:
        target = self._target
        receipt, unchanged = _receipt(target), _digest(edited).encode()
        kept = receipt.read_bytes() if receipt.exists() else b""
        if kept.startswith(unchanged):
            self._write(kept.removeprefix(unchanged))
        elif edited:
            self._write(_encode(mark, edited))
        else:
            target.unlink()
        receipt.unlink(missing_ok=True)
        with suppress(OSError):  # a folder holds something else by now
            for folder in target.parents:
                if _receipt(folder).exists():
                    folder.rmdir()
                    _receipt(folder).unlink()


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _receipt(path: Path) -> Path:
    return scrooge_home() / "setup" / _digest(str(path))


def _decode(data: bytes) -> tuple[bytes, str]:
    """The byte order mark and the text. Bytes that are not UTF-8 come back as they were."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    return mark, data[len(mark) :].decode(_MARKS.get(mark, "utf-8"), "surrogateescape")


def _encode(mark: bytes, text: str) -> bytes:
    return mark + text.encode(_MARKS.get(mark, "utf-8"), "surrogateescape")


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
