"""What the hooks remember of one agent session. They run in parallel, so each fact is a file."""

import json
import os
import time
from contextlib import suppress
from zlib import crc32

from ....indexer.base.files import make_scrooge_home

KEPT_SECONDS = 7 * 24 * 60 * 60


class Memory:
    def __init__(self, session: str) -> None:
        self._session = session

    def claim(self, fact: str, lapses_after: float | None = None) -> bool:
        """True for the first caller only, or the first since the last claim lapsed (in seconds).

        False if nothing can be stored, so that the agent is never told the same again and again.
        """
        try:
            path = os.path.join(_folder(), f"{short_hash(self._session)}-{short_hash(fact)}")
            if lapses_after is not None:
                _remove_if_older(path, lapses_after)
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        except OSError:
            return False
        return True


def short_hash(value: object) -> str:
    """For file names. Equal JSON values give the same hash."""
    return f"{crc32(json.dumps(value, sort_keys=True).encode()):08x}"


def forget_old_sessions() -> None:
    with suppress(OSError):
        for entry in os.scandir(_folder()):
            _remove_if_older(entry.path, KEPT_SECONDS)


def _remove_if_older(path: str, seconds: float) -> None:
    with suppress(OSError):  # there is no such file, or another hook has just removed it
        if os.stat(path).st_mtime < time.time() - seconds:
            os.unlink(path)


def _folder() -> str:
    folder = make_scrooge_home() / "sessions"
    folder.mkdir(exist_ok=True)
    return str(folder)
