"""The string resources whose text a query quotes.

A screen's text is short and made of common words, so by its terms alone it ranks below the code.
"""

import re
from typing import NamedTuple

import numpy as np

from ...indexer.extract.terms import terms
from ..structure.resource_text import texts_of
from .evidence import Evidence

MOST_QUOTED = 2
MOST_READ = 200  # of the resources that share the most terms with the query
LONGEST_TEXT = 60  # words
FEWEST_WORDS, FEWEST_IN_A_PART = 2, 4  # for the whole of a text, and for a part of it
_PLACEHOLDER = r"%(?:\d+\$)?[\d.,]*[a-z]"
_WORD = re.compile(rf"{_PLACEHOLDER}|[^\W_]+")


def quoted_resources(evidence: Evidence) -> list[int]:
    """Their chunk numbers, the closest first."""
    view, words = evidence.view, _WORD.findall(evidence.plan.text.lower())
    numbers = view.postings("tag", "resource")[0]
    if not len(numbers) or not FEWEST_WORDS <= len(words) <= LONGEST_TEXT:
        return []
    if " " not in evidence.plan.text:  # a name, such as `add_task`
        return []
    numbers = numbers[evidence.allowed[numbers]]
    shared = np.zeros(len(numbers), int)
    for term in set(terms(evidence.plan.text)):
        shared += np.isin(numbers, evidence.postings("body", term)[0])
    places = evidence.catalog.path_order(numbers)
    lengths = view.array("body.lengths")[numbers]
    order = np.lexsort((evidence.catalog.first[numbers], places, lengths, -shared))[:MOST_READ]
    quoted: list[tuple[_Distance, bool, int, str, int]] = []
    for place, number in enumerate(numbers[order[shared[order] > 0]].tolist()):
        symbol = view.symbol_at(number)
        is_variant = "/values-" in symbol.file.path
        for text in texts_of(symbol):
            if distance := _distance(evidence.plan.text, words, text):
                quoted.append((distance, is_variant, place, symbol.chunk.qualified, number))
    found: dict[str, int] = {}  # one for each name, whatever its qualifiers
    for *_, name, number in sorted(quoted):
        found.setdefault(name, number)
    return list(found.values())[:MOST_QUOTED]


class _Distance(NamedTuple):
    """How a resource's text differs from a query that quotes it, the gravest first."""

    further_words: int
    placeholders: int
    in_punctuation: bool
    in_case: bool


def _distance(query: str, words: list[str], text: str) -> _Distance | None:
    """None unless the words quote the text. A placeholder such as `%d` stands for one word."""
    own, query = _WORD.findall(text.lower()), " ".join(query.strip().strip('"').split())
    if len(words) < min(len(own), FEWEST_IN_A_PART):
        return None
    for start in range(len(own) - len(words) + 1):
        pairs = list(zip(own[start : start + len(words)], words, strict=True))
        fixed = [(a, b) for a, b in pairs if a == b or not a.startswith("%")]
        if 2 * len(fixed) >= len(words) and all(a == b for a, b in fixed):
            spelling = query.lower() != text.lower(), query != text
            return _Distance(len(own) - len(words), len(words) - len(fixed), *spelling)
    return None
