"""A Jupyter notebook as a text: each cell's lines without their JSON quoting, and no outputs.

Every line stays where it is in the file. That is impossible only where one line of the file holds
several of a cell; those run on into the lines below. Broken JSON is read as far as it goes.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_TOKEN = re.compile(r'("[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?)([ \t]*+:)?|[\[\]{}]')
_TO_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?)*+([\[\]{}]|\Z)')
_LINE_END = re.compile(r"\r\n?|\n")
_LONE_KEY = re.compile(r'\s*"(?:source|input)"[\s:\[]*')
_CELL = ("", "cells", "")
_OLD_CELL = ("", "worksheets", "", "cells", "")  # before version 4 of the format
_SOURCES = ("source", "input")
_OUTPUTS = ("outputs", "attachments")
_WIDGETS = ("", "metadata", "widgets")  # the state of outputs
_LANGUAGES = {("kernelspec", "language"), ("language_info", "name")}
_DEEPEST = len(_OLD_CELL) + 2  # nothing that lies deeper is looked at

Path = tuple[str, ...]  # the keys that lead to a value; that of a list's item is empty


@dataclass
class Cell:
    kind: str = ""
    rows: list[int] = field(default_factory=list)  # its lines in the text, from 0


class Notebook(NamedTuple):
    lines: list[str]
    cells: list[Cell]
    language: str  # of the kernel, if the file says


def read_notebook(text: str) -> Notebook:
    writer, cells, language = _Writer(text), [], ""
    is_hidden = False
    for path, token in _values(text):
        start, end = token.span()
        if is_hidden:  # this bracket closes the outputs
            is_hidden = False
            writer.skip_to(start)
            continue
        key = path[-1] if path[:-1] in (_CELL, _OLD_CELL) else ""
        is_source = key in _SOURCES or (path[:-2] in (_CELL, _OLD_CELL) and path[-2] in _SOURCES)
        if token[0] in "[{":
            if path in (_CELL, _OLD_CELL):
                cells.append(Cell())
            elif _holds_outputs(path):
                is_hidden = True
                writer.copy_to(end)
        elif not token[1] or (value := _string(token[1])) is None:
            continue
        elif is_source and cells:
            cells[-1].rows += writer.replace(start, end, value)
        elif key == "cell_type" and cells:
            cells[-1].kind = value
        elif path[:2] == ("", "metadata") and path[2:] in _LANGUAGES:
            language = language or value
    if is_hidden:
        writer.skip_to(len(text))
    return Notebook(writer.finish(), cells, language)


def _holds_outputs(path: Path) -> bool:
    return path == _WIDGETS or (path[:-1] in (_CELL, _OLD_CELL) and path[-1] in _OUTPUTS)


def _closing(text: str, start: int) -> int:
    """The offset of the bracket that closes the one before `start`, or else the text's end."""
    depth = 1
    for found in _TO_BRACKET.finditer(text, start):
        depth += 1 if found[1] in ("[", "{") else -1
        if not depth:
            return found.start(1)
    return len(text)


def _values(text: str) -> Iterator[tuple[Path, re.Match[str]]]:
    """Each string and bracket with its path, but for keys, outputs and what lies too deep."""
    around: list[str] = []
    key, at = "", 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        if token[2]:
            key = token[1][1:-1]
            continue
        if token[0] in "]}":
            key = around.pop() if around else ""
        if len(around) < _DEEPEST:
            yield (*around, key), token
        if token[0] in "[{":
            around.append(key)
            if len(around) <= _DEEPEST and _holds_outputs(tuple(around)):
                at = _closing(text, at)
        key = ""


def _string(quoted: str) -> str | None:
    try:
        # An escape may give half of a surrogate pair, or a zero, which no text holds.
        value = json.loads(quoted, strict=False)
        return value.encode(errors="replace").decode().replace("\0", " ")
    except ValueError:
        return None


class _Writer:
    """Copies the file, except where it is told otherwise."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines: list[str] = []
        self._at = self._row = 0  # in the file

    def copy_to(self, offset: int) -> None:
        for row, line in enumerate(self._text[self._at : offset].split("\n"), self._row):
            # Bare punctuation is left out, or `"outputs": [` and `],` would take two lines.
            if line.strip(" \t,[]{}"):
                self._put(row, line)
        self.skip_to(offset)

    def skip_to(self, offset: int) -> None:
        self._row += self._text.count("\n", self._at, offset)
        self._at = offset

    def replace(self, start: int, end: int, value: str) -> list[int]:
        """Gives the rows that the value's lines were put in."""
        self.copy_to(start)
        self.skip_to(end)
        if self._row == len(self._lines) - 1 and _LONE_KEY.fullmatch(self._lines[-1]):
            self._lines.pop()  # in `"source": ["x = 1"]`, the code gets the line
        lines = _LINE_END.split(value.removesuffix("\n").removesuffix("\r"))
        return [self._put(self._row, line) for line in lines]

    def finish(self) -> list[str]:
        self.copy_to(len(self._text))
        return self._lines + [""] * (self._row + 1 - len(self._lines))

    def _put(self, row: int, line: str) -> int:
        self._lines += [""] * (row - len(self._lines))
        self._lines.append(line)
        return len(self._lines) - 1
