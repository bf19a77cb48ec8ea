"""The definitions that a text names."""

import re
from typing import NamedTuple

from ...indexer.extract.model import DEFINITION
from ...indexer.languages import is_code
from ..arguments.symbols import prominence, without_constructors
from ..index.snapshot import Symbol
from ..retrieval.evidence import Evidence
from ..retrieval.plan import Name, names_in, plan_query

MOST_NAMES = 8
MOST_MEANINGS = 4  # a name with more definitions points to none of them
MOST_READ = 40  # definitions of one name
_BETWEEN_NAMES = re.compile(r"[\s,]+(?:(?:and|to|->|=>|→)\s+)?")


class Names(NamedTuple):
    meant: list[list[Symbol]]  # for each name, in the order of the text, what it may mean
    remarks: list[str]  # on the names of a list that are not in `meant` as they were written


def named_in(text: str, evidence: Evidence) -> Names:
    """A word such as `save` counts only where the text is nothing but names."""
    written = names_in(text)
    words = _BETWEEN_NAMES.split(text.strip(" ?.\n"))
    names = [plan.names[-1] for plan in map(plan_query, words) if plan.shape == "name"]
    is_list = len(names) == len(words) and all(
        each in written or len(evidence.definitions(each)) for each in names
    )
    found, remarks = [], []
    for name in names if is_list else written:
        if len(found) == MOST_NAMES:
            remarks.append(f"Only the first {MOST_NAMES} names were taken; ask source for more.")
            break
        meant = _meant(name, evidence)
        count = len({(each.file, each.chunk.qualified) for each in meant})  # overloads are one
        if count > MOST_MEANINGS:
            remarks.append(f"{name.simple} has many definitions: give its class, or ask lookup.")
        elif meant and meant not in found:
            found.append(meant)
        remarks += _mismatch(name, evidence)
    # Each word of `get user name` may be defined many times over, and yet it is only a phrase.
    is_phrase = not written and len(words) > max(1, 2 * len(found))
    return Names(found, remarks if is_list and not is_phrase else [])


def _mismatch(name: Name, evidence: Evidence) -> list[str]:
    """An owner that is not defined may be a variable, or the name of a file as in `cart.py`."""
    if name.owner:
        is_wrong = len(evidence.definitions(Name(name.owner))) and not len(evidence.owned(name))
        return [f"{name.owner} does not itself define {name.simple}."] if is_wrong else []
    is_known = len(evidence.definitions(name))
    return [] if is_known else [f"No function, type or constant is called {name.simple}."]


def _meant(name: Name, evidence: Evidence) -> list[Symbol]:
    numbers = evidence.definitions(name)
    numbers = numbers[~evidence.catalog.is_test[numbers]] if len(numbers) > 1 else numbers
    symbols = map(evidence.view.symbol_at, numbers[:MOST_READ].tolist())
    meant = [s for s in symbols if s.chunk.role == DEFINITION and is_code(s.file.language)]
    return sorted(without_constructors(meant), key=prominence)
