"""One record for each answered call."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ...indexer.git.repository import Repository
from .guided import note_named
from .log import MEGABYTE, Log, clipped

MODEL_VARIABLE = "SCROOGE_MODEL"
CALLS = Log("usage", 4 * MEGABYTE, full_files_kept=8)


def record_call(
    repo: Repository,
    *,
    tool: str,
    channel: str,
    duration_ms: float,
    tokens_sent: int,
    tokens_raw: int | None,
    paths: Sequence[str],
    details: Mapping[str, Any],
) -> None:
    """Record an answer and the files that it named. Never raises.

    `tokens_raw` is None for a tool that claims no saving.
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
        "tokensRaw": tokens_raw,
        "details": clipped(details) or None,
    }
    CALLS.append(clipped(record))
    note_named(repo, paths)
