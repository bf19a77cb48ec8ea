"""Hands a command to the resident process. Like `wire`, it imports next to nothing.

Nothing is printed until the whole reply is here. So whatever goes wrong before that, the command
can still answer by itself.
"""

import _socket
import io
import os
import sys

from . import wire

# The commands that only read. The others gain little from a warm process, or ask questions.
COMMANDS = frozenset(
    {
        *("explore", "query", "search", "source", "impl", "lookup", "refs", "callers", "deps"),
        *("impact", "skeleton", "context", "map", "grep", "find", "tree", "status", "stats"),
    }
)
BUSY_SECONDS = 0.3  # a longer wait for another request would cost more than answering alone
SILENT_SECONDS = 10  # after which a process that took the request counts as stopped


def forward(arguments: list[str]) -> int | None:
    """The exit status, once the output is printed. None if the command must answer by itself."""
    if os.name != "posix" or not (sys.stdin and sys.stdout and sys.stderr):
        return None
    command = arguments[2:3] if arguments[:1] == ["-C"] else arguments[:1]
    # The layout of help depends on the terminal.
    if not COMMANDS.intersection(command) or {"-h", "--help"}.intersection(arguments):
        return None
    try:
        reply = ask(arguments)
    except (OSError, EOFError):
        return None
    except KeyboardInterrupt:
        return 130
    return reply and _print(*reply)


def connect() -> _socket.socket | None:
    """None if no resident process of this installation listens."""
    folder = wire.resident_folder()
    socket = _socket.socket(_socket.AF_UNIX)
    socket.settimeout(BUSY_SECONDS)
    try:
        if not wire.is_private(folder):
            raise PermissionError(f"{folder} is open to other users")
        wire.attach(socket, os.path.join(folder, wire.resident_name() + wire.SOCKET_SUFFIX))
    except (FileNotFoundError, ConnectionRefusedError):
        socket.close()
        return None
    return socket


def ask(arguments: list[str]) -> tuple[int, bytes, bytes] | None:
    """The exit status, output and errors of a command. None if the process declines it."""
    socket = connect()
    if socket is None:
        from .start import start_if_wanted

        if not (start_if_wanted(arguments) and (socket := connect())):
            return None
        socket.settimeout(SILENT_SECONDS)
    umask = os.umask(0)
    os.umask(umask)
    terminals = [each.isatty() for each in (sys.stdin, sys.stdout, sys.stderr)]
    request = arguments, os.getcwd(), dict(os.environ), umask, terminals
    try:
        wire.receive(socket)
        socket.settimeout(SILENT_SECONDS)
        wire.send(socket, wire.RUN, wire.identity(), request)
        kind, value = _next_report(socket)
        return value if kind == wire.REPLY else _show_progress(socket)
    finally:
        socket.close()


def _next_report(socket: _socket.socket) -> tuple:
    """The reply, or progress that is worth showing."""
    while True:
        kind, value = wire.receive(socket)
        if kind == wire.SEND_INPUT:
            data = sys.stdin.buffer.read(value)
            sys.stdin = io.TextIOWrapper(io.BytesIO(data))  # in case it is needed here after all
            wire.send(socket, data)
        elif kind == wire.REPLY or (value and sys.stderr.isatty()):
            return kind, value


def _show_progress(socket: _socket.socket) -> tuple[int, bytes, bytes] | None:
    from ..render.progress import progress_bars

    with progress_bars() as progress:
        while (message := _next_report(socket))[0] == wire.PROGRESS:
            progress(*message[1])
    return message[1]


def _print(status: int, output: bytes, errors: bytes) -> int:
    try:
        for stream, data in ((sys.stderr, errors), (sys.stdout, output)):
            stream.buffer.write(data)
            stream.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        return 0
    except OSError as error:
        os.write(2, f"scrooge: {error}\n".encode())
        return 2
    return status
