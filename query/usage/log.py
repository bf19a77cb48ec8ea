"""A file of JSON lines in `SCROOGE_HOME` that many processes append to without a lock.

Agent hooks import this on every tool call, so it does without `typing`, which is slow to import.
"""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ...indexer.base.files import make_scrooge_home, scrooge_home

FORMAT = 1
_LATEST_TIME = 2**34  # the year 2514: every platform can show a time up to here
_APPEND = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


class Log:
    """`<name>.jsonl`. At `file_bytes` it is rotated, and the newest few full files are kept."""

    def __init__(self, name: str, file_bytes: int, full_files_kept: int) -> None:
        self.name = name
        self.file_bytes = file_bytes
        self.full_files_kept = full_files_kept

    @property
    def path(self) -> Path:
        return scrooge_home() / f"{self.name}.jsonl"

    def append(self, fields: Mapping[str, object]) -> None:
        """Add a record, stamped with the format and the time. If that fails, it is dropped."""
        with suppress(OSError, RuntimeError, TypeError, ValueError):
            record = {"format": FORMAT, "time": round(time.time(), 3), **fields}
            line = json.dumps(record, separators=(",", ":"), default=str).encode() + b"\n"
            if not os.path.exists(path := self.path):
                make_scrooge_home()
            with open(os.open(path, _APPEND, 0o600), "r+b", buffering=0) as file:
                size = file.seek(0, os.SEEK_END)
                if size:
                    file.seek(size - 1)
                    if file.read(1) != b"\n":  # a full disk cut the last record short
                        line = b"\n" + line
                file.write(line)  # one appending write, so that writers never interleave
            if size + len(line) >= self.file_bytes:
                self._rotate()

    def records(self, containing: str | None = None) -> Iterator[dict]:
        """Every whole record, oldest first. `containing` is a string value that it must hold."""
        needle = b"" if containing is None else json.dumps(containing).encode()
        for path in [*self._full_files(), self.path]:
            try:
                lines = path.read_bytes().splitlines()
            except FileNotFoundError:
                continue
            for line in lines:
                if needle in line and (record := _parse(line)):
                    yield record

    def _full_files(self) -> list[Path]:
        return sorted(scrooge_home().glob(f"{self.name}.*.jsonl"))

    def _rotate(self) -> None:
        # Several writers may cross the limit at once. The later ones find the new, small file and
        # stop. If two do rename, each uses a name of its own, so no records are overwritten.
        if self.path.stat().st_size >= self.file_bytes:
            self.path.rename(self.path.with_suffix(f".{time.time_ns()}-{os.getpid()}.jsonl"))
            for path in self._full_files()[: -self.full_files_kept]:
                path.unlink(missing_ok=True)


def _parse(line: bytes) -> dict | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    stamp = record.get("time") if isinstance(record, dict) else None
    return record if isinstance(stamp, int | float) and 0 < stamp < _LATEST_TIME else None
