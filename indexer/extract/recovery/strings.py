"""Finds a string that was never closed, in the languages whose strings may span lines.

Such a string swallows the code up to the next string, and turns all the later ones inside out.
"""

import re
from collections.abc import Iterator

from ...languages import Spec
from .blanking import blank

_ONE_LINE = rb'"(?:[^"\\\n]|\\.)*+"|' + rb"'(?:[^'\\\n]|\\.)*+'"
_BEFORE_OPENING = re.compile(rb"(?:[=(\[]|\breturn|\S:) ?[a-z]{0,2}$")
_AFTER_OPENING = re.compile(rb"[\w$<{/%]")


def without_open_string(source: bytes, spec: Spec) -> Iterator[bytes]:
    """The source with the line of an unclosed string blanked, and then with its whole block."""
    start = _open_quote(source, spec) if spec.long_quotes else -1
    if start < 0:
        return
    begin = source.rfind(b"\n", 0, start) + 1
    indent = len(source[begin:start]) - len(source[begin:start].lstrip())
    block_end = rb"\n[ \t]{0,%d}\S" % (indent - 1) if indent else rb"\n\n\S"
    for ending in (rb"\n", block_end):
        found = re.compile(ending).search(source, start)
        end = found.start() if found else len(source)
        yield source[:begin] + blank(source[begin:end]) + source[end:]


def _open_quote(source: bytes, spec: Spec) -> int:
    """Where the first string starts that never ends, or that ends where another seems to start."""
    for token in _tokens(spec.long_quotes, spec.comments).finditer(source):
        if not token["quote"]:
            continue
        if not token["end"]:
            return token.start()
        end = token.start("end")
        line = source.rfind(b"\n", token.start(), end)
        if line >= 0 and (
            _AFTER_OPENING.match(source, token.end())
            or _BEFORE_OPENING.search(source, max(line, end - 12), end)
        ):
            return token.start()
    return -1


def _tokens(quotes: bytes, comments: bytes) -> re.Pattern[bytes]:
    long = rb"(?P<quote>%s)(?s:\\.|(?!(?P=quote)).)*+(?P<end>(?P=quote))?" % quotes
    return re.compile(b"|".join((long, _ONE_LINE, comments)))
