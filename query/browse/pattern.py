"""A grep pattern, run by Arrow's RE2 so that it matches the lines that `rg --no-unicode` does."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute

from ...indexer.errors import ScroogeError

pc: Any = pyarrow.compute  # its functions are made at import, unseen by the type checker

_ESCAPE = r"\\[xpP]\{[^}]*\}|\\."
_TOKEN = re.compile(
    rf"\\Q(?P<quoted>.*?)(?:\\E|\Z)|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*+\]|{_ESCAPE}|.",
    re.DOTALL,
)
_CLASS_MEMBER = re.compile(_ESCAPE, re.DOTALL)
# RE2's own `\s` leaves out the vertical tab.
_SPACES = {r"\s": "[:space:]", r"\S": "[:^space:]"}
_UNICODE_ESCAPE = re.compile(r"\\[pP]|\\x\{0*[1-9a-fA-F][0-9a-fA-F]{2}")
_LONG_ESCAPE = re.compile(r"\\[x0-7]")  # the tokens after it are its digits
_TEXT_ANCHOR = re.compile(r"\\[Az]|\(\?[a-zA-Z]*-[a-zA-Z]*m")
_OPERATORS = frozenset(".^$*+?()[]{}|\\")


class LinePattern:
    """Matches bytes, unless it has a Unicode class, which only characters can match."""

    def __init__(
        self, text: str, *, fixed: bool = False, ignore_case: bool = False, word: bool = False
    ) -> None:
        if not text:
            raise ScroogeError("the pattern is empty; give the text or regex to look for")
        try:
            text.encode()
        except UnicodeEncodeError:
            raise ScroogeError("the pattern is not valid UTF-8; retype it") from None
        tokens = list(map(_quote, text)) if fixed else _tokens(text)
        if {"\n", r"\n", "\\\n"}.intersection(tokens):
            raise ScroogeError("grep matches one line at a time; search for one line of the text")
        self._is_literal = not word and all(map(_is_literal, tokens))
        self._by_character = any(map(_needs_characters, tokens))
        # A match holds all the texts of one of these lists, in some case of their letters.
        self.literals = [[]] if self._by_character else _literals(tokens)
        # Matching bytes ignores the case of ASCII letters only. `unfolded` is the first other one.
        cased = (each for each in text if not each.isascii() and each != each.swapcase())
        self.unfolded = next(cased, "") if ignore_case and not self._by_character else ""
        self._check("".join(tokens))  # as it was typed, so that the error quotes the user's text
        flags = "(?mi)" if ignore_case else "(?m)"
        regex = "".join(map(self._translate, tokens))
        self._anywhere = flags + regex  # quicker to look for than a whole word
        # Unlike `\b`, these edges also hold for a match that starts or ends with punctuation.
        self._regex = rf"{flags}(?:^|\W)(?:{regex})(?:\W|$)" if word else self._anywhere
        self._check(self._regex)

    def count_lines(self, texts: pa.Array) -> np.ndarray:
        """How many lines match in each of these UTF-8 texts."""
        texts = self._typed(texts)
        if self._is_literal:
            # It cannot cross a line's end, so taking the rest of the line counts each line once.
            return np.from_dlpack(pc.count_substring_regex(texts, self._regex + ".*"))
        if _TEXT_ANCHOR.search(self._regex):
            candidates = range(len(texts))
        else:  # a text in which a line matches also matches as a whole
            candidates = _true(pc.match_substring_regex(texts, self._anywhere)).tolist()
        counts = np.zeros(len(texts), np.int64)
        for index in candidates:
            counts[index] = len(self.line_indexes(texts.slice(index, 1)))
        return counts

    def is_in(self, text: str) -> bool:
        return bool(self.count_lines(text_array([text.encode()]))[0])

    def line_indexes(self, text: pa.Array) -> np.ndarray:
        """The lines that match, counted from 0, in an array that holds one text."""
        lines = pc.split_pattern(self._typed(text), "\n").values
        if not lines[-1].as_py():  # what follows the last line's end is no line
            lines = lines.slice(0, len(lines) - 1)
        return _true(pc.match_substring_regex(lines, self._regex))

    def column(self, line: str) -> int:
        """The character at which the first match starts."""
        data = line.encode()
        start = pc.find_substring_regex(self._typed(text_array([data])), self._regex)[0].as_py()
        return len(data[: max(0, start)].decode(errors="ignore"))

    def _typed(self, texts: pa.Array) -> pa.Array:
        return texts.view(pa.string() if self._by_character else pa.binary())

    def _translate(self, token: str) -> str:
        if token in _SPACES:
            return f"[{_SPACES[token]}]"
        if token.startswith("["):
            return _CLASS_MEMBER.sub(lambda member: _SPACES.get(member[0], member[0]), token)
        # The bytes of one character repeat together, and must not be folded as Latin-1 letters.
        return token if token.isascii() or self._by_character else f"(?-i:{token[-1]})"

    def _check(self, regex: str) -> None:
        try:
            pc.match_substring_regex(self._typed(text_array([b""])), regex)
        except pa.ArrowInvalid as error:
            cause = str(error).removeprefix("Invalid regular expression: ")[:120]
            raise ScroogeError(
                f"invalid pattern ({cause}); the syntax is RE2, without look-around or "
                "backreferences; for plain text use -F (fixed)"
            ) from None


def text_array(texts: list[bytes]) -> pa.Array:
    return pa.array(texts, pa.binary())


def _true(mask: pa.Array) -> np.ndarray:
    return np.from_dlpack(pc.indices_nonzero(mask))


def _tokens(regex: str) -> list[str]:
    """Classes, escapes and single characters, with `\\Q...\\E` spelled out."""
    tokens: list[str] = []
    for match in _TOKEN.finditer(regex):
        tokens += [match[0]] if match["quoted"] is None else map(_quote, match["quoted"])
    return tokens


def _quote(character: str) -> str:
    return "\\" + character if character in _OPERATORS else character


def _is_literal(token: str) -> bool:
    return token not in _OPERATORS if len(token) == 1 else token[1:] in _OPERATORS


def _literals(tokens: list[str]) -> list[list[str]]:
    """For each alternative of a pattern: the runs of plain ASCII outside its groups."""
    choices, depth, is_in_braces = [[""]], 0, False
    for token in tokens:
        runs = choices[-1]
        if _LONG_ESCAPE.match(token):
            return [[]]
        if token == "|" and not depth:
            choices.append([""])
        elif _is_literal(token) and token.isascii() and not (depth or is_in_braces):
            runs[-1] += token[-1]
        else:
            runs[-1:] = runs[-1][:-1], ""  # this token may make the last character optional
            depth += (token == "(") - (token == ")")
            is_in_braces = token == "{" or (is_in_braces and token != "}")
    return choices


def _needs_characters(token: str) -> bool:
    is_class = token.startswith("[")
    escapes = _CLASS_MEMBER.findall(token)
    return (is_class and not token.isascii()) or any(map(_UNICODE_ESCAPE.match, escapes))
