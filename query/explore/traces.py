"""The frames of a stack trace, as lines of the repository.

A trace often comes from another version of the code. So a frame's line counts only if it lies in
the function that the frame names; otherwise that function is taken, with the line that it quotes.
"""

import re
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import File, Symbol
from ..resolver.outline import grouped
from ..resolver.resolver import Resolver

MOST_FRAMES = 200  # distinct ones
MOST_NAMESAKES = 20  # files that are tried for one frame
LONGEST_NAME = 500  # characters before a place, or above it, in which its function is looked for
_PATH = r"(?<![\w./\\@+-])(?P<path>[\w./\\@+-]+\.[A-Za-z]\w*)"
# Python, pytest and IPython print the innermost frame last, and quote its line below.
_PYTHON = [
    re.compile(form + r"(?=(?:[ \t\r]*\n(?P<quote>.*))?)", re.MULTILINE)
    for form in (
        r'File "(?P<path>[^"\n]{1,500})", line (?P<line>\d{1,7})(?:, in (?P<name>\S+))?',
        r"^(?P<path>\S+\.py):(?P<line>\d{1,7}):(?: in (?P<name>\S+))?",
    )
]
_IPYTHON = re.compile(
    r"^(?:File )?(?P<path>\S+\.py)(?::\d+,)? in (?P<name>[\w.<>]+)(?:.*\n){1,12}?"
    r"-+> *(?P<line>\d{1,7})(?P<quote>.*)",
    re.MULTILINE,
)
_PLACE = re.compile(rf"{_PATH}(?::line |:|\()(?P<line>\d{{1,7}})")
_NAME_AFTER = re.compile(r"\)?:in [`'](?:[\w ()]{1,40} )?(?P<name>[^'\s]{1,200})'")  # Ruby
_NAME_BEFORE = re.compile(
    r"\s*(?:at|#\d+) +(?:async |new )?(?P<name>[\w$.:<>/`|]+)(?: \[as \w+\])? ?\("
)
# Go and Rust name the function on the line above.
_NAME_ABOVE = re.compile(r"\s*\d+: +(?:0x\w+ - )?(?P<rust>\S.*?)(?:::h\w{16})?$|(?P<go>\S+)\(.*\)$")


class Frame(NamedTuple):
    symbol: Symbol
    line: int  # 0 if only the function was found
    has_moved: bool = False


class _Written(NamedTuple):
    path: str
    line: int
    function: str = ""  # with whatever qualifies it
    quote: str = ""


def find_frames(resolver: Resolver, text: str) -> list[Frame]:
    """Those that lie in the repository, the innermost first."""
    written = list(dict.fromkeys(_read(text)))[:MOST_FRAMES]
    by_name = grouped(resolver.snapshot.paths, basename) if written else {}
    frames = []
    for each in written:
        check_deadline()
        paths = _likeliest(each, by_name.get(basename(each.path), []))
        if len(paths) > 1 and not each.function:
            continue  # nothing says which `index.js` it is
        files = filter(None, map(resolver.snapshot.file, paths[:MOST_NAMESAKES]))
        found = list(filter(None, (_frame(resolver, each, file) for file in files)))
        frames += sorted(found, key=lambda frame: frame.has_moved)[:1]
    return list({frame[:2]: frame for frame in frames}.values())


def _read(text: str) -> Iterator[_Written]:
    quoting = [found for form in (*_PYTHON, _IPYTHON) for found in form.finditer(text)]
    for found in sorted(quoting, key=lambda found: -found.start()):
        path, quote = found["path"].replace("\\", "/"), (found["quote"] or "").strip()
        yield _Written(path, int(found["line"]), found["name"] or "", quote)
    taken = {found.end("path") for found in quoting}
    for found in _PLACE.finditer(text):
        if found.end("path") not in taken:
            yield _Written(found["path"].replace("\\", "/"), int(found["line"]), _function(found))


def _function(place: re.Match[str]) -> str:
    text, start = place.string, place.start()
    *_, above, before = ["", *text[max(0, start - LONGEST_NAME) : start].split("\n")]
    if named := _NAME_AFTER.match(text, place.end()) or _NAME_BEFORE.match(before):
        return named["name"]
    is_alone = before[:1].isspace() and before.strip() in ("", "at")
    named = _NAME_ABOVE.match(above.rstrip()) if is_alone else None
    return named["rust"] or named["go"] if named else ""


def _likeliest(frame: _Written, paths: list[str]) -> list[str]:
    """Those with the longest common ending. A bare file name is placed by the frame's package."""
    parts = [each for each in frame.path.split("/") if each not in ("", ".", "..")]
    package = set(re.findall(r"\w+", frame.function))

    def likeness(path: str) -> tuple[int, int, bool]:
        own = path.split("/")
        pairs = list(zip(reversed(own), reversed(parts), strict=False))
        shared = next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
        # `lib/json/decoder.py` is not `src/images/decoder.py`.
        is_alike = shared == len(pairs) or shared > 1
        return shared * is_alike, len(package.intersection(own)), shared == len(own)

    best = max(map(likeness, paths), default=(0, 0, False))
    return [path for path in paths if best[0] and likeness(path) == best]


def _frame(resolver: Resolver, written: _Written, file: File) -> Frame | None:
    outline = resolver.outline(file)
    around = outline.around(written.line)
    # Compilers add to a name, as in `lambda$save$0` and `Save.func1`, so any of its words will do.
    words = re.findall(r"[^\W\d]\w*", written.function)
    named = [s for s in outline.definitions if s.chunk.name in words and _is_function(s)]
    is_plain = bool(words) and written.function.isidentifier()
    if not named:
        is_other_file = is_plain and all(each.chunk.name not in words for each in around)
        return Frame(around[0], written.line) if around and not is_other_file else None
    quoted = [
        Frame(each, number, number != written.line)
        for each in named
        for number, line in enumerate(each.source, each.chunk.first)
        if written.quote and line.strip() == written.quote
    ]
    if quoted:
        return min(quoted, key=lambda frame: abs(frame.line - written.line))
    if any(each in named for each in around):
        return Frame(around[0], written.line)

    def distance(symbol: Symbol) -> tuple[int, int]:
        unnamed = set(symbol.chunk.qualified.split(".")).difference(words)
        return len(unnamed), abs(symbol.chunk.line - written.line)

    return Frame(min(named, key=distance), 0, has_moved=True)


def _is_function(symbol: Symbol) -> bool:
    return symbol.chunk.kind in CALLABLE_KINDS
