"""What an Android string shows on the screen, and the tests that spell it out."""

import html
import re
from collections.abc import Iterator, Sequence

from ...indexer.base.wording import count_of, show_path
from ...indexer.languages import family_of
from ..deadline import check_deadline
from ..index.snapshot import Snapshot, Symbol

MOST_TEXTS = 8  # of one request's resources, that are looked for in tests
MOST_FILES, MOST_LINES = 3, 5  # that are named
_TEXT = re.compile(r"<(string|item)(?:\s[^<>]*)?>(.*?)</\1>", re.DOTALL)
_MARKUP = re.compile(r"<!\[CDATA\[|\]\]>|<[^<>]*>")
_ESCAPE = re.compile(r'\\(u[0-9a-fA-F]{4}|.)|"')


def texts_of(symbol: Symbol) -> list[str]:
    """Those of a string, or of the items of plurals or an array, each on one line."""
    if not symbol.chunk.qualified.startswith(("R.string.", "R.plurals.", "R.array.")):
        return []
    written = (_MARKUP.sub("", text) for _, text in _TEXT.findall("\n".join(symbol.source)))
    return [" ".join(_ESCAPE.sub(_unescaped, html.unescape(each)).split()) for each in written]


def _unescaped(found: re.Match[str]) -> str:
    sign = found[1] or ""  # a bare quote only keeps white space
    if len(sign) > 1:
        return chr(int(sign[1:], 16)).encode(errors="replace").decode()
    return " " if sign in ("n", "t") else sign


def notes_on_tests(snapshot: Snapshot, symbols: Sequence[Symbol]) -> Iterator[str]:
    """A test that looks for a text on the screen breaks with it, but never names the resource."""
    texts = [*dict.fromkeys(text for each in symbols for text in texts_of(each) if text)]
    if not texts:
        return
    literals = ['"{}"'.format(text.replace('"', r"\"")) for text in texts[:MOST_TEXTS]]
    places = []
    for file in (each for each in snapshot.files if "test" in each.tags and each.has_text):
        check_deadline()
        source = file.read_text() if family_of(file.language) == "jvm" else ""
        if any(each in source for each in literals):
            rows = enumerate(file.lines, 1)
            lines = [str(n) for n, line in rows if any(each in line for each in literals)]
            listed = ",".join(lines[:MOST_LINES]) + ("…" if lines[MOST_LINES:] else "")
            places.append(f"{show_path(file.path)}:{listed}")
    if rest := places[MOST_FILES:]:
        places[MOST_FILES:] = [f"and {count_of(len(rest), 'more file')} (grep for it)"]
    if places:
        yield f"tests spell out its text: {' '.join(places)}"
