"""Call records as JSON lines or CSV."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, TextIO

from .history import SOURCES, CallRecord

COLUMNS = (
    *("time", "repo", "tool", "channel", "model", "durationMs"),
    *("tokensSent", "tokensRaw", "tokensSaved", "query", "results", *SOURCES, "measure"),
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def export_rows(calls: Sequence[CallRecord], anonymize: bool) -> Iterator[dict[str, Any]]:
    """One flat row a call. Anonymous rows have no query, and a number for the repository."""
    # Not a hash, which would confirm a guess at the path.
    aliases: dict[str, str] = {}
    for call in calls:
        alias = aliases.setdefault(call.repo, f"repo-{len(aliases) + 1}")
        values = (
            datetime.fromtimestamp(call.time, UTC).isoformat(timespec="milliseconds"),
            alias if anonymize else call.repo,
            *(call.tool, call.channel, call.model, call.duration_ms),
            *(call.sent, call.raw, call.raw - call.sent),
            None if anonymize else call.query,
            call.results,
            *map(call.sources.get, SOURCES),
            call.measure,
        )
        yield dict(zip(COLUMNS, values, strict=True))


def write_jsonl(rows: Iterable[dict[str, Any]], out: TextIO) -> None:
    for row in rows:
        out.write(json.dumps(row, separators=(",", ":")) + "\n")


def write_csv(rows: Iterable[dict[str, Any]], out: TextIO) -> None:
    # Text is always quoted, so that a spreadsheet that splits at `;` finds no cell inside it.
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    out.write(",".join(COLUMNS) + "\n")
    writer.writerows(map(_as_text, row.values()) for row in rows)


def _as_text(value: object) -> object:
    """A leading apostrophe makes a spreadsheet show text that it would run as a formula."""
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return value
