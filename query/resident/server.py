"""The resident process's loop. It serves one request at a time, and sleeps in between."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from select import select
from threading import Event

import psutil

from ...githooks.builder.client import reap_builders
from ...indexer.artifacts.mapped import release_pages
from ...indexer.artifacts.tables import forget_row_groups
from ...indexer.base.files import signature
from ..index.pool import SessionPool
from . import wire
from .client import SILENT_SECONDS
from .control import Description
from .installation import Installation
from .visit import Visit

IDLE_SECONDS = 15 * 60
LOOK_SECONDS = 5  # between looks at whether it is still needed

# Runs a command's arguments, and gives its exit status, or None to leave it to the client.
Runner = Callable[[list[str], SessionPool, Event], int | None]


class Server:
    def __init__(
        self, path: Path, listener: socket.socket, run: Runner, installation: Installation
    ) -> None:
        self._path, self._listener, self._run = path, listener, run
        self._socket_signature = signature(path)
        self._installation = installation
        self._is_outdated = False
        self._identity = wire.identity()
        self._visit: Visit | None = None
        self._pool = SessionPool(self._progress, is_lasting=True)
        self._used = time.monotonic()

    def serve(self) -> None:
        os.chdir("/")
        is_rested = False
        try:
            while True:
                if select([self._listener], [], [], LOOK_SECONDS)[0]:
                    with suppress(OSError, EOFError), self._listener.accept()[0] as connection:
                        self._take(connection)
                    self._pool.tidy()
                    is_rested = False
                elif not is_rested:
                    forget_row_groups()
                    release_pages(if_over=0)
                    is_rested = True
                reap_builders()
                if not self._is_needed():
                    return
        finally:
            if self._has_its_socket():
                self._path.unlink()

    def _is_needed(self) -> bool:
        for session in self._pool.sessions:
            if not session.repo.root.is_dir():
                self._pool.drop(session)
        is_idle = time.monotonic() - self._used > IDLE_SECONDS
        is_gone = self._is_outdated or self._installation.is_gone() or not self._has_its_socket()
        has_work = self._pool.sessions or select([self._listener], [], [], 0)[0]
        return bool(has_work) and not (is_idle or is_gone)

    def _has_its_socket(self) -> bool:
        return signature(self._path) == self._socket_signature

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self._visit:
            self._visit.progress(stage, done, total)

    def _take(self, connection: socket.socket) -> None:
        connection.settimeout(SILENT_SECONDS)
        self._visit = visit = Visit(connection, self._listener)
        visit.send(wire.READY, None)
        kind, identity, request = wire.receive(connection)
        if kind == wire.DESCRIBE:
            return visit.send(wire.REPLY, tuple(self._description()))
        self._is_outdated = self._installation.has_changed()
        reply = None
        if identity == self._identity and not self._is_outdated:
            arguments, *surroundings = request
            with visit.beating(), visit.surroundings(*surroundings) as (output, errors):
                status = self._run(arguments, self._pool, visit.cancelled)
                reply = None if status is None else (status, output.getvalue(), errors.getvalue())
        if reply:
            self._used = time.monotonic()
        visit.send(wire.REPLY, reply)

    def _description(self) -> Description:
        faults = {
            str(each.repo.root): each.watcher.fault if each.watcher else ""
            for each in self._pool.sessions
        }
        return Description(os.getpid(), psutil.Process().memory_info().rss, faults)
