"""`search`: the chunks that best answer a query, in as few tokens as will do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from ...indexer.base.tokens import count_tokens
from ...indexer.base.wording import count_of, show_path
from ...indexer.embedding.text import query_text
from ...indexer.errors import ScroogeError
from ...indexer.settings import Settings
from ..retrieval import semantic
from ..retrieval.evidence import Evidence
from ..retrieval.filters import Filters
from ..retrieval.pack import PackedResult, Packer
from ..retrieval.pipeline import Retriever, rank
from ..retrieval.plan import plan_query
from ..retrieval.views import ViewName
from .base import Call, Draft, Request

Mode = Literal["hybrid", "lexical", "vector"]

VIEW_BUDGETS = {"implementation": 4500, "raw": 6000}
VIEW_RESULTS = {"sketch": 8, "implementation": 4, "raw": 4}
LEAST_RESULT_TOKENS = 4  # so that the budget bounds how many results are ranked
SHRUNK_TOKENS = 20  # a snippet gives way down to this before a later result is dropped
WEAK = "weak matches only: this may not be in the repository; try other words, or grep"


class Result(TypedDict):
    id: str
    path: str
    lines: str
    symbolName: str
    kind: str
    score: float
    source: Retriever
    snippet: str
    module: str
    language: str
    signature: str
    signals: NotRequired[dict[str, float]]


class SearchData(TypedDict):
    results: list[Result]
    totalTokens: int
    truncated: bool
    sources: dict[str, int]


Found = SearchData  # an older public name


@dataclass(frozen=True, kw_only=True)
class Search(Request[SearchData]):
    """Find code by meaning, name or error text. Returns ranked sketches; use source for a body."""

    tool = "search"

    query: str
    filters: Filters = field(default_factory=Filters)
    view: ViewName = "sketch"
    max_results: int | None = None
    mode: Mode = "hybrid"
    explain: bool = False

    def budget(self, settings: Settings) -> int:
        return VIEW_BUDGETS.get(self.view, settings.token_budget)

    def run(self, call: Call) -> Draft[SearchData]:
        evidence = self.evidence(call)
        if evidence is None:
            return self._nothing(call, "No words to search for; grep finds punctuation.")
        asked = self.max_results or call.settings.max_results
        count = min(asked or VIEW_RESULTS[self.view], call.budget // LEAST_RESULT_TOKENS)
        hits, is_weak = rank(evidence, call.settings, count)
        if not hits:
            return self._nothing(call, self._why_nothing(call))
        most_tokens = call.settings.sketch_max_tokens if self.view == "sketch" else call.budget
        packer = Packer(call.snapshot, self.view, evidence.plan.terms, most_tokens)
        entries = packer.entries(hits, is_frugal=self.max_results is None, is_weak=is_weak)
        return self._fitted(call, packer, entries, [WEAK] if is_weak else [])

    def evidence(self, call: Call) -> Evidence | None:
        """How the query matches the index. None if it has no words."""
        self._check(call.settings)
        plan = plan_query(self.query)
        if not plan.terms:
            return None
        if self.mode != "lexical":
            semantic.prepare(call)
        allowed, cosines = self.filters.allowed(call), None
        if self.mode != "lexical" and allowed.any():
            is_partial = self.mode == "vector"
            cosines = semantic.similarities(call, query_text(plan.text), is_partial)
        return Evidence(call.snapshot, plan, allowed, cosines, with_lexical=self.mode != "vector")

    def _check(self, settings: Settings) -> None:
        if not self.query.strip():
            raise ScroogeError("the query is empty; give a name, a question or an error message")
        if len(self.query) > settings.max_query_chars:
            raise ScroogeError(
                f"the query has {len(self.query):,} characters; shorten it to "
                f"{settings.max_query_chars:,} (the max_query_chars setting)"
            )
        if self.max_results is not None and self.max_results < 1:
            raise ScroogeError(f"max_results is {self.max_results}; give 1 or more")
        self.filters.check()

    def _why_nothing(self, call: Call) -> str:
        if not call.snapshot.live_chunks.any():
            return "Nothing is indexed here; status says what was skipped."
        if not self.filters.allowed(call).any():
            return f"Everything is filtered out by {self.filters}; drop a filter."
        if within := str(self.filters):
            return f"No matches within {within}; drop a filter, or try other words."
        return "No matches; try other words, or grep."

    def _nothing(self, call: Call, reason: str) -> Draft[SearchData]:
        notes = [reason] if call.format == "json" else []
        data = _found([], False)
        return Draft(data, reason, found=False, notes=notes, details=self._details(data))

    def _fitted(
        self, call: Call, packer: Packer, entries: Sequence[PackedResult], notes: Sequence[str]
    ) -> Draft[SearchData]:
        """Everything if it fits. Otherwise snippets shrink, and then the last results go."""

        def draft(count: int, tokens: int, is_cut: bool = True) -> Draft[SearchData]:
            kept = entries[:count]
            results = list(map(self._result, kept, packer.snippets(kept, tokens)))
            blocks = [_block(*pair) for pair in zip(kept, results, strict=True)]
            if is_cut:
                left = len(entries) - count
                cut = count_of(left, "more result") if left else "shortened"
                blocks.append(f"[{cut}: raise the token budget]")
            data = _found(results, is_cut)
            symbols = (each.snippets.symbol for each in kept)
            spans = [(each.file.path, each.chunk.first, each.chunk.last) for each in symbols]
            text = "\n\n".join(blocks)
            return Draft(data, text, notes=notes, spans=spans, details=self._details(data))

        whole = draft(len(entries), call.budget, is_cut=False)
        if call.fits(whole):
            return whole
        fewest = call.fit(len(entries), lambda count: draft(count, SHRUNK_TOKENS))
        count = len(fewest.data["results"])
        most = max(each.most_tokens for each in entries)
        return call.fit(most, lambda tokens: draft(count, tokens), least=0)

    def _result(self, entry: PackedResult, snippet: str) -> Result:
        hit, symbol = entry.hit, entry.snippets.symbol
        result: Result = {
            "id": symbol.id,
            "path": symbol.file.path,
            "lines": symbol.lines,
            "symbolName": symbol.chunk.name,
            "kind": symbol.chunk.kind,
            "score": round(hit.score, 3),
            "source": hit.source,
            "snippet": snippet,
            "module": symbol.file.module,
            "language": symbol.file.language,
            "signature": entry.snippets.signature,
        }
        if self.explain:
            parts = sorted(hit.parts.items(), key=lambda part: -part[1])
            result["signals"] = {name: round(part, 3) for name, part in parts if round(part, 3)}
        return result

    def _details(self, data: SearchData) -> dict[str, object]:
        return {"query": self.query, "results": len(data["results"]), "sources": data["sources"]}


def _found(results: list[Result], is_cut: bool) -> SearchData:
    sources = [result["source"] for result in results]
    return {
        "results": results,
        "totalTokens": sum(count_tokens(result["snippet"]) for result in results),
        "truncated": is_cut,
        "sources": {name: sources.count(name) for name in ("lexical", "vector", "both")},
    }


def _block(entry: PackedResult, result: Result) -> str:
    """The place, with whatever of the symbol's name the snippet does not give, then the snippet."""
    chunk, snippet = entry.snippets.symbol.chunk, result["snippet"]
    owner = chunk.qualified.removesuffix(chunk.name).rstrip(".")
    label = (owner and f"in {owner}") if chunk.name in snippet else chunk.qualified
    lines = [show_path(f"{result['path']}:{result['lines']} {label}".rstrip())]
    if "signals" in result:
        parts = ", ".join(f"{name} {part:+.2f}" for name, part in result["signals"].items())
        lines.append(f"score {result['score']:.2f} ({result['source']}): {parts}")
    return "\n".join(filter(None, [*lines, snippet]))
