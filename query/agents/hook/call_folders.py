"""Carries an agent's working folder from the hook, which is told it, to the MCP server.

Claude Code's servers stay in the folder where it was launched. The hook could rewrite the call,
but that is only documented together with a permission decision, which is the user's to make.
So it leaves a file for each call, named after the arguments and the call's id.
"""

import os
import time
from contextlib import suppress

from ....indexer.base.files import make_scrooge_home, scrooge_home, write_atomic
from .memory import short_hash

KEPT_SECONDS = 24 * 60 * 60  # a call may wait long for the user's approval
UNNAMED_SECONDS = 60  # without an id, an older file is more likely that of a refused call
_FOLDER = "calls"


def leave_folder(tool: str, arguments: object, call_id: object, folder: str) -> None:
    name = f"{short_hash([tool, arguments])}-{short_hash(call_id)}"
    write_atomic(make_scrooge_home() / _FOLDER / name, os.fsencode(folder))


def take_folder(tool: str, arguments: object, call_id: object) -> str | None:
    """The folder that was left for this call. None if there is none, or it is ambiguous."""
    found: dict[str, str] = {}
    with suppress(OSError), os.scandir(scrooge_home() / _FOLDER) as entries:
        by_arguments, by_id = f"{short_hash([tool, arguments])}-", f"-{short_hash(call_id)}"
        for entry in entries:
            with suppress(OSError):  # another server took it first
                age = time.time() - entry.stat().st_mtime
                is_alike = entry.name.startswith(by_arguments) and age < UNNAMED_SECONDS
                is_match = entry.name.endswith(by_id) if call_id else is_alike
                if age > KEPT_SECONDS:
                    os.unlink(entry)
                elif is_match:
                    with open(entry, "rb") as file:
                        found[entry.path] = os.fsdecode(file.read())
    # Equal calls from two folders cannot be told apart. Their files stay, so neither is guessed.
    if len(set(found.values())) != 1:
        return None
    path, folder = found.popitem()
    with suppress(OSError):
        os.unlink(path)
    return folder
