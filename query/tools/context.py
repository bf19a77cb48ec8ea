"""`context`: how the project usually writes one kind of thing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NotRequired, TypedDict, TypeVar

from ...indexer.base.shorten import shorten
from ...indexer.base.wording import show_path
from ...indexer.display.conventions import MOST_COMMON, Conventions, find_conventions
from ...indexer.display.sketch import sketch
from ...indexer.errors import ScroogeError
from ...indexer.extract.model import PART
from ...indexer.languages import CALLABLE_KINDS, KINDS
from ..index.snapshot import Symbol
from ..retrieval.filters import Filters
from .base import Call, Draft, Request

T = TypeVar("T")

MOST_FILES = 40
MOST_OF_A_FILE = 10
MOST_EXAMPLES = 3
LEAST_SKETCH_TOKENS = 15


class Example(TypedDict):
    path: str
    lines: str
    sketch: str


class ContextData(TypedDict):
    kind: str
    sampleCount: int
    commonAnnotations: list[str]
    commonTags: list[str]
    commonImports: list[str]
    exampleSketches: list[Example]
    kindsPresent: NotRequired[list[str]]


@dataclass(frozen=True, kw_only=True)
class Context(Request[ContextData]):
    """Usual annotations, imports and examples for a kind, such as class or viewmodel."""

    tool = "context"

    kind: str
    module: str | None = None

    def run(self, call: Call) -> Draft[ContextData]:
        kind, snapshot = self.kind.strip().lower(), call.snapshot
        allowed = Filters(module=self.module).allowed(snapshot)
        counts = Counter(
            {each: int(allowed[snapshot.postings("kind", each)[0]].sum()) for each in KINDS}
        )
        present = [each for each, count in counts.most_common() if count]
        where = f" in {show_path(self.module)}" if self.module else ""
        if kind not in KINDS:
            listed = ", ".join(present) or "none"
            raise ScroogeError(f"unknown kind {self.kind!r:.60}; present{where}: {listed}")
        if kind not in present:
            return call.fit(len(present), lambda size: _absent(kind, where, present, size), 0)

        numbers = snapshot.postings("kind", kind)[0]
        sample = _sample(list(map(snapshot.symbol_at, numbers[allowed[numbers]].tolist())))
        heading = f"{kind}: {counts[kind]:,}{where}, {len(sample)} sampled"
        report = partial(_report, _data(kind, len(sample)), heading, find_conventions(sample))
        tokens = call.settings.sketch_max_tokens
        for examples in range(MOST_EXAMPLES, 0, -1):
            if call.fits(draft := report(MOST_COMMON, examples, tokens)):
                return draft
        # The one example shrinks before the lists do.
        draft = call.fit(tokens, lambda n: report(MOST_COMMON, 1, n), LEAST_SKETCH_TOKENS)
        if call.fits(draft):
            return draft
        return call.fit(MOST_COMMON, lambda n: report(n, 1, LEAST_SKETCH_TOKENS), 0)


def _data(kind: str, sample_count: int) -> ContextData:
    return {
        "kind": kind,
        "sampleCount": sample_count,
        "commonAnnotations": [],
        "commonTags": [],
        "commonImports": [],
        "exampleSketches": [],
    }


def _report(
    blank: ContextData, heading: str, found: Conventions, listed: int, examples: int, tokens: int
) -> Draft[ContextData]:
    """With `listed` items in each list, and `examples` sketches of at most `tokens` each."""
    annotations, tags, imports, typical = found
    data, lines = blank.copy(), [heading]
    for key, label, items, separator in (
        ("commonAnnotations", "annotations", annotations, " "),
        ("commonTags", "tags", tags, ", "),
        ("commonImports", "imports", imports, "; "),
    ):
        data[key] = items[:listed]
        more = [f"… {len(items) - listed} more"] if len(items) > listed else []
        lines += [f"{label}: {separator.join([*items[:listed], *more])}"] if items else []
    # One example a file, unless there are too few files.
    firsts = {each.file.path: each for each in reversed(typical)}
    shown = sorted(typical, key=lambda each: firsts[each.file.path] != each)[:examples]
    data["exampleSketches"] = [
        {"path": each.file.path, "lines": each.lines, "sketch": _sketch(each, tokens)}
        for each in shown
    ]
    for each in data["exampleSketches"]:
        lines += ["", f"{show_path(each['path'])}:{each['lines']}", each["sketch"]]
    spans = [(each.file.path, each.chunk.first, each.chunk.last) for each in shown]
    return Draft(data, "\n".join(lines), spans=spans)


def _absent(kind: str, where: str, present: list[str], size: int) -> Draft[ContextData]:
    data = _data(kind, 0)
    data["kindsPresent"] = present[:size]
    listed = ", ".join([*present[:size], "…"] if size < len(present) else present) or "none"
    return Draft(data, f"No {kind} is indexed{where}. Kinds present: {listed}", found=False)


def _sample(symbols: Sequence[Symbol]) -> list[Symbol]:
    """Symbols from files all over the tree. Tests and generated code count only when alone."""
    by_path: dict[str, list[Symbol]] = {}
    for symbol in sorted(symbols, key=lambda each: (each.file.path, each.index)):
        by_path.setdefault(symbol.file.path, []).append(symbol)
    groups = list(by_path.values())
    written = [each for each in groups if not each[0].file.is_test_or_generated]
    drawn = _spread(written or groups, MOST_FILES)
    usable = [[each for each in group if _sets_a_pattern(each)] for group in drawn]
    return [each for group in (usable if any(usable) else drawn) for each in _spread(group)]


def _sets_a_pattern(symbol: Symbol) -> bool:
    chunk = symbol.chunk
    is_local = chunk.parent >= 0 and symbol.file.chunks[chunk.parent].kind in CALLABLE_KINDS
    return chunk.role != PART and not is_local


def _spread(items: Sequence[T], most: int = MOST_OF_A_FILE) -> list[T]:
    count = min(most, len(items))
    return [items[at * len(items) // count] for at in range(count)]


def _sketch(symbol: Symbol, tokens: int) -> str:
    file = symbol.file
    text = sketch(file.chunks, symbol.index, file.language, tokens).text
    return text or shorten("\n".join(symbol.source), tokens)  # plain lines have no signature
