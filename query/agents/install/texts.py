"""The entries that are plain text: a block of lines in the user's file, or a whole file."""

import json
import re
from abc import abstractmethod
from dataclasses import dataclass, replace

from ....templates import render
from ..instructions import instructions
from .entries import ConfigEntry, newline_of, with_paragraph, without_paragraph

_START, _END = "<!-- scrooge:start -->", "<!-- scrooge:end -->"
_HEADER = "// Written by `scrooge setup`"


class _Paragraph(ConfigEntry):
    @abstractmethod
    def span(self, text: str) -> tuple[int, int] | None: ...

    def is_in(self, text: str) -> bool:
        return self.span(text) is not None

    def removed(self, text: str) -> str:
        span = self.span(text)
        return without_paragraph(text, *span) if span else text


@dataclass(frozen=True)
class Instructions(_Paragraph):
    what = "instructions"
    tools: tuple[str, ...]

    def span(self, text: str) -> tuple[int, int] | None:
        markers = list(re.finditer(rf"(?m)^({_START}|{_END})[ \t]*(?:\r?\n|\Z)", text))
        if markers and [each[1] for each in markers] != [_START, _END]:
            raise ValueError(f"it needs one {_START} line, then one {_END} line")
        return (markers[0].start(), markers[1].end()) if markers else None

    def is_outdated(self, text: str) -> bool:
        return self.added(text) != text

    def added(self, text: str) -> str:
        block = f"{_START}\n{instructions(self.tools)}{_END}\n"
        if span := self.span(text):
            return text[: span[0]] + block.replace("\n", newline_of(text)) + text[span[1] :]
        return with_paragraph(text, block)


@dataclass(frozen=True)
class IgnoreRule(_Paragraph):
    """A line in git's personal ignore file."""

    what = "ignore rule"
    pattern: str

    def span(self, text: str) -> tuple[int, int] | None:
        found = re.search(re.escape(self._lines().replace("\n", newline_of(text))), text)
        return found.span() if found else None

    def added(self, text: str) -> str:
        return text if self.pattern in text.splitlines() else with_paragraph(text, self._lines())

    def _lines(self) -> str:
        return f"# Added by Scrooge\n{self.pattern}\n"


@dataclass(frozen=True)
class PiExtension(ConfigEntry):
    what = "extension"
    program: str

    def programs(self, text: str) -> list[str]:
        return list(map(json.loads, re.findall(r'(?m)^const SCROOGE = (".*");', text)))

    def is_in(self, text: str) -> bool:
        return text.startswith(_HEADER)

    def is_outdated(self, text: str) -> bool:
        same_program = replace(self, program=next(iter(self.programs(text)), self.program))
        return same_program.added("").splitlines() != text.splitlines()

    def added(self, text: str) -> str:
        if text and not self.is_in(text):
            raise ValueError("Scrooge did not write it")
        return render("pi_extension.ts.j2", header=_HEADER, program=self.program)

    def removed(self, text: str) -> str:
        return ""
