"""Gradle scripts in Groovy or Kotlin, cut into top-level blocks. Counting braces suffices."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...extract.definitions.text import MAX_FIELDS, one_line
from ...extract.model import BLOCK, Chunk
from .literals import LITERALS

_MAX_STATEMENT = 120
_KINDS = {
    "gradle_plugins": re.compile(r"plugins\b|apply[ (]+plugin\b"),
    "gradle_android": re.compile(r"android(?:Components)?\b"),
    "gradle_dependencies": re.compile(r"dependencies\b"),
}
_DEFINITIONS = (
    (
        "function",
        re.compile(r"(?:\w+ )*?(?:def|fun|void|String|boolean) (?:\w+\.)?(\w+) ?(?:\(|= \{)"),
    ),
    ("class", re.compile(r"(?:\w+ )*?class (\w+)")),
    ("function", re.compile(r"task (\w+)")),
    ("function", re.compile(r"""(?:.* )?tasks\.(?:register|create)(?:<.*>)?\(["']([\w-]+)""")),
    ("function", re.compile(r"val (\w+) by tasks\.")),
)


class _Statement(NamedTuple):
    first: int
    last: int


class _Script:
    def __init__(self, text: str) -> None:
        text = text.rstrip()

        def keep_lines(match: re.Match[str]) -> str:
            return "\n" * match[0].count("\n")

        bare = LITERALS.sub(keep_lines, text).split("\n")
        uncommented = LITERALS.sub(lambda m: keep_lines(m) if m["comment"] else m[0], text)
        self.lines = uncommented.split("\n")
        self._opened = [sum(map(line.count, "{(")) - sum(map(line.count, "})")) for line in bare]

    def statements(self, first: int, last: int) -> Iterator[_Statement]:
        depth, start = 0, first
        for line in range(first, last + 1):
            depth += self._opened[line - 1]
            if depth <= 0 or line == last:
                if any(character.isalnum() for character in self.lines[start - 1]):
                    yield _Statement(start, line)
                depth, start = 0, line + 1

    def head(self, statement: _Statement) -> str:
        """A statement on one line, cut short."""
        return one_line("\n".join(self.lines[statement.first - 1 : statement.last]), _MAX_STATEMENT)

    def heads(self, statements: Sequence[_Statement]) -> tuple[str, ...]:
        return tuple(map(self.head, statements[:MAX_FIELDS]))


def settings_blocks(text: str) -> list[Chunk]:
    script = _Script(text)
    statements = list(script.statements(1, len(script.lines)))
    if not statements:
        return []
    first, last = statements[0].first, statements[-1].last
    chunk = Chunk(first, last, first, "gradle_settings", role=BLOCK, signature="settings")
    return [chunk._replace(fields=script.heads(statements), tags=("gradle",))]


def build_blocks(text: str) -> list[Chunk]:
    script = _Script(text)
    chunks: list[Chunk] = []
    for statement in script.statements(1, len(script.lines)):
        first, last = statement
        head = script.head(statement)
        kind = next((kind for kind, pattern in _KINDS.items() if pattern.match(head)), "")
        if not kind and (first == last or "{" not in script.lines[first - 1]):
            continue
        if first == last and chunks and chunks[-1].kind == kind and chunks[-1].last == first - 1:
            # One `apply plugin:` after another.
            chunks[-1] = chunks[-1]._replace(last=last, fields=(*chunks[-1].fields, head))
            continue
        signature = one_line(script.lines[first - 1], _MAX_STATEMENT).removesuffix("{").rstrip()
        chunk = Chunk(first, last, first, kind or "generic_block", role=BLOCK, signature=signature)
        for kind, pattern in _DEFINITIONS:
            if named := pattern.match(head):
                chunk = Chunk(first, last, first, kind, named[1], named[1], signature=signature)
                break
        else:
            chunk = chunk._replace(
                fields=script.heads(list(script.statements(first + 1, last - 1)))
            )
        chunks.append(chunk._replace(tags=("gradle",)))
    return chunks
