"""The definitions that a text is most likely about."""

from collections.abc import Sequence
from math import exp
from posixpath import basename
from typing import NamedTuple

from ...indexer.settings import Settings
from ..arguments.symbols import whole
from ..index.snapshot import Symbol
from ..retrieval.evidence import Evidence
from ..retrieval.pipeline import rank

MOST_LEADS = 20


class Lead(NamedTuple):
    symbol: Symbol
    odds: float  # of being the one wanted, against those of the best lead
    focus: Sequence[int] = ()  # lines that must be shown, such as those of a stack trace


def find_leads(evidence: Evidence, settings: Settings) -> tuple[list[Lead], bool]:
    """The best first, and whether all of them are weak matches."""
    hits, is_weak = rank(evidence, settings, MOST_LEADS)
    leads = []
    for hit in hits:
        symbol = whole(evidence.view.symbol_at(hit.number))
        chunk, name = symbol.chunk, basename(symbol.file.path)
        places = (line for path, line in evidence.plan.places if basename(path) == name)
        focus = [line for line in places if chunk.first <= line <= chunk.last]
        leads.append(Lead(symbol, exp(hit.score - hits[0].score), focus))
    return leads, is_weak
