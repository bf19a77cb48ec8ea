"""Writes the usage records. The agent hook imports this, so it does without `typing`."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ...indexer.git.repository import Repository
from .log import Log

MODEL_VARIABLE = "SCROOGE_MODEL"
UPKEEP_TOOLS = ("status", "reindex")  # they replace no read or search
MEGABYTE = 2**20
LONGEST_TEXT = 1000  # of a query or a pattern in a record
GUIDED_SECONDS = 30 * 60  # a read counts as guided if an answer named the file this recently
CALLS = Log("usage", 4 * MEGABYTE, full_files_kept=8)  # the calls that Scrooge answered
OBSERVED = Log("observed", 4 * MEGABYTE, full_files_kept=4)  # calls to the agents' own tools
_NAMED = Log("named", MEGABYTE // 2, full_files_kept=2)  # the files that answers named


def record_call(
    repo: Repository,
    *,
    tool: str,
    channel: str,
    duration_ms: float,
    tokens_sent: int,
    tokens_raw: int | None,
    paths: Sequence[str],
    details: Mapping[str, object],
) -> None:
    """Record an answer and the files that it named. Never raises.

    `tokens_raw` is what `rg` and ranged reads would have cost, or None if they cannot do the job.
    """
    if tool == "statistics":  # looking at the figures should not change them
        return
    record = {
        "repo": str(repo.main_root),
        "tool": tool,
        "channel": channel,
        "model": os.environ.get(MODEL_VARIABLE) or None,
        "durationMs": round(duration_ms, 1),
        "tokensSent": tokens_sent,
        "tokensBaseline": tokens_raw,  # not `tokensRaw`, which holds the earlier measure
        "details": _clipped(details) or None,
    }
    CALLS.append(_clipped(record))
    note_named(repo, paths)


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


def observe(event: Mapping[str, object]) -> None:
    """Record one finished tool call, with the time. Never raises.

    Coverage is worked out from these fields; others are kept as they are.

    repo      `str(Repository.main_root)`; always needed
    tool      the host's name for the tool, such as `Read`
    action    `read` (of an indexed code file), `grep` (a search of code, by a tool or the shell)
              or `list` (glob, find, ls -R); absent for every other call, Scrooge's own included
    guided    with `read`: what `was_named` says of the file
    selector  with `grep`: the pattern
    reason    the override reason that let the call pass, if any
    """
    OBSERVED.append(_clipped(event))


def _clipped(fields: Mapping[str, object]) -> dict:
    """`fields` without the empty ones, and with long text cut short."""
    return {
        name: value[:LONGEST_TEXT] if isinstance(value, str) else value
        for name, value in fields.items()
        if value is not None
    }
