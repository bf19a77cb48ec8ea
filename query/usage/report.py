"""The statistics as one HTML page, with charts and without scripts or outside files."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from ...indexer.git.repository import Repository
from ...templates import render
from .history import CallRecord, Period, read_calls, read_observations
from .summary import COMPARED_WITH, Savings, caveats, on_one_measure, savings_by, summarize

FEWEST_DAYS = 7
DAY_LABELS = 6
TICKS = 4


class DaySavings(Savings):
    day: date


class Scale(NamedTuple):
    """An axis between round numbers. It always includes zero, as savings may be negative."""

    low: int
    high: int
    step: int

    @classmethod
    def covering(cls, values: Sequence[int]) -> "Scale":
        low, high = min([0, *values]), max([1, *values])
        least = max(1, (high - low) / TICKS)
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        return cls(low // step * step, math.ceil(high / step) * step, step)

    @property
    def ticks(self) -> range:
        return range(self.low, self.high + 1, self.step)

    def at(self, value: int) -> float:
        """How far along the axis `value` lies, in per cent."""
        return round(100 * (value - self.low) / (self.high - self.low), 3)

    def length(self, value: int) -> float:
        return self.at(self.low + abs(value))


class Calendar(NamedTuple):
    """The days along a chart, quiet ones included."""

    first: date
    length: int

    def at(self, day: date) -> float:
        """Where the middle of `day` lies, in per cent."""
        return round(100 * ((day - self.first).days + 0.5) / self.length, 3)

    @property
    def labelled(self) -> list[date]:
        every = math.ceil(self.length / DAY_LABELS)
        return [self.first + timedelta(days) for days in range(self.length - 1, -1, -every)]


def html_report(repo: Repository, period: Period) -> str:
    calls = read_calls(repo, period)
    summary = summarize(repo, period, calls, read_observations(repo, period))
    days = _by_day(on_one_measure(calls)[1])
    return render(
        "statistics.html.j2",
        **summary,
        compared_with=COMPARED_WITH[summary["measure"]],
        caveats=caveats(summary),
        days=days,
        calendar=_calendar(period, [each["day"] for each in days]),
        day_scale=Scale.covering([each["tokensSaved"] for each in days]),
        tool_scale=Scale.covering([each["tokensSaved"] for each in summary["usageByTool"]]),
    )


def _by_day(calls: Sequence[CallRecord]) -> list[DaySavings]:
    groups = dict(savings_by(calls, lambda call: date.fromtimestamp(call.time).isoformat()))
    return [{"day": date.fromisoformat(day), **groups[day]} for day in sorted(groups)]


def _calendar(period: Period, days: Sequence[date]) -> Calendar:
    if period.since is None:
        last = max(days, default=date.today())
        first = min([*days, last - timedelta(FEWEST_DAYS - 1)])
    else:
        first, last = date.fromtimestamp(period.since), max([*days, date.today()])
    return Calendar(first, (last - first).days + 1)
