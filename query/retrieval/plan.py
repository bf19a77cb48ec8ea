"""What a query asks for: its terms, the names and places that it mentions, and its shape."""

import re
from collections import Counter
from math import log
from typing import Literal, NamedTuple

from ...indexer.extract.terms import split_identifier, stem, terms, words
from ..arguments.syntax import SEPARATOR, name_parts
from .frames import WrittenFrame, read_frames
from .vocabulary import ACTIONS, ALIASES, ASKING, FILLERS, STOP_WORDS

# A name wants its definition, a topic the files about it, and a task one function. An issue is a
# task told at length, in which most words are beside the point.
Shape = Literal["name", "topic", "task", "issue"]

ISSUE_WORDS = 30  # half as many will do if they stand on several lines
LINES_AFTER_FRAME = 2  # that may still belong to a trace: the frame's source, and the error
TITLE_CHARACTERS = 200
TITLE_WEIGHT = 1.5  # of a term that stands in an issue's title
MINOR_WEIGHT = 0.3  # of a term that says little, or that only shortens a word of the query
EXPANSION_WEIGHT = 0.6  # of a term that spells out a word of the query

_NAME = re.compile(rf"[^\W\d]\w*(?:(?:{SEPARATOR})[^\W\d]\w*)*")
_LONE_NAME = re.compile(rf"[`'\"]*([@$#~]?({_NAME.pattern})(?:-\w+)*[!?=]?)(?:\(\))?[`'\"]*")
_SIGNS = r"(?:[^\w\s`'\"]|_){1,8}"
# As in `$`, `_`, `Version#<=>` and `operator ==`.
_SIGN_NAME = re.compile(rf"[`'\"]*(?:(\w+)(?:{SEPARATOR}))?(?:operator ?)?({_SIGNS})[`'\"]*")
_QUOTED = re.compile(r"`([^`\n]+)`")
_CODE_LIKE = re.compile(r"_|\w[A-Z][a-z]|[a-z][A-Z]|\w(?:\.|::|#|->)\w\w")
# As in `parser: accept tabs`, `[cli] ...`, `fix(io): ...` and `ValueError: ...`.
_LABEL = re.compile(r"\W{0,8}\w[\w./-]*(?:(?:\([^)]{1,40}\))?!?:\s|(?<=\w)\]\s)")
_TICKET = re.compile(r"(?<!\w)#\d+|^[A-Z]{2,10}-\d+:?")
_OPENING = re.compile(r"\W*(?P<word>[A-Za-z]+)\s(?P<object>(?:the|an?|all)\s)?")
_ACTION_STEMS = frozenset(map(stem, ACTIONS))
_TROUBLE = re.compile(
    r"\b(?:fix(?:e[sd])?|bug|crash(?:es)?|fails|failed|broken|wrong|(?:in)?correctly|incorrect|instead"
    r"|should|cannot|(?:do|does|did|is|ca|could|should|wo) ?n[o']t)\b",
    re.IGNORECASE,
)
_PATH = re.compile(r"(?<![\w./\\-])([\w./\\-]+\.[A-Za-z]\w*)")
_FRAME = re.compile(
    r'\s*(?:File "|at \S.{0,300}\d\)?\s*$|from \S+:\d|#\d+ |\S+\.\w+:\d'
    r"|Traceback \(|goroutine \d|File \S+:\d|\S+\.py in |-+> *\d+ )"
)


class Name(NamedTuple):
    simple: str
    owner: str = ""  # what stood before it, as in `Owner.simple`


class QueryPlan(NamedTuple):
    text: str
    shape: Shape
    terms: dict[str, float]  # with their weights, in the order of the query
    words: list[str]  # the parts of its words, or its title's, in lower case and without stop words
    label: list[str]  # the terms of its opening label, such as `parser` in `parser: accept tabs`
    title: list[str]  # the terms of an issue's first line
    names: list[Name]  # the identifiers in it
    frames: list[WrittenFrame]  # the likeliest cause of an error first
    paths: list[str]  # whatever in it may be the path of a file

    @property
    def is_wordless(self) -> bool:
        return not any(map(str.isalnum, self.text))


def plan_query(text: str) -> QueryPlan:
    text = text.strip()
    if names := _sign_names(text):
        # No chunk holds the name as a term, so only its definitions and its owner can match.
        weights = dict.fromkeys([names[0].simple, *terms(names[0].owner)], 1.0)
        return QueryPlan(text, "name", weights, [], [], [], names, [], [])
    if lone := _LONE_NAME.fullmatch(text):
        # Signs such as `$` and `?` may or may not be stored with the name, so both forms are tried.
        names = [_name(lone[1])] if "-" in lone[1] else [_name(lone[1]), _name(lone[2])]
        weights = _with_aliases(dict.fromkeys(terms(text), 1.0))
        names = list(dict.fromkeys(names))
        return QueryPlan(text, "name", weights, _parts(text), [], [], names, [], [])
    if _is_issue(text):
        return _plan_issue(text)

    rest = _TICKET.sub("", text).strip() or text
    label = found[0] if (found := _LABEL.match(rest)) else ""
    rest = rest[len(label) :]
    verb, frames = _opening_verb(rest), read_frames(text)
    kept = _without_stop_words(rest)
    # The label and the verb say where and what to do, not what the code there says.
    weights = dict.fromkeys(terms(" ".join([label, *kept])), MINOR_WEIGHT)
    telling = (word for word in kept if word != verb and word.lower() not in FILLERS)
    weights |= dict.fromkeys(terms(" ".join(telling)), 1.0)
    return QueryPlan(
        text,
        "task" if label or verb or frames or _TROUBLE.search(text) else "topic",
        _with_aliases(weights),
        _parts(" ".join([label, *kept])),
        [term for term in terms(label) if term not in _ACTION_STEMS],
        [],
        names_in(text),
        frames,
        _paths(text),
    )


def _is_issue(text: str) -> bool:
    """Whether it is long, not counting a stack trace that makes up most of it."""
    lines = [line for line in text.split("\n") if line.strip()]
    frames = [at for at, line in enumerate(lines) if _FRAME.match(line)]
    # A frame may come with its line of source, and a line of carets.
    if frames and 4 * len(frames) >= len(lines):
        del lines[frames[0] : frames[-1] + LINES_AFTER_FRAME + 1]
    count = sum(len(line.split()) for line in lines)
    return count >= (ISSUE_WORDS // 2 if len(lines) > 1 else ISSUE_WORDS)


def _plan_issue(text: str) -> QueryPlan:
    first_line = " ".join(_without_stop_words(text.partition("\n")[0][:TITLE_CHARACTERS]))
    title, counts = terms(first_line), Counter(terms(" ".join(_without_stop_words(text))))
    weights = {
        term: (1 + log(count)) * (TITLE_WEIGHT if term in title else 1)
        for term, count in counts.items()
    }
    mentions = names_in(text), read_frames(text), _paths(text)
    return QueryPlan(text, "issue", weights, _parts(first_line), [], title, *mentions)


def _opening_verb(text: str) -> str:
    """A known verb, as in `add tabs` and `Added tabs`, or any word before `the`, `a` or `all`."""
    if not (found := _OPENING.match(text)):
        return ""
    word, lower = found["word"], found["word"].lower()
    # In lower case, `changes` and `updates` are more often nouns.
    is_inflected = lower.endswith("ed") or (word.istitle() and lower.endswith("s"))
    is_known = lower in ACTIONS or (is_inflected and stem(lower) in _ACTION_STEMS)
    is_imperative = found["object"] and not lower.endswith("ing")
    return word if (is_known or is_imperative) and lower not in STOP_WORDS | ASKING else ""


def _without_stop_words(text: str) -> list[str]:
    written = [word.decode(errors="ignore") for word in words(text)]
    return [word for word in written if word.lower() not in STOP_WORDS] or written


def _parts(text: str) -> list[str]:
    return [part for word in words(text) for part in split_identifier(word.decode(errors="ignore"))]


def _with_aliases(weights: dict[str, float]) -> dict[str, float]:
    for term, weight in list(weights.items()):
        for alias in ALIASES.get(term, ()):
            share = EXPANSION_WEIGHT if len(alias) > len(term) else MINOR_WEIGHT
            weights.setdefault(alias, share * weight)
    return weights


def _name(written: str) -> Name:
    *owners, simple = name_parts(written)
    return Name(simple, owners[-1] if owners else "")


def _sign_names(text: str) -> list[Name]:
    """For a name without letters or digits: each way in which a language may spell it."""
    if not (found := _SIGN_NAME.fullmatch(text)):
        return []
    signs = found[2].removesuffix("()") or found[2]
    if len(signs) > 2 and signs.startswith("(") and signs.endswith(")"):
        signs = signs[1:-1]
    return [Name(form, found[1] or "") for form in (signs, f"({signs})", f"operator{signs}")]


def names_in(text: str) -> list[Name]:
    """Words that are quoted as code, called, or spelt as no English word is."""
    found = [name for quoted in _QUOTED.findall(text) for name in _NAME.findall(quoted)]
    found += (
        match[0]
        for match in _NAME.finditer(text)
        if _CODE_LIKE.search(match[0]) or text.startswith("(", match.end())
    )
    signs = (name for quoted in _QUOTED.findall(text) for name in _sign_names(quoted))
    return list(dict.fromkeys([*map(_name, found), *signs]))


def _paths(text: str) -> list[str]:
    """Those outside stack traces, whose frames are mostly just on the way to the fault."""
    lines = (line for line in text.split("\n") if not _FRAME.match(line))
    found = (path.replace("\\", "/") for line in lines for path in _PATH.findall(line))
    return list(dict.fromkeys(found))
