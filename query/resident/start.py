"""Starts the resident process, with its socket already listening, so that nobody polls for it."""

import fcntl
import os
import socket
import subprocess
import sys
from contextlib import suppress
from itertools import pairwise

from ...githooks.builder.client import start_builder
from ...indexer.artifacts.store import Store
from ...indexer.base.files import make_scrooge_home
from ...indexer.errors import ScroogeError
from ...indexer.git.repository import find_repository
from ...indexer.settings import load_settings
from . import wire

MODULE = "scrooge.query.cli.resident"
_BUILD_NOTHING = frozenset({"status", "stats"})


def start_if_wanted(arguments: list[str]) -> bool:
    """Whether this call has started it. Raises `OSError` if it cannot, or another is doing so."""
    # The arguments are not parsed yet. If this misreads them, the process declines, and exits.
    folders = [value for option, value in pairwise(arguments) if option == "-C"]
    try:
        repo = find_repository(folders[-1] if folders else None)
        if not load_settings(repo).resident:
            return False
    except ScroogeError:
        return False
    make_scrooge_home()
    os.makedirs(folder := wire.resident_folder(), 0o700, exist_ok=True)
    stem = os.path.join(folder, wire.resident_name())
    path = stem + wire.SOCKET_SUFFIX
    # The new process inherits the lock, and the system frees it when that one ends.
    with open(stem + wire.LOCK_SUFFIX, "ab") as lock, socket.socket(socket.AF_UNIX) as listener:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with suppress(FileNotFoundError):
            os.unlink(path)
        wire.attach(listener, path, is_server=True)
        os.chmod(path, 0o600)
        listener.listen()
        subprocess.Popen(
            # -P keeps the working folder, which is the user's repository, off the path.
            [sys.executable, "-P", "-m", MODULE, path, str(listener.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=(lock.fileno(), listener.fileno()),
            start_new_session=True,
        )
    # A first build is about to be asked for, so its builder loads while the new process does.
    if repo.is_git and _BUILD_NOTHING.isdisjoint(arguments):
        with suppress(ScroogeError):
            if not (store := Store(repo)).commits.is_dir():
                start_builder(store, "--awaited", "--expected")
    return True
