"""The resident process: `python -m scrooge.query.cli.resident SOCKET_PATH DESCRIPTOR`.

A failure that no command expects ends it. The command then answers by itself, and shows the cause.
"""

import gc
import os
import socket
import sys
from pathlib import Path
from threading import Event

from ...indexer.base.process import tune_process
from ..resident.installation import Installation


def main(path: str, descriptor: str) -> None:
    # Both must come before the other modules are loaded.
    tune_process()
    installation = Installation()
    from ..index.pool import SessionPool
    from ..resident.server import Server
    from .app import run
    from .options import DeclinedError, Resident

    def run_one(arguments: list[str], pool: SessionPool, cancelled: Event) -> int | None:
        tune_process()  # the environment is the command's again
        try:
            return run(arguments, Resident(pool, cancelled))
        except DeclinedError:
            return None

    gc.freeze()  # the modules' objects stay for good, so collections need not visit them
    Server(Path(path), socket.socket(fileno=int(descriptor)), run_one, installation).serve()


if __name__ == "__main__":
    try:
        main(sys.argv[1], sys.argv[2])
    finally:
        os._exit(0)
