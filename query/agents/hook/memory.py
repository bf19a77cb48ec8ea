"""What the hooks remember of one agent session. They run in parallel, so each fact is a file."""

import os
import time
from zlib import crc32

from ....indexer.base.files import make_scrooge_home

KEPT_SECONDS = 7 * 24 * 60 * 60
_FOLDER = "sessions"


class Memory:
    def __init__(self, session: str) -> None:
        self._session = session

    def claim(self, fact: str) -> bool:
        """True for the first caller only. False if nothing can be stored, so nothing repeats."""
        try:
            os.close(os.open(self._path(fact), os.O_CREAT | os.O_EXCL, 0o600))
        except OSError:
            return False
        return True

    def claim_again(self, fact: str, seconds: float) -> bool:
        """Like `claim`, but a claim lapses."""
        try:
            if os.stat(self._path(fact)).st_mtime < time.time() - seconds:
                os.unlink(self._path(fact))
        except OSError:
            pass
        return self.claim(fact)

    def _path(self, fact: str) -> str:
        name = "-".join(f"{crc32(ascii(text).encode()):08x}" for text in (self._session, fact))
        return os.path.join(_folder(), name)


def forget_old_sessions() -> None:
    try:
        for entry in os.scandir(_folder()):
            if entry.stat().st_mtime < time.time() - KEPT_SECONDS:
                os.unlink(entry)
    except OSError:  # another session's start is doing the same, or nothing can be stored
        return


def _folder() -> str:
    folder = make_scrooge_home() / _FOLDER
    folder.mkdir(exist_ok=True)
    return str(folder)
