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
LONGEST_LINE = 1000
_PATH = r"(?<![\w./\\@+-])(?P<path>[\w./\\@+-]+\.[A-Za-z]\w*)"
# Python and pytest, which print the innermost frame last and quote its line below.
_QUOTING = re.compile(
    r'File "(?P<path>[^"]+)", line (?P<line>\d{1,7})(?:, in (?P<name>\S+))?'
    r"|^(?P<short>\S+\.py):(?P<at>\d{1,7}): in (?P<in>\S+)"
)
_PLACE = re.compile(rf"{_PATH}(?::line |:|\()(?P<line>\d{{1,7}})")
_NAME_AFTER = re.compile(r"\)?:in [`'](?:.* )?(?P<name>[^' ]+)'")  # Ruby
_NAME_BEFORE = re.compile(r"\s*(?:at|#\d+) +(?:async |new )?(?P<name>[\w$.:<>/]+) ?\(")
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
    lines = [line[:LONGEST_LINE].rstrip() for line in text.split("\n")]
    others = []
    for at in reversed(range(len(lines))):
        if found := _QUOTING.search(lines[at]):
            path, line = found["path"] or found["short"], int(found["line"] or found["at"])
            quote = "".join(lines[at + 1 : at + 2]).strip()
            yield _Written(path.replace("\\", "/"), line, found["name"] or found["in"] or "", quote)
        else:
            others.append(at)
    for at in reversed(others):
        for found in _PLACE.finditer(lines[at]):
            function = _function(lines[at], found, lines[at - 1] if at else "")
            yield _Written(found["path"].replace("\\", "/"), int(found["line"]), function)


def _function(line: str, place: re.Match[str], above: str) -> str:
    if named := _NAME_AFTER.match(line, place.end()) or _NAME_BEFORE.match(line[: place.start()]):
        return named["name"]
    is_alone = line[:1].isspace() and line[: place.start()].strip() in ("", "at")
    named = _NAME_ABOVE.match(above) if is_alone else None
    return named["rust"] or named["go"] if named else ""


def _likeliest(frame: _Written, paths: list[str]) -> list[str]:
    """Those with the longest common ending. A bare file name is placed by the frame's package."""
    parts = [each for each in frame.path.split("/") if each not in ("", ".", "..")]
    package = set(re.findall(r"\w+", frame.function))

    def likeness(path: str) -> tuple[int, int]:
        own = path.split("/")
        pairs = list(zip(reversed(own), reversed(parts), strict=False))
        shared = next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
        # `lib/json/decoder.py` is not `src/images/decoder.py`.
        is_alike = shared == len(pairs) or shared > 1
        return (shared, len(package.intersection(own))) if is_alike else (0, 0)

    best = max(map(likeness, paths), default=(0, 0))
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
