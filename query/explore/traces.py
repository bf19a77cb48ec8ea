"""The frames of a stack trace, as lines of the repository.

A trace often comes from another version of the code. So a frame's line counts only if it lies in
the function that the frame names; otherwise that function is taken, with the line that it quotes.
"""

from collections.abc import Sequence
from posixpath import basename
from typing import NamedTuple

from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import File, Symbol
from ..resolver.outline import grouped
from ..resolver.resolver import Resolver
from ..retrieval.frames import WrittenFrame

MOST_FRAMES = 200  # distinct ones
MOST_NAMESAKES = 20  # files that are tried for one frame


class Frame(NamedTuple):
    symbol: Symbol
    line: int  # 0 if only the function was found
    has_moved: bool = False


class Trace(NamedTuple):
    frames: Sequence[Frame] = ()  # those that lie in the repository, the innermost first
    lost: Sequence[WrittenFrame] = ()  # their file is there, but not their function or line


def place_frames(resolver: Resolver, written: Sequence[WrittenFrame]) -> Trace:
    by_name = grouped(resolver.snapshot.paths, basename) if written else {}
    frames, lost = [], []
    for each in [each for each in written if basename(each.path) in by_name][:MOST_FRAMES]:
        check_deadline()
        paths = _likeliest(each, by_name[basename(each.path)])
        if len(paths) > 1 and not each.function:
            continue  # nothing says which `index.js` it is
        files = filter(None, map(resolver.snapshot.file, paths[:MOST_NAMESAKES]))
        if found := list(filter(None, (_frame(resolver, each, file) for file in files))):
            frames.append(min(found, key=lambda frame: frame.has_moved))
        elif paths:
            lost.append(each._replace(path=paths[0]))
    return Trace(list({frame[:2]: frame for frame in frames}.values()), lost)


def _likeliest(frame: WrittenFrame, paths: list[str]) -> list[str]:
    """Those with the longest common ending. A bare file name is placed by the frame's package."""
    parts = [each for each in frame.path.split("/") if each not in ("", ".", "..")]
    package = set(frame.names)

    def likeness(path: str) -> tuple[int, int, bool]:
        own = path.split("/")
        pairs = list(zip(reversed(own), reversed(parts), strict=False))
        shared = next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
        # `lib/json/decoder.py` is not `src/images/decoder.py`.
        is_alike = shared == len(pairs) or shared > 1
        return shared * is_alike, len(package.intersection(own)), shared == len(own)

    best = max(map(likeness, paths), default=(0, 0, False))
    return [path for path in paths if best[0] and likeness(path) == best]


def _frame(resolver: Resolver, written: WrittenFrame, file: File) -> Frame | None:
    outline = resolver.outline(file)
    around = outline.around(written.line)
    words = written.names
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
