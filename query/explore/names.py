"""The definitions that a text names."""

import re

from ...indexer.extract.model import DEFINITION
from ...indexer.languages import is_code
from ..arguments.symbols import prominence, without_constructors
from ..index.snapshot import Symbol
from ..retrieval.evidence import Evidence
from ..retrieval.plan import plan_query

MOST_NAMES = 8
MOST_MEANINGS = 4  # a name with more definitions points to none of them
MOST_READ = 40  # definitions of one name
_BETWEEN_NAMES = re.compile(r"[\s,]+(?:(?:and|to|->|=>|→)\s+)?")


def named_in(text: str, evidence: Evidence) -> list[list[Symbol]]:
    """For each name, in the order of the text, what it may mean.

    A word such as `save` counts only where the text is nothing but names.
    """
    words = _BETWEEN_NAMES.split(text.strip(" ?.\n"), MOST_NAMES)
    plans = [plan_query(word) for word in words] if len(words) <= MOST_NAMES else []
    names = [plan.names[-1] for plan in plans if plan.shape == "name"]
    if len(names) < len(words) or not all(len(evidence.definitions(each)) for each in names):
        names = plan_query(text).names
    found = []
    for name in names:
        numbers = evidence.definitions(name)
        numbers = numbers[~evidence.catalog.is_test[numbers]] if len(numbers) > 1 else numbers
        symbols = map(evidence.view.symbol_at, numbers[:MOST_READ].tolist())
        meant = [s for s in symbols if s.chunk.role == DEFINITION and is_code(s.file.language)]
        meant = sorted(without_constructors(meant), key=prominence)
        meanings = {(each.file, each.chunk.qualified) for each in meant}  # overloads are one
        if 0 < len(meanings) <= MOST_MEANINGS and meant not in found:
            found.append(meant)
        if len(found) == MOST_NAMES:
            break
    return found
