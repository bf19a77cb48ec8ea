"""Source text made fit to show on one line."""

import re
from collections.abc import Sequence

from ...base.shorten import shorten

MAX_SIGNATURE = 300
MAX_VALUE = 80  # of a constant, a field or an annotation
MAX_FIELDS = 200
_MAX_SUMMARY = 120
_BROKEN_OPENING = re.compile(r"(?<=[(\[<])\n")
_BROKEN_CLOSING = re.compile(r",?\n(?=[)\]>])|,(?=\n\})")
_COMMENT_MARKS = re.compile(
    r"^(?:/\*+[!<]?|//+[!<]?|#+:?|\*+(?!/)|--+ ?[|^]?|\{-\|?|;+)|(?:\*+/|-\})$"
)
_MARKUP = re.compile(
    r"</?(?:summary|p|para|c|code|b|i|em|tt|br)\s*/?>|:\w+:(?=`)"
    r"|<inheritdoc[^>]*>|\{@inheritDoc\}|^[@\\]brief"
)
_INLINE_LINK = re.compile(r'\{@\w+ ([^{}]*)\}|<\w+ (?:cref|name|langword)="([^"]*)" ?/>')
_SECTION = re.compile(r"[@\\]\w|:\w[^:]*:(?: |$)|<(?:param|returns|remarks|typeparam)|```|>>>")
_DIRECTIVE = re.compile(
    r"eslint|prettier-|biome-|\$Flow|noqa|type:|pylint|nolint|NOLINT|go:\w|rubocop|shellcheck"
    r"|istanbul|clang-format|MARK:|Copyright|SPDX-|frozen_string"
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)\.(?= )|。")
_LETTER = re.compile(r"[^\W_]")


def one_line(text: str, limit: int) -> str:
    """Code as it would read had it not been wrapped."""
    if "\n" in text.strip():
        text = "\n".join(filter(None, map(str.strip, text.split("\n"))))
        text = _BROKEN_CLOSING.sub("", _BROKEN_OPENING.sub("", text))
    return shorten(" ".join(text.split()), limit)


def docstring_summary(literal: str) -> str:
    return summary(literal.lstrip("rRuU").strip("\"'"))


def comment_summary(comments: Sequence[str]) -> str:
    """Comments that are marked as documentation go before plain ones."""
    blocks = [comment for comment in comments if comment.startswith("/**")]
    marked = blocks[-1:] or [comment for comment in comments if comment.startswith("///")]
    comment = "\n".join(map(str.rstrip, marked or comments))
    lines = (_COMMENT_MARKS.sub("", line.strip()) for line in comment.split("\n", 12)[:12])
    return summary("\n".join(lines))


def summary(prose: str) -> str:
    """The first sentence of the first paragraph."""
    kept: list[str] = []
    for line in prose.split("\n", 12)[:12]:
        line = _MARKUP.sub("", line.strip()).strip()
        if _SECTION.match(line):
            break
        if _LETTER.search(line) and not _DIRECTIVE.match(line):
            kept.append(line)
        elif kept:
            break
    text = _INLINE_LINK.sub(lambda link: link[1] or link[2] or "", " ".join(kept))
    end = _SENTENCE_END.search(text)
    return shorten(" ".join(text[: end.end() if end else None].split()), _MAX_SUMMARY)
