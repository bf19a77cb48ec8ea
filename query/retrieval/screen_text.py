"""The string resources whose text a query quotes.

A screen's text is short and made of common words, so by its terms alone it ranks below the code.
"""

import re

import numpy as np

from ...indexer.extract.terms import terms
from .evidence import Evidence

MOST_QUOTED = 2
MOST_READ = 200  # of the resources that share the most terms with the query
LONGEST_TEXT = 60  # words
FEWEST_WORDS, FEWEST_IN_A_PART = 2, 4  # for the whole of a text, and for a part of it
_TEXT = re.compile(r"<(string|item)\b[^<>]*>(.*?)</\1>", re.DOTALL)
_MARKUP = re.compile(r"<[^<>]*>|&#?\w+;|\\n")
_PLACEHOLDER = r"%(?:\d+\$)?[\d.,]*[a-z]"
_WORD = re.compile(rf"{_PLACEHOLDER}|[^\W_]+")


def quoted_resources(evidence: Evidence) -> list[int]:
    """Their chunk numbers."""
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
    places = evidence.catalog.path_order[view.chunk_files[numbers]]
    order = np.lexsort((evidence.catalog.first[numbers], places, -shared))[:MOST_READ]
    found: dict[str, int] = {}  # one for each name, whatever its qualifiers
    for number in numbers[order[shared[order] > 0]].tolist():
        symbol = view.symbol_at(number)
        if symbol.chunk.qualified.startswith(("R.string.", "R.plurals.", "R.array.")):
            texts = (text for _, text in _TEXT.findall("\n".join(symbol.source)))
            if any(_quotes(words, text) for text in texts):
                found.setdefault(symbol.chunk.qualified, number)
    return list(found.values())[:MOST_QUOTED]


def _quotes(words: list[str], text: str) -> bool:
    """A placeholder such as `%d` stands for one word."""
    own = _WORD.findall(_MARKUP.sub(" ", text).lower())
    if len(words) < min(len(own), FEWEST_IN_A_PART):
        return False
    for start in range(len(own) - len(words) + 1):
        pairs = list(zip(own[start : start + len(words)], words, strict=True))
        fixed = [(a, b) for a, b in pairs if not a.startswith("%")]
        if 2 * len(fixed) >= len(words) and all(a == b for a, b in fixed):
            return True
    return False
