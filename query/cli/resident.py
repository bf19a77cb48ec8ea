"""The resident process: `python -m scrooge.query.cli.resident SOCKET_PATH DESCRIPTOR`.

A failure that no command expects ends it. The command then answers by itself, and shows the cause.
"""

import os
import socket
import sys
from pathlib import Path
from threading import Event

from ...indexer.base.process import tune_process
from ..index.pool import SessionPool
from ..resident.server import Server


def _run(arguments: list[str], pool: SessionPool, cancelled: Event) -> int | None:
    from .app import run  # not before the server has noted which code is installed
    from .options import DeclinedError, Resident

    tune_process()  # the environment is the command's again
    try:
        return run(arguments, Resident(pool, cancelled))
    except DeclinedError:
        return None


if __name__ == "__main__":
    tune_process()
    try:
        Server(Path(sys.argv[1]), socket.socket(fileno=int(sys.argv[2])), _run).serve()
    finally:
        os._exit(0)
