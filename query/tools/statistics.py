"""`statistics`: what Scrooge sent in this repository, and what that saved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...indexer.base.wording import count_of
from ..usage.history import Period, PeriodKey, read_calls, read_observations
from ..usage.summary import COMPARED_WITH, CallSummary, Coverage, Savings, caveats, summarize
from .base import Call, Draft, Request


@dataclass(frozen=True, kw_only=True)
class Statistics(Request[CallSummary]):
    """Tokens saved here, against rg and ranged reads."""

    tool = "statistics"

    period: PeriodKey = "all"

    def run(self, call: Call) -> Draft[CallSummary]:
        period = Period.named(self.period)
        calls, seen = read_calls(call.repo, period), read_observations(call.repo, period)
        summary = summarize(call.repo, period, calls, seen)
        lines = list(_lines(summary))

        def build(size: int) -> Draft[CallSummary]:
            left = len(lines) - size
            rest = [f"[{count_of(left, 'more line')}: give a larger budget]"] if left else []
            return Draft(summary, "\n".join(lines[:size] + rest))

        return call.fit(len(lines), build)


def _lines(summary: CallSummary) -> Iterator[str]:
    """The most important first, as a small budget cuts from the end."""
    totals, period, search = summary["totals"], summary["period"], summary["searchInsights"]
    title = f"{summary['repo']['name']}, {period['label']}"
    if period["firstCallAt"] is None:
        yield f"{title}: no calls recorded. Every Scrooge command and MCP call here is counted."
    else:
        yield f"{title} (first call {period['firstCallAt'][:10]})"
        yield (
            f"Saved {totals['tokensSaved']:,} tokens ({totals['savingsPct']}%): "
            f"sent {totals['tokensDelivered']:,} in place of {totals['rawEquivalent']:,} "
            f"for {COMPARED_WITH[summary['measure']]}"
        )
        yield from caveats(summary)
        yield from _table(
            [
                ("tool", [(row["tool"], row) for row in summary["usageByTool"]]),
                ("channel", [(row["channel"], row) for row in summary["channels"]]),
                ("model", [(row["model"], row) for row in summary["models"]]),
            ]
        )
        yield ""
    if search["callCount"]:
        mix = ", ".join(f"{name} {share}%" for name, share in search["sourceMixPct"].items())
        yield (
            f"Search: {search['avgResults']} results and {search['avgTokens']:,} tokens a call; "
            f"found by {mix}"
        )
    yield from _coverage_lines(summary["coverage"])


def _table(sections: Sequence[tuple[str, Sequence[tuple[str, Savings]]]]) -> Iterator[str]:
    rows: list[Sequence[str]] = []
    for heading, groups in sections:
        rows += [[""] * 6, [heading, "calls", "sent", "baseline", "saved", "%"]]
        for name, each in groups:
            counts = each["callCount"], each["tokensSent"], each["tokensRaw"], each["tokensSaved"]
            rows.append([name, *(f"{count:,}" for count in counts), str(each["savingsPct"])])
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, others)]).rstrip()


def _coverage_lines(coverage: Coverage) -> Iterator[str]:
    if coverage["coveragePct"] is None:
        yield "Coverage: unknown until agent hooks report; `scrooge setup` installs them"
        return
    reads, ours = coverage["codeReads"], coverage["scroogeCalls"]
    yield (
        f"Coverage: {coverage['coveragePct']}% of exploration used Scrooge "
        f"({ours:,} of {ours + coverage['nativeCalls']:,} calls)"
    )
    yield f"Code reads: {reads['total']:,} ({reads['guided']:,} guided, {reads['blind']:,} blind)"
    if greps := coverage["grepBypasses"]:
        yield "Grep bypasses: " + ", ".join(f"{g['selector']} ({g['count']})" for g in greps)
    if reasons := coverage["bypassReasons"]:
        yield "Bypass reasons: " + ", ".join(f"{r['reasonCode']} ({r['count']})" for r in reasons)
