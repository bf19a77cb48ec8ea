"""One request in the resident process, which for that time takes on the command's surroundings."""

import io
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from select import select
from threading import Event, Lock, Thread

from . import wire


class _Output(io.BytesIO):
    def __init__(self, is_terminal: bool) -> None:
        super().__init__()
        self._is_terminal = is_terminal

    def isatty(self) -> bool:
        return self._is_terminal


class _Input(_Output):
    """Asks the command for its standard input only if that is read, since it may never end."""

    def __init__(self, is_terminal: bool, visit: "Visit") -> None:
        super().__init__(is_terminal)
        self._visit = visit

    def read(self, size: int | None = -1) -> bytes:
        return self._visit.fetch_input(size)


class Visit:
    def __init__(self, connection: socket.socket, listener: socket.socket) -> None:
        self._connection = connection
        self._listener = listener
        self._sending = Lock()
        self._stage: tuple[str, int, int] | None = None
        self.cancelled = Event()  # set once the command has gone

    def progress(self, stage: str, done: int, total: int) -> None:
        self._stage = stage, done, total

    def send(self, kind: str, value: object) -> None:
        with self._sending:
            wire.send(self._connection, kind, value)

    def fetch_input(self, size: int | None) -> bytes:
        self.send(wire.SEND_INPUT, size)
        self._connection.settimeout(None)  # the program before it in a pipe may be slow
        return wire.receive(self._connection)[0]

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Tell the command that work goes on, and turn others away so that they need not wait."""
        is_over = Event()

        def beat() -> None:
            while not is_over.wait(wire.BEAT_SECONDS):
                try:
                    self.send(wire.PROGRESS, self._stage)
                except OSError:
                    self.cancelled.set()
                with suppress(OSError):
                    while select([self._listener], [], [], 0)[0]:
                        self._listener.accept()[0].close()

        (thread := Thread(target=beat)).start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    @contextmanager
    def surroundings(
        self, folder: str, environment: dict[str, str], umask: int, terminals: list[bool]
    ) -> Iterator[tuple[io.BytesIO, io.BytesIO]]:
        """Yields what stands in for standard output and standard error."""
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)
            time.tzset()
        os.umask(umask)
        os.chdir(folder)
        buffers = _Input(terminals[0], self), _Output(terminals[1]), _Output(terminals[2])
        own = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = (
            io.TextIOWrapper(each, "utf-8", write_through=True) for each in buffers
        )
        try:
            yield buffers[1:]
        finally:
            sys.stdin, sys.stdout, sys.stderr = own
            os.chdir("/")  # so that no disk stays in use
