"""What Scrooge puts into an agent's file: an entry, which is an edit of text and its reverse.

An absent file is the empty text. A `ValueError` means that the file must be left alone.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from ....indexer.base import jsonc


@dataclass(frozen=True)
class ConfigEntry(ABC):
    what: ClassVar[str]  # its name in messages
    path: Path

    @abstractmethod
    def added(self, text: str) -> str:
        """`text` with this entry, in place of any earlier version of it."""

    @abstractmethod
    def removed(self, text: str) -> str:
        """`text`, which has this entry, without it."""

    def programs(self, text: str) -> list[str]:
        """The programs that the entry in `text` starts."""
        return []

    def is_in(self, text: str) -> bool:
        return bool(self.programs(text))

    def is_outdated(self, text: str) -> bool:
        """Whether the entry in `text` lacks something. The user's own changes do not count."""
        return False


def json_text(text: str, strict: bool = False) -> str:
    """Check that `text` is JSON. A blank text gets an empty object, to add entries to."""
    if jsonc.is_blank(text):
        text = with_paragraph(text, "{}\n") if text.strip() else "{}\n"
    jsonc.parse(text, strict)
    return text


def or_nothing(text: str) -> str:
    """An empty object becomes the empty text, so that its file is deleted."""
    return "" if text.strip() == "{}" else text


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def with_paragraph(text: str, paragraph: str) -> str:
    """Append `paragraph` after a blank line, with the line endings of `text`."""
    if text:
        paragraph = ("\n" if text.endswith("\n") else "\n\n") + paragraph
    return text + paragraph.replace("\n", newline_of(text))


def without_paragraph(text: str, start: int, end: int) -> str:
    before, newline = text[:start], newline_of(text)
    return (before.removesuffix(newline) if before.endswith(newline * 2) else before) + text[end:]
