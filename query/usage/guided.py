"""Which files Scrooge's answers named lately. Reading one of them is a guided read."""

import time
from collections.abc import Sequence
from contextlib import suppress

from ...indexer.git.repository import Repository
from .log import MEGABYTE, Log

GUIDED_SECONDS = 30 * 60
_NAMED = Log("named", MEGABYTE // 2, full_files_kept=2)


def note_named(repo: Repository, paths: Sequence[str]) -> None:
    if paths:
        _NAMED.append({"worktree": str(repo.root), "paths": list(dict.fromkeys(paths))})


def was_named(repo: Repository, path: str) -> bool:
    """Whether an answer in this worktree named `path` (as in the index) in the last 30 minutes."""
    since = time.time() - GUIDED_SECONDS
    with suppress(OSError, RuntimeError, TypeError):
        return any(
            record["time"] >= since
            and record.get("worktree") == str(repo.root)
            and path in record.get("paths", ())
            for record in _NAMED.records(containing=path)
        )
    return False
