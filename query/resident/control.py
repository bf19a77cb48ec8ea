"""Looks at the resident process, and stops it."""

import os
import socket
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from . import wire
from .client import connect

STOP_SECONDS = 5


class Description(NamedTuple):
    pid: int
    memory: int  # bytes
    faults: dict[str, str]  # by the root of each open repository: why it is not watched, if so


def describe() -> Description | None:
    """None if it does not run. Raises `TimeoutError` or `EOFError` if it is busy."""
    if (connection := connect() if os.name == "posix" else None) is None:
        return None
    with closing(connection):
        wire.receive(connection)
        wire.send(connection, wire.DESCRIBE, None, None)
        return Description(*wire.receive(connection)[1])


def running() -> list[Path]:
    """The sockets of this user's resident processes, of whatever installation."""
    paths = sorted(Path(wire.resident_folder()).glob(f"*{wire.SOCKET_SUFFIX}"))
    return [path for path in paths if _is_running(path)]


def stop(path: Path) -> bool:
    """A process that finds its socket gone exits, after the request that it is working on.

    So no signal is needed, which could reach another process that has the same id by now.
    Returns whether it has ended.
    """
    with socket.socket(socket.AF_UNIX) as knock:
        knock.settimeout(STOP_SECONDS)
        with suppress(OSError):
            wire.attach(knock, str(path))
        path.unlink(missing_ok=True)
    end = time.monotonic() + STOP_SECONDS
    while _is_running(path) and time.monotonic() < end:
        time.sleep(0.02)
    return not _is_running(path)


def _is_running(path: Path) -> bool:
    import fcntl  # Windows lacks it, and has no sockets here

    with suppress(FileNotFoundError), path.with_suffix(wire.LOCK_SUFFIX).open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
