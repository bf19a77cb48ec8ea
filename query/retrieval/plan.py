"""What a query asks for: its terms, the names and places that it mentions, and its shape."""

import re
from typing import Literal, NamedTuple

from ...indexer.terms import split_identifier, stem, word_terms, words
from .vocabulary import ALIASES, STOP_WORDS

Shape = Literal["name", "topic"]

MOST_NAMES = 16
ALIAS_WEIGHT = 0.5

_NAME = re.compile(r"[^\W\d]\w*(?:(?:\.|::|#|->)[^\W\d]\w*)*")
_LONE_NAME = re.compile(rf"[`'\"@$]*({_NAME.pattern})[!?]?(?:\(\))?[`'\"]*")
_QUOTED = re.compile(r"`+([^`]+)`")
_SEPARATOR = re.compile(r"\.|::|#|->")
_CODE_LIKE = re.compile(r"_|\w[A-Z][a-z]|[a-z][A-Z]|\w(?:\.|::|#|->)\w\w")
# A frame of a stack trace, or a compiler's message: `a/b.py", line 7`, `b.js:7`, `B.cs:line 7`.
_PLACE = re.compile(r"(?<![\w./\\-])([\w./\\-]+\.[A-Za-z]\w*)(?:\", line |:line |[:(])(\d{1,7})")


class Name(NamedTuple):
    simple: str
    owner: str  # what stood before it, as in `Owner.simple`


class Plan(NamedTuple):
    text: str
    shape: Shape
    terms: dict[str, float]  # with their weights, in the order of the query
    words: list[str]  # the parts of its words, in lower case, unstemmed, without stop words
    names: list[Name]  # the identifiers in it
    places: list[tuple[str, int]]  # paths and lines, the likeliest cause of an error first


def plan_query(text: str) -> Plan:
    lone = _LONE_NAME.fullmatch(text)
    written = [word.decode(errors="ignore") for word in words(text)]
    kept = [word for word in written if word.lower() not in STOP_WORDS]
    if lone or not kept:
        kept = written
    parts = [part for word in kept for part in split_identifier(word)]
    terms = {term: 1.0 for word in kept for term in word_terms(word.encode())}
    for part in parts:
        for alias in ALIASES.get(stem(part), ()):
            terms.setdefault(alias, ALIAS_WEIGHT)
    names = [_name(lone[1])] if lone else _names(text)
    return Plan(text, "name" if lone else "topic", terms, parts, names, _places(text))


def _name(written: str) -> Name:
    *owners, simple = _SEPARATOR.split(written)
    return Name(simple, owners[-1] if owners else "")


def _names(text: str) -> list[Name]:
    """Words that are quoted as code, called, or spelt as no English word is."""
    found = [name for quoted in _QUOTED.findall(text) for name in _NAME.findall(quoted)]
    found += (
        match[0]
        for match in _NAME.finditer(text)
        if _CODE_LIKE.search(match[0]) or text.startswith("()", match.end())
    )
    return list(dict.fromkeys(map(_name, found)))[:MOST_NAMES]


def _places(text: str) -> list[tuple[str, int]]:
    found = [(path.replace("\\", "/"), int(line)) for path, line in _PLACE.findall(text)]
    if '", line ' in text:  # Python alone prints the innermost frame last
        found.reverse()
    return list(dict.fromkeys(found))[:MOST_NAMES]
