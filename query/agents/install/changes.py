"""Applies entries to the user's files, and takes them out again without a trace.

Removing an entry cannot always restore the old bytes, such as `{ }`. So an *undo record* in
SCROOGE_HOME keeps them, after a digest of the text that removal would leave. If removal does leave
that text, the user has changed nothing, and gets the old bytes. A new folder has an empty record.
"""

import os
import shutil
import stat
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tomlkit.exceptions import TOMLKitError

from ....indexer.base.files import make_scrooge_home, scrooge_home, write_atomic
from ....indexer.errors import ScroogeError
from ....indexer.git.repository import Repository
from .entries import ConfigEntry

_UNUSABLE = (OSError, ValueError, RecursionError, TOMLKitError)
_ENCODINGS = {BOM_UTF8: "utf-8", BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}


class Fault(NamedTuple):
    text: str
    still_works: bool = False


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
        with self._refusing():
            return self._holds(self._text())

    def fault(self) -> Fault | None:
        """What is wrong with the entry, if it is in the file."""
        try:
            if not self._holds(text := self._text()):
                return None
            for program in self.entry.programs(text):
                if not shutil.which(program):
                    return Fault(f"{program} cannot be found")
            if self.entry.is_outdated(text):
                return Fault("it is out of date", still_works=True)
        except _UNUSABLE as error:
            return Fault(f"the file cannot be read ({_cause(error)}), so mend that first")

    def verb(self) -> str | None:
        """What `apply` would do, if anything. A file that cannot be edited is a `ScroogeError`."""
        with self._refusing():
            text = self._text()
            if self._edited(text) == text:
                return None
            if self._target.exists() and not os.access(self._target, os.W_OK):
                raise ValueError("it is read-only")
            if self.remove:
                return "remove"
            return "update" if self.entry.is_in(text) else "add"

    def apply(self) -> None:
        with self._refusing():
            data = self._read()
            bom, text = _decode(data or b"")
            edited = self._edited(text)
            if edited == text:
                return
            if self.remove:
                return self._take_out(bom, edited)
            if not self.entry.is_in(text):
                self._keep_undo_records(data, self.entry.removed(edited))
            self._write(_encode(bom, edited))

    def _edited(self, text: str) -> str:
        if not self.remove:
            return self.entry.added(text)
        return self.entry.removed(text) if self._holds(text) else text

    def _holds(self, text: str) -> bool:
        # The first test spares the user a complaint about a broken file that holds no entry.
        return "scrooge" in text.lower() and self.entry.is_in(text)

    def _text(self) -> str:
        return _decode(self._read() or b"")[1]

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except _UNUSABLE as error:
            raise ScroogeError(f"{self.shown_path} was left alone ({_cause(error)})") from None

    @property
    def _target(self) -> Path:
        """Links are followed, so that a file kept with the user's dotfiles stays linked."""
        target = Path(os.path.realpath(self.entry.path))
        folders = [self.repo.root, self.repo.common_dir or self.repo.root] if self.repo else []
        if folders and not any(map(target.is_relative_to, folders)):
            raise ValueError("it is a link out of the project")
        return target

    def _read(self) -> bytes | None:
        return self._target.read_bytes() if self.entry.path.exists() else None

    def _write(self, data: bytes) -> None:
        mode = None if self.repo else 0o600  # agents keep API keys in the user's own files
        if self._target.exists():
            mode = stat.S_IMODE(self._target.stat().st_mode)
        write_atomic(self._target, data, mode)

    def _keep_undo_records(self, data: bytes | None, undone: str) -> None:
        """`data` is the file as it was, and `undone` the text that removal would leave."""
        target = self._target
        records = {folder: b"" for folder in target.parents if not folder.exists()}
        if data is not None and (not undone or undone != _decode(data)[1]):
            records[target] = _digest(undone).encode() + data
        _undo_record(target).unlink(missing_ok=True)
        for path, content in records.items():
            make_scrooge_home()
            write_atomic(_undo_record(path), content, 0o600)

    def _take_out(self, bom: bytes, edited: str) -> None:
        target = self._target
        record, unchanged = _undo_record(target), _digest(edited).encode()
        kept = record.read_bytes() if record.exists() else b""
        if kept.startswith(unchanged):
            self._write(kept.removeprefix(unchanged))
        elif edited:
            self._write(_encode(bom, edited))
        else:
            target.unlink()
        record.unlink(missing_ok=True)
        with suppress(OSError):  # a folder holds something else by now
            for folder in target.parents:
                if _undo_record(folder).exists():
                    folder.rmdir()
                    _undo_record(folder).unlink()


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _undo_record(path: Path) -> Path:
    return scrooge_home() / "setup" / _digest(str(path))


def _decode(data: bytes) -> tuple[bytes, str]:
    """The byte order mark and the text. Bytes that are not UTF-8 come back as they were."""
    bom = next((bom for bom in _ENCODINGS if data.startswith(bom)), b"")
    return bom, data[len(bom) :].decode(_ENCODINGS.get(bom, "utf-8"), "surrogateescape")


def _encode(bom: bytes, text: str) -> bytes:
    return bom + text.encode(_ENCODINGS.get(bom, "utf-8"), "surrogateescape")


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
