"""The figures that `statistics` reports, as its JSON."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TypedDict

from ...indexer.base.wording import count_of
from ...indexer.git.repository import Repository
from .history import SOURCES, CallRecord, Measure, Observation, Period, timestamp
from .records import UPKEEP_TOOLS

COMPARED_WITH: dict[Measure, str] = {
    "rg": "rg and ranged reads",
    "source": "whole files and definitions, as an earlier version measured",
}
MOST_BYPASSES = 10
LONGEST_LABEL = 80


class RepoFields(TypedDict):
    path: str
    name: str


class PeriodFields(TypedDict):
    key: str
    label: str
    since: str | None
    firstCallAt: str | None


class CallTotals(TypedDict):
    totalCalls: int
    tokensDelivered: int
    rawEquivalent: int
    tokensSaved: int
    savingsPct: float


class Savings(TypedDict):
    callCount: int
    tokensSent: int
    tokensRaw: int
    tokensSaved: int
    savingsPct: float


class ToolSavings(Savings):
    tool: str


class ChannelSavings(Savings):
    channel: str


class ModelSavings(Savings):
    model: str


class SearchInsights(TypedDict):
    callCount: int
    avgResults: float
    avgTokens: int
    sourceMixPct: dict[str, float]


class CodeReads(TypedDict):
    total: int
    guided: int
    blind: int


class GrepBypass(TypedDict):
    selector: str
    count: int


class BypassReason(TypedDict):
    reasonCode: str
    count: int


class Coverage(TypedDict):
    coveragePct: float | None  # None until an agent hook has reported
    scroogeCalls: int
    nativeCalls: int
    codeReads: CodeReads
    grepBypasses: list[GrepBypass]
    bypassReasons: list[BypassReason]


class CallSummary(TypedDict):
    repo: RepoFields
    period: PeriodFields
    measure: Measure  # of every saving here but `earlier`
    totals: CallTotals
    uncomparedCalls: int  # they count as neither a saving nor a loss
    earlier: Savings | None  # those of them that were recorded with the `source` measure
    usageByTool: list[ToolSavings]
    channels: list[ChannelSavings]
    models: list[ModelSavings]
    searchInsights: SearchInsights
    coverage: Coverage


def summarize(
    repo: Repository, period: Period, calls: Sequence[CallRecord], seen: Sequence[Observation]
) -> CallSummary:
    earlier = [call for call in calls if call.measure == "source"]
    measure, calls = on_one_measure(calls)
    total = _savings(calls)
    return {
        "repo": {"path": str(repo.main_root), "name": repo.main_root.name},
        "period": {
            "key": period.key,
            "label": period.label,
            "since": None if period.since is None else timestamp(period.since),
            "firstCallAt": timestamp(calls[0].time) if calls else None,
        },
        "measure": measure,
        "totals": {
            "totalCalls": total["callCount"],
            "tokensDelivered": total["tokensSent"],
            "rawEquivalent": total["tokensRaw"],
            "tokensSaved": total["tokensSaved"],
            "savingsPct": total["savingsPct"],
        },
        "uncomparedCalls": sum(call.measure is None for call in calls),
        "earlier": _savings(earlier) if earlier and measure == "rg" else None,
        "usageByTool": [
            {"tool": name, **each} for name, each in savings_by(calls, lambda call: call.tool)
        ],
        "channels": [
            {"channel": name, **each} for name, each in savings_by(calls, lambda call: call.channel)
        ],
        "models": [
            {"model": _label(name), **each}
            for name, each in savings_by(calls, lambda call: call.model or "unknown")
        ],
        "searchInsights": _search_insights([call for call in calls if call.tool == "search"]),
        "coverage": _coverage(calls, seen),
    }


def on_one_measure(calls: Sequence[CallRecord]) -> tuple[Measure, list[CallRecord]]:
    """Savings by two measures do not add up, so beside today's the earlier one claims none."""
    if {call.measure for call in calls} - {None} == {"source"}:
        return "source", list(calls)
    return "rg", [
        call._replace(raw=call.sent, measure=None) if call.measure == "source" else call
        for call in calls
    ]


def caveats(summary: CallSummary) -> list[str]:
    """What the savings leave out, as sentences."""
    found = []
    if count := summary["uncomparedCalls"]:
        found.append(f"Not compared, so neither a saving nor a loss: {count_of(count, 'call')}")
    if earlier := summary["earlier"]:
        found.append(
            f"Of those, {earlier['callCount']:,} saved {earlier['tokensSaved']:,} tokens "
            f"({earlier['savingsPct']}%) against {COMPARED_WITH['source']}"
        )
    return found


def savings_by(
    calls: Sequence[CallRecord], key: Callable[[CallRecord], str]
) -> list[tuple[str, Savings]]:
    """The savings of each group of calls, the busiest group first."""
    groups: dict[str, list[CallRecord]] = defaultdict(list)
    for call in calls:
        groups[key(call)].append(call)
    names = sorted(groups, key=lambda name: (-len(groups[name]), name))
    return [(name, _savings(groups[name])) for name in names]


def _savings(calls: Sequence[CallRecord]) -> Savings:
    sent, raw = sum(call.sent for call in calls), sum(call.raw for call in calls)
    return {
        "callCount": len(calls),
        "tokensSent": sent,
        "tokensRaw": raw,
        "tokensSaved": raw - sent,
        "savingsPct": _percent(raw - sent, raw),
    }


def _search_insights(searches: Sequence[CallRecord]) -> SearchInsights:
    mix = {name: sum(call.sources.get(name, 0) for call in searches) for name in SOURCES}
    count = max(1, len(searches))
    return {
        "callCount": len(searches),
        "avgResults": round(sum(call.results or 0 for call in searches) / count, 1),
        "avgTokens": round(sum(call.sent for call in searches) / count),
        "sourceMixPct": {name: _percent(part, sum(mix.values())) for name, part in mix.items()},
    }


def _coverage(calls: Sequence[CallRecord], seen: Sequence[Observation]) -> Coverage:
    reads = [each for each in seen if each.action == "read"]
    blind = sum(not each.guided for each in reads)
    native = blind + sum(each.action in ("grep", "list") for each in seen)
    ours = sum(call.tool not in UPKEEP_TOOLS for call in calls)
    greps = Counter(each.selector for each in seen if each.action == "grep" and each.selector)
    reasons = Counter(each.reason for each in seen if each.reason)
    return {
        "coveragePct": _percent(ours, ours + native) if seen else None,
        "scroogeCalls": ours,
        "nativeCalls": native,
        "codeReads": {"total": len(reads), "guided": len(reads) - blind, "blind": blind},
        "grepBypasses": [
            {"selector": _label(selector), "count": count}
            for selector, count in greps.most_common(MOST_BYPASSES)
        ],
        "bypassReasons": [
            {"reasonCode": _label(reason), "count": count}
            for reason, count in reasons.most_common(MOST_BYPASSES)
        ],
    }


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 1) if whole else 0.0


def _label(text: str) -> str:
    """Users' text on one short line, with nothing in it that a terminal would obey."""
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return shown if len(shown) <= LONGEST_LABEL else shown[: LONGEST_LABEL - 1] + "…"
