"""Compares a call with a function's parameters by their text, where no arguments are stored.

It is for a language with `name=value` arguments, and `*` and `**` for those that hold many. Only
the calls that were not traced are read, which costs far less than storing every call's arguments.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MAX_LINES = 30  # of a list of arguments or parameters
MAX_CHARACTERS = 2000
_TOKEN = re.compile(
    r"""(?P<text>"{3}.*?"{3}|'{3}.*?'{3}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    r"""|(?P<comment>\#[^\n]*)|[^][(){}"'\#]+|.""",
    re.DOTALL,
)
_LABEL = re.compile(r"(\w+)\s*=(?!=)")
_HAS_OWN_COMMAS = re.compile(r"\b(lambda|for)\b")


class Parameters(NamedTuple):
    positional: list[str]
    named: set[str]  # all that an argument's name may be
    required: set[str]
    takes_many: bool
    takes_any_name: bool

    def accept(self, arguments: Sequence[str], implicit: int) -> bool:
        """`implicit` is the number that the call passes without writing them, such as `self`."""
        labels = {found[1] for each in arguments if (found := _LABEL.match(each))}
        spread = sum(each.startswith("*") for each in arguments)
        count = implicit + len(arguments) - len(labels) - spread
        if count > len(self.positional) and not self.takes_many:
            return False
        if not labels <= self.named and not self.takes_any_name:
            return False
        return bool(spread) or self.required <= labels.union(self.positional[:count])


def parameters_of(name: str, lines: Sequence[str], line: int) -> Parameters | None:
    """Of the function that is defined on a line. None if they cannot be read."""
    items = next(lists_after(name, lines, line), None)
    if items is None:
        return None
    positional, named, required, is_past_star = [], set(), set(), False
    for item in items:
        is_past_star |= item.startswith("*")
        if found := re.match(r"\w+", item):
            named.add(found[0])
            positional += [] if is_past_star else [found[0]]
            required |= set() if "=" in item else {found[0]}
    takes_many = any(re.match(r"\*\s*\w", each) for each in items)
    takes_any_name = any(each.startswith("**") for each in items)
    return Parameters(positional, named, required, takes_many, takes_any_name)


def lists_after(name: str, lines: Sequence[str], line: int) -> Iterator[list[str] | None]:
    """The items in the brackets after a name, each time on a line. None where it is not clear."""
    text = lines[line - 1] if line <= len(lines) else ""
    if len(text) > MAX_CHARACTERS:
        return
    for found in re.finditer(rf"\b{re.escape(name)}\s*\(", text):
        rest = "\n".join([text[found.end() :], *lines[line : line + MAX_LINES]])
        yield _items(rest[:MAX_CHARACTERS])


def _items(text: str) -> list[str] | None:
    """Up to the closing bracket, without strings, comments and what inner brackets hold."""
    depth, kept = 0, ""
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if token[0] in ("'", '"'):
            break
        if depth < 0:
            items = [each.strip() for each in kept.split(",") if each.strip()]
            return None if _HAS_OWN_COMMAS.search(kept) else items
        if depth == 0 and token.lastgroup != "comment":
            kept += "''" if token.lastgroup == "text" else token[0]
    return None
