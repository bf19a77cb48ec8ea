"""The `scrooge` entry point."""

import os
import sys


def main() -> None:
    # Agents run this on every tool call, so it goes ahead of click's import.
    if sys.argv[1:] == ["agent-hook"]:
        from ..agents.hook import main as agent_hook

        return agent_hook()
    # No matrix here is worth a thread pool, and starting one slows the import of numpy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from .app import run

    run()
