"""Whether a call still fits a signature. Both are read from their text, and doubt means yes."""

import re
from math import inf
from typing import NamedTuple

from ..index.snapshot import File, Symbol
from ..resolver.rules import Rules

LONGEST_CALL = 60  # lines
_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*'|//.*|# .*|[-=]>|\w<|.""", re.MULTILINE
)
_RECEIVER = re.compile(r"(?:&(?:'\w+ )?)?(?:mut )?(?:self|cls)\b|this:")
_REPEATED = re.compile(r"^[*{\[]|\.\.\.")  # a group in brackets may hold optional ones
_OPTIONAL = re.compile(r"=(?!>)|^\w+\?|^&\w+$|^\w+: [^A-Za-z(\[{&*]")
_FIRST_BLOCK = re.compile(r"\s*(?:\w+@\s*)?\{")
_FURTHER_BLOCK = re.compile(r"\}\s*\w+:\s*\{")  # Swift's `} onError: {`
_LABEL = re.compile(r"\$?(\w+) ?(?:=(?![=>])|:(?!:))")


class Parameters(NamedTuple):
    most: float
    words: frozenset[str]  # among them are the names
    required: tuple[frozenset[str], ...]  # the words of each parameter that must be given
    takes_any_name: bool

    def accepts(self, arguments: list[str], count: int) -> bool:
        named = labels(arguments)
        has_names = self.most == inf or named <= self.words
        # An argument that names an optional parameter fills no required one.
        optional = (named if self.takes_any_name else named & self.words).difference(*self.required)
        has_required = count - len(optional) >= len(self.required)
        return has_required and count <= self.most and has_names


def labels(arguments: list[str]) -> set[str]:
    """The names of those that are passed by name."""
    return {found[1] for each in arguments if (found := _LABEL.match(each))}


def parameters(symbol: Symbol, rules: type[Rules]) -> Parameters | None:
    listed = _listed_after(symbol.chunk.name, symbol.chunk.signature)[0]
    if listed is None or any("…" in each for each in listed):
        return None
    listed = [p for p in listed if p not in ("*", "/", "void") and not _RECEIVER.match(p)]
    repeated = [p for p in listed if _REPEATED.search(p) or p.startswith(rules.variadic)]
    optional = [p for p in listed if _OPTIONAL.search(p) or p.startswith(rules.optional)]
    required = [each for each in listed if each not in repeated and each not in optional]
    most = inf if repeated else len(listed)
    words = tuple(_words([each]) for each in required)
    takes_any_name = any(each.startswith("**") for each in listed)
    return Parameters(most, _words(listed), words, takes_any_name)


def _words(listed: list[str]) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", " ".join(listed)))


def arguments_at(file: File, line: int, name: str) -> list[str] | None:
    """Of the first call of `name` on a line, unless it spreads a list of unknown length."""
    listed = _call_at(file, line, name)[0]
    is_spread = any(re.search(r"^\*|^\.\.\.|\.\.\.$", each) for each in listed or ())
    return None if is_spread else listed


def most_blocks_at(file: File, line: int, name: str) -> int:
    """How many blocks after a call may be its arguments. One may as well be the body of an `if`."""
    rest = _call_at(file, line, name)[1]
    return 1 + len(_FURTHER_BLOCK.findall(rest)) if _FIRST_BLOCK.match(rest) else 0


def _call_at(file: File, line: int, name: str) -> tuple[list[str] | None, str]:
    return _listed_after(name, "\n".join(file.lines[line - 1 : line + LONGEST_CALL]), True)


def _listed_after(name: str, text: str, is_call: bool = False) -> tuple[list[str] | None, str]:
    """What the brackets after a name hold, split at their own commas, and the text after them."""
    between = r"(?:(?:::)?<[^()]*>|\[[^()]*\])? ?" + ("" if is_call else r"(?:= (?:async )?)?")
    opening = re.match(rf".*?(?<!\w){re.escape(name)}{between}\(", text)
    if opening is None:
        return None, ""
    items, closers = [""], [")"]
    for found in _TOKEN.finditer(text, opening.end()):
        token = found[0]
        if token == closers[-1]:
            closers.pop()
        elif token in ("(", "[", "{"):
            closers.append(")]}"["([{".index(token)])
        elif len(token) == 2 and token[1] == "<":
            closers.append(">")
        if not closers:
            return [each.strip() for each in items if each.strip()], text[found.end() :]
        if token == "," and len(closers) == 1:
            items.append("")
        elif not token.startswith(("//", "# ")):
            items[-1] += token
    return None, ""
