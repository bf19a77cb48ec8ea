"""`scrooge agent-hook`: one event in, one reply out, in Claude Code's format. pi sends the same.

It runs on every tool call, so the modules of this package import next to nothing: no `typing`,
no `dataclasses`, and the rest only once an event needs it.
"""

import json
import os
import sys


def main() -> None:
    """Never fails: exit status 2 would block the agent's call, and any other shows an error."""
    try:
        from .events import reply

        text = json.dumps(reply(json.loads(sys.stdin.buffer.read())))
    except BaseException:
        text = "{}"
    try:
        print(text, flush=True)
    finally:
        os._exit(0)  # all is written, and tearing Python down would only keep the agent waiting
