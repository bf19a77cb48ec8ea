"""`search`: the chunks that best answer a query, in as few tokens as will do."""

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from ...indexer.artifacts.load import NOT_YET_PARSED
from ...indexer.base.tokens import count_tokens
from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import EarlyIndexError, ScroogeError
from ...indexer.settings import Settings
from ..arguments.limits import check_count, check_query_length
from ..index.vectors import query_vector, start_ahead
from ..retrieval.evidence import EXACT, MOST_TERMS, OWNED, Evidence
from ..retrieval.filters import Filters
from ..retrieval.fuse import Retriever
from ..retrieval.pack import PackedResult, Packer
from ..retrieval.pipeline import Mode, why_nothing
from ..retrieval.plan import plan_query
from ..retrieval.views import ViewName
from .base import Call, Draft, Request

VIEW_BUDGETS = {"implementation": 4500, "raw": 6000}
SHRUNK_TOKENS = 20  # snippets shrink to this size before any result is dropped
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
    answers_early = tries_preview = True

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
        packer = Packer(evidence, call.settings, self.view, self.max_results, call.budget)
        if call.snapshot.index.is_preview and not self._is_settled(evidence, packer):
            raise EarlyIndexError
        if not packer.entries:
            return self._nothing(call, why_nothing(evidence, self.filters))
        return self._fitted(call, packer)

    def evidence(self, call: Call) -> Evidence | None:
        """How the query matches the index. None if it has no words."""
        if not self.query.strip():
            raise ScroogeError("the query is empty; give a name, a question or an error message")
        check_query_length(self.query, call.settings)
        check_count("max_results", self.max_results)
        self.filters.check()
        if self.mode != "lexical":
            start_ahead(self.query)
        plan = plan_query(self.query)
        if not plan.terms:
            return None
        needs_vector = self.mode != "lexical" and not plan.is_wordless
        snapshot, is_vector_only = call.snapshot, needs_vector and self.mode == "vector"
        allowed, vector = self.filters.allowed(snapshot, call.rev), None
        if needs_vector and allowed.any():
            vector = query_vector(call.session, snapshot, plan.text, call.notes, is_vector_only)
        evidence = Evidence(snapshot, plan, allowed, vector, with_lexical=not is_vector_only)
        if evidence.terms_left_out:
            left_out = count_of(evidence.terms_left_out, "other")
            call.notes.append(f"ranked by the query's {MOST_TERMS} best words, without {left_out}")
        return evidence

    def _is_settled(self, evidence: Evidence, packer: Packer) -> bool:
        """Whether a preview's answer will do: a good one, which lies outside the tests."""
        if str(self.filters) or not packer.entries or packer.is_weak:
            return False
        if evidence.plan.shape == "name":
            is_member = any(name.owner for name in evidence.plan.names)
            if evidence.tiers.max() < (OWNED if is_member else EXACT):
                return False
        return packer.entries[0].snippets.symbol.file.skipped != NOT_YET_PARSED

    def _nothing(self, call: Call, reason: str) -> Draft[SearchData]:
        notes = [reason] if call.format == "json" else []
        data = _search_data([], False)
        return Draft(data, reason, found=False, notes=notes, details=self._details(data))

    def _fitted(self, call: Call, packer: Packer) -> Draft[SearchData]:
        """Everything if it fits. Otherwise snippets shrink, and then the last results go."""
        entries, notes = packer.entries, [WEAK] if packer.is_weak else []

        def draft(count: int, tokens: int, is_cut: bool = True) -> Draft[SearchData]:
            kept = entries[:count]
            results = list(map(self._result, kept, packer.snippets(kept, tokens)))
            blocks = [_block(*pair) for pair in zip(kept, results, strict=True)]
            if is_cut:
                left = len(entries) - count
                cut = count_of(left, "more result") if left else "shortened"
                blocks.append(f"[{cut}: raise the token budget]")
            data = _search_data(results, is_cut)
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


def _search_data(results: list[Result], is_cut: bool) -> SearchData:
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
    place = f"in {owner}" if owner else ""
    label = place if chunk.name in snippet else chunk.qualified
    lines = [show_path(f"{result['path']}:{result['lines']} {label}".rstrip())]
    if "signals" in result:
        parts = ", ".join(f"{name} {part:+.2f}" for name, part in result["signals"].items())
        lines.append(f"score {result['score']:.2f} ({result['source']}): {parts}")
    return "\n".join(filter(None, [*lines, snippet]))
