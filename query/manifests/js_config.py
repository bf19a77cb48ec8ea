"""Reads a configuration that is written in JavaScript, as far as it is plain data.

Nothing is run. A value that is computed comes out as `COMPUTED`, so that a caller can tell a
setting that is absent from one that it cannot know.
"""

import re
from typing import Any

from ..index.snapshot import Snapshot
from .files import Table, parsed

COMPUTED = object()
_EXTENSIONS = ("ts", "js", "mts", "mjs", "cts", "cjs")
_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    r"""|`(?:[^`\\]|\\.)*+`?|(?<=[(,=:\[])\s?/(?![/*])(?:[^/\\\n]|\\.){1,200}+/|[\w$]++|=>|\.{3}|\S)"""
)
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_ENDS = (",", "}", "]", ")", ";", "")
# All that may stand around a string for the whole to be a path from the file's own folder.
_PATH_WORDS = "( ) . , new URL fileURLToPath import meta url dirname __dirname path resolve join r"


class OwnPath(str):
    """As in `resolve(__dirname, "src")`: it starts from the folder of the configuration."""


def config_files(snapshot: Snapshot, stem: str) -> dict[str, str]:
    """The path of each file such as `vite.config.ts`, by its folder."""
    names = tuple(f"{stem}.{extension}" for extension in _EXTENSIONS)
    parts = (path.rpartition("/") for path in snapshot.paths if path.endswith(names))
    return {folder: folder + slash + name for folder, slash, name in parts if name in names}


def read_config(snapshot: Snapshot, path: str) -> Table:
    """The object that a file exports. Empty if none is found."""
    return parsed(snapshot, path, _parse)


def _parse(text: str) -> Any:
    tokens = [token for token in _TOKEN.findall(text) if token]
    for at in range(len(tokens)):
        if tokens[at : at + 2] in (["export", "default"], ["exports", "="]):
            return _exported(tokens, at + 2)
    return None


def _exported(tokens: list[str], at: int) -> Any:
    """The first object from here on: past a wrapper, a function's head, or a variable's name."""
    name, following = (*tokens[at : at + 2], "", "")[:2]
    if (
        name.isidentifier()
        and following not in ("(", "<", ".")
        and name not in ("async", "function")
    ):
        declared = (
            n for n in range(1, at) if tokens[n] == name and tokens[n - 1] in ("const", "let")
        )
        at = next(declared, len(tokens))
    reader = _Reader(tokens, at)
    while token := reader.peek():
        is_body = tokens[reader.at - 1] in ("=>", ")")
        if token == "{" and not is_body:
            found = reader.table()
            if tokens[reader.at : reader.at + 2] != [")", "=>"]:  # or it was a parameter
                return found
        elif token == "{":
            reader.at += 1
            while reader.peek() not in ("return", ""):
                reader.skip()
        else:
            reader.at += 1
    return None


class _Reader:
    def __init__(self, tokens: list[str], at: int) -> None:
        self._tokens, self.at = tokens, at

    def peek(self) -> str:
        return self._tokens[self.at] if self.at < len(self._tokens) else ""

    def skip(self) -> None:
        """One token, or all up to the bracket that closes it."""
        depth = 0
        while token := self.peek():
            self.at += 1
            depth += (token in _CLOSERS) - (token in _CLOSERS.values())
            if depth <= 0:
                return

    def table(self) -> Table:
        found: Table = {}
        self.at += 1
        while (key := self.peek()) not in ("}", "]", ")", ""):
            if self._tokens[self.at + 1 : self.at + 2] == [":"]:
                self.at += 2
            value = self._value()
            found[key.strip("'\"")] = value
            self.at += self.peek() in (",", ";")
        self.at += 1
        return found

    def _list(self) -> list[Any]:
        found = []
        self.at += 1
        while self.peek() not in ("}", "]", ")", ""):
            found.append(self._value())
            self.at += self.peek() in (",", ";")
        self.at += 1
        return found

    def _value(self) -> Any:
        start, first = self.at, self.peek()
        if first in ("{", "["):
            found = self.table() if first == "{" else self._list()
            if self.peek() in (*_ENDS, "as", "satisfies"):
                self._pass_rest()
                return found
        self._pass_rest()
        tokens = self._tokens[start : self.at]
        if tokens in (["true"], ["false"]):
            return first == "true"
        texts = [each[1:-1] for each in tokens if each[0] in "'\"`" and "${" not in each]
        if len(texts) == 1 == len(tokens):
            return texts[0]
        others = sum(each in _PATH_WORDS.split() for each in tokens)
        is_path = texts and len(texts) + others == len(tokens)
        return OwnPath("/".join(texts)) if is_path else COMPUTED

    def _pass_rest(self) -> None:
        while self.peek() not in _ENDS:
            self.skip()
