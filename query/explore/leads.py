"""The definitions that a text is most likely about."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import exp
from typing import NamedTuple

from ...indexer.settings import Settings
from ..arguments.symbols import whole
from ..index.snapshot import Symbol
from ..retrieval.evidence import Evidence
from ..retrieval.pipeline import rank

MOST_LEADS = 20
DOUBT = (
    1.5  # divides the gaps between a short text's scores, as its answer may lie in several places
)


class Lead(NamedTuple):
    symbol: Symbol
    odds: float  # of being the one wanted; 1 for the best
    focus: Sequence[int] = ()  # lines that must be shown, such as those of a stack trace
    is_named: bool = False  # asked for by name, so all of it is wanted


def ranked_leads(evidence: Evidence, settings: Settings) -> tuple[list[Lead], bool]:
    """What search finds, the best first, and whether all of it matches only weakly."""
    hits, is_weak = rank(evidence, replace(settings, max_chunks_per_file=MOST_LEADS), MOST_LEADS)
    symbols = (whole(evidence.view.symbol_at(hit.number)) for hit in hits)
    doubt = DOUBT if evidence.plan.shape in ("topic", "task") else 1
    odds = (exp((hit.score - hits[0].score) / doubt) for hit in hits)
    return list(map(Lead, symbols, odds)), is_weak


def merged(leads: Iterable[Lead]) -> list[Lead]:
    """One lead for each symbol, the best first."""
    found: dict[Symbol, Lead] = {}
    for lead in leads:
        old = found.get(lead.symbol, Lead(lead.symbol, 0))
        focus, is_named = (*old.focus, *lead.focus), old.is_named or lead.is_named
        found[lead.symbol] = Lead(lead.symbol, max(old.odds, lead.odds), focus, is_named)
    return sorted(found.values(), key=lambda lead: -lead.odds)
