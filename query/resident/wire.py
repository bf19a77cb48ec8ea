"""Where the resident process listens, and the messages that pass between it and a command.

Every command loads this module, so it imports only what Python has loaded at its start.
"""

import _socket  # `socket` would add a quarter to the time of a command
import marshal
import os
import sys
import zlib

# A connection goes: READY from the server, a request, any number of the next two, and one reply.
READY = "ready"
PROGRESS = "progress"  # with the stage, done and total, or with nothing as a sign of life
SEND_INPUT = "send input"  # with the most bytes to read from standard input
REPLY = "reply"  # with the result, or with None if the command must answer by itself
RUN, DESCRIBE = "run", "describe"  # the requests

BEAT_SECONDS = 0.25  # between the server's messages, while it works
SOCKET_SUFFIX, LOCK_SUFFIX = ".sock", ".lock"
_PROCESS_LIMITS = (b"NoNewPrivs:", b"Seccomp:", b"CapEff:")


def resident_folder() -> str:
    """It lies in `scrooge_home()`, whose module is too slow to import here."""
    home = os.path.expanduser(os.environ.get("SCROOGE_HOME") or "~/.scrooge")
    return os.path.join(os.path.abspath(home), "resident")


def resident_name() -> str:
    """One for each installation, and for each machine that shares a home folder."""
    parts = os.uname().nodename, sys.executable, sys.version, __file__
    return f"{zlib.crc32(os.fsencode(' '.join(parts))):08x}"


def is_private(folder: str) -> bool:
    """Requests carry the user's environment, so nobody else may have made the socket."""
    status = os.lstat(folder)
    return status.st_uid == os.geteuid() and not status.st_mode & 0o077


def identity() -> list[object]:
    """What decides which files a process sees and may use, and cannot travel with a request.

    So a command in a sandbox gets no answer from outside it, and the reverse.
    """
    found: list[object] = [os.geteuid(), os.getegid(), os.getgroups(), sys.getfilesystemencoding()]
    if os.path.exists("/proc/self/ns/mnt"):
        with open("/proc/self/status", "rb") as file:
            found += [line for line in file if line.startswith(_PROCESS_LIMITS)]
        found += os.readlink("/proc/self/ns/mnt"), os.stat("/").st_ino
    return found


def attach(socket: _socket.socket, path: str, is_server: bool = False) -> None:
    """Connect or bind from within the folder, since an address may have only some 100 bytes."""
    here, (folder, name) = os.getcwd(), os.path.split(path)
    os.chdir(folder)
    try:
        (socket.bind if is_server else socket.connect)(name)
    finally:
        os.chdir(here)


def send(socket: _socket.socket, *message: object) -> None:
    data = marshal.dumps(message)  # pyright: ignore[reportArgumentType]
    socket.sendall(len(data).to_bytes(8) + data)


def receive(socket: _socket.socket) -> tuple:
    """Raises `EOFError` if the other side has gone."""
    return marshal.loads(_exactly(socket, int.from_bytes(_exactly(socket, 8))))


def _exactly(socket: _socket.socket, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (part := socket.recv(min(size - len(data), 1 << 20))):
            raise EOFError
        data += part
    return data
