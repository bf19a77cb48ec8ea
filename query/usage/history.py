"""Read the records of one repository and period back. Files that cannot be read are errors."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple, TypeVar

from ...indexer.errors import ScroogeError
from ...indexer.git.repository import Repository
from .log import Log
from .records import CALLS, OBSERVED

T = TypeVar("T")
PeriodKey = Literal["today", "week", "month", "all"]
# The label, and how many calendar days it spans with today as the last.
PERIODS: dict[str, tuple[str, int | None]] = {
    "today": ("today", 1),
    "week": ("last 7 days", 7),
    "month": ("last 30 days", 30),
    "all": ("all time", None),
}
SOURCES = ("lexical", "vector", "both")
# What an answer is compared with: `rg` and ranged reads, or, in the records of the first release,
# the whole files and definitions that it stood for.
Measure = Literal["rg", "source"]


class Period(NamedTuple):
    key: str
    label: str
    since: float | None

    @classmethod
    def named(cls, key: str) -> "Period":
        if key not in PERIODS:
            raise ScroogeError(f"unknown period {key!r}; use one of {', '.join(PERIODS)}")
        label, days = PERIODS[key]
        if days is None:
            return cls(key, label, None)
        midnight = datetime.now().replace(hour=0, minute=0, second=0, microsecond=0)
        return cls(key, label, (midnight - timedelta(days=days - 1)).timestamp())


class CallRecord(NamedTuple):
    time: float
    repo: str
    tool: str
    channel: str
    model: str | None
    duration_ms: float
    sent: int
    raw: int  # equal to `sent` if there is no `measure`
    query: str | None
    results: int | None
    sources: dict[str, int]
    measure: Measure | None


class Observation(NamedTuple):
    action: str | None
    guided: bool
    selector: str | None
    reason: str | None


def read_calls(repo: Repository | None, period: Period) -> list[CallRecord]:
    """The calls in `repo` and its linked worktrees, or in every repository; oldest first."""
    calls = []
    for record in _records(CALLS, repo, period):
        tool, sent = _get(record, "tool", str), _get(record, "tokensSent", int)
        if tool is None or sent is None:
            continue
        raw, measure = _compared(record)
        details = _get(record, "details", dict) or {}
        sources = _get(details, "sources", dict) or {}
        calls.append(
            CallRecord(
                time=record["time"],
                repo=_get(record, "repo", str) or "",
                tool=tool,
                channel=_get(record, "channel", str) or "unknown",
                model=_get(record, "model", str),
                duration_ms=_get(record, "durationMs", float, int) or 0,
                sent=sent,
                raw=sent if raw is None else raw,
                query=_get(details, "query", str),
                results=_get(details, "results", int),
                sources={name: _get(sources, name, int) or 0 for name in SOURCES if sources},
                measure=measure,
            )
        )
    return sorted(calls, key=lambda call: call.time)


def read_observations(repo: Repository, period: Period) -> list[Observation]:
    return [
        Observation(
            action=_get(record, "action", str),
            guided=record.get("guided") is True,
            selector=_get(record, "selector", str),
            reason=_get(record, "reason", str),
        )
        for record in _records(OBSERVED, repo, period)
    ]


def timestamp(time: float) -> str:
    """ISO 8601 in the local time zone."""
    return datetime.fromtimestamp(time).astimezone().isoformat(timespec="seconds")


def _compared(record: Mapping[str, Any]) -> tuple[int | None, Measure | None]:
    if (raw := _get(record, "tokensBaseline", int)) is not None:
        return raw, "rg"
    raw = _get(record, "tokensRaw", int)
    return raw, None if raw is None else "source"


def _records(log: Log, repo: Repository | None, period: Period) -> Iterator[dict[str, Any]]:
    root = None if repo is None else str(repo.main_root)
    try:
        for record in log.records(containing=root):
            if record["time"] >= (period.since or 0) and root in (None, record.get("repo")):
                yield record
    except OSError as error:
        raise ScroogeError(
            f"cannot read the usage records ({error}); check SCROOGE_HOME and its permissions"
        ) from None


def _get(record: Mapping[str, Any], name: str, *kinds: type[T]) -> T | None:
    """A field, unless it is absent or of another type."""
    value = record.get(name)
    return value if isinstance(value, kinds) else None
