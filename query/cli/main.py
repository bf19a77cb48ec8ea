"""The `scrooge` entry point."""

import os
import sys


def main() -> None:
    # Agents run this on every tool call, so it goes ahead of click's import.
    if sys.argv[1:] == ["agent-hook"]:
        from ..agents.hook.main import main as agent_hook

        return agent_hook()
    from ..resident.client import forward

    if (status := forward(sys.argv[1:])) is not None:
        os._exit(status)
    from ...indexer.base.process import tune_process

    tune_process()
    from .app import run

    # Output is flushed and files are closed; unloading the libraries would only add 50 ms.
    os._exit(run())
