"""Reads a question about a flow, such as "what happens from a tap on Save to the database"."""

import re
from typing import NamedTuple

from ...indexer.extract.terms import terms
from ..retrieval.vocabulary import STOP_WORDS

LONGEST_QUESTION = 300  # characters

_ASKING = r"(?:what happens|how (?:does|do|is|are|can)|where does|trace|show|follow|explain)"
_MOVES = r"(?:gets?|go(?:es)?|travels?|flows?|pass(?:es|ed)?|path|chain|happens|trace)"
_TO = r"(?:down |through |all the way )?(?:to|into|until)"
_REACHES = r"(?:reach(?:es)?|gets? to|ends? up (?:in|at)|leads? to|triggers?|calls?)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_ASKING}? ?(?:(?P<subject>.*?) ?\b{_MOVES} )?from (?P<start>.+?) {_TO} (?P<end>.+)",
        rf"how (?:does|do|can) (?!I |we |you )(?P<start>.+?) {_REACHES} (?P<end>.+)",
        r"what happens (?:when|after|on|if) (?P<start>.+)",
    )
]
# What code calls the things that people ask about.
_SPELLINGS = {
    "tap click press": "click button",
    "disk storage": "file write dao database datastore preferences sql",
    "database db": "database db dao sql",
    "network server backend": "http api fetch socket",
}
_IN_CODE = {term: code for words, code in _SPELLINGS.items() for term in terms(words)}


class Question(NamedTuple):
    subject: str
    start: str
    end: str

    @property
    def start_query(self) -> str:
        spellings = (_IN_CODE.get(term, "") for term in terms(self.start))
        return " ".join(filter(None, [self.subject, self.start, *spellings]))

    @property
    def topic(self) -> set[str]:
        """The terms that tell this flow from others, as `save` does and `tap` does not."""
        generic = {*_IN_CODE, *terms(" ".join(_SPELLINGS.values()))}
        said = _telling(f"{self.subject} {self.start}")
        return said - generic or said

    @property
    def end_terms(self) -> dict[str, set[str]]:
        """Each term of the end, with all that may stand for it."""
        return {term: {term, *terms(_IN_CODE.get(term, ""))} for term in sorted(_telling(self.end))}


def read_question(text: str) -> Question | None:
    text = " ".join(text.split()).rstrip("?.") if len(text) <= LONGEST_QUESTION else ""
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return found and Question(*(found.groupdict().get(key) or "" for key in Question._fields))


def _telling(text: str) -> set[str]:
    return set(terms(" ".join(word for word in text.split() if word.lower() not in STOP_WORDS)))
