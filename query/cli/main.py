"""The `scrooge` entry point."""

import sys


def main() -> None:
    # Agents run this on every tool call, so it goes ahead of click's import.
    if sys.argv[1:] == ["agent-hook"]:
        from ..agents.hook import main as agent_hook

        return agent_hook()
    from .app import run

    run()
