"""How a query matches the whole index, as arrays by chunk or file number."""

from functools import cached_property

import numpy as np

from ...indexer.artifacts.view import View
from .catalog import catalog
from .lexical import bm25, field
from .plan import Plan

MOST_TERMS = 32  # of a long query, the rarest
MOST_PARTIAL_NAMES = 30
EXACT, OTHER_CASE, PARTIAL = 3, 2, 1


class Evidence:
    def __init__(
        self, view: View, plan: Plan, allowed: np.ndarray, cosines: np.ndarray | None
    ) -> None:
        self.view = view
        self.plan = plan
        self.allowed = allowed
        self.cosines = cosines
        self.catalog = catalog(view)
        self.postings = {term: view.postings("body", term) for term in plan.terms}
        rarest = sorted(plan.terms, key=lambda term: len(self.postings[term][0]) or np.inf)
        self.terms = {term: plan.terms[term] for term in rarest[:MOST_TERMS]}
        self._scores: dict[str, np.ndarray] = {}

    def bm25(self, name: str) -> np.ndarray:
        if name not in self._scores:
            self._scores[name] = bm25(self.view, name, self.terms)
        return self._scores[name]

    @cached_property
    def idfs(self) -> dict[str, float]:
        body = field(self.view, "body")
        return {t: w * body.idf(len(self.postings[t][0])) for t, w in self.terms.items()}

    @cached_property
    def file_bm25(self) -> np.ndarray:
        total = np.zeros(len(self.view.ranks))
        for term, weight in self.terms.items():
            numbers, counts = self.postings[term]
            in_files = np.bincount(self.view.chunk_files[numbers], counts)
            files = np.flatnonzero(in_files)
            total[files] += weight * self.catalog.files.scores(files, in_files[files])
        return total

    @cached_property
    def named(self) -> np.ndarray:
        """By chunk number: how well its name matches one in the query; 0 if not at all."""
        view, found = self.view, np.zeros(len(self.allowed), np.uint8)
        if self.plan.shape == "name":
            wanted = self.plan.names[0].simple
            left = MOST_PARTIAL_NAMES
            for name in sorted(view.names_containing(wanted), key=len):
                numbers = view.postings("symbol", name)[0]
                found[numbers] = OTHER_CASE if len(name) == len(wanted) else PARTIAL
                left -= bool(self.allowed[numbers].any())
                if not left:
                    break
        for name in self.plan.names:
            found[view.postings("symbol", name.simple)[0]] = EXACT
        found[self.catalog.is_prose] = 0
        return found

    @cached_property
    def placed(self) -> dict[int, float]:
        """The chunks that a stack trace points into, its innermost frame weighing most."""
        found: dict[int, float] = {}
        for path, line in self.plan.places:
            for number in self._files_called(path):
                start, stop = self.view.chunk_starts[number : number + 2]
                first, last = self.catalog.first[start:stop], self.catalog.last[start:stop]
                around = np.flatnonzero((first <= line) & (line <= last))
                if len(around):
                    found.setdefault(int(start + around[-1]), 1 / (1 + len(found) / 2))
        return found

    def _files_called(self, path: str) -> list[int]:
        """A trace spells a path from another root, or gives only the file's name."""
        ending, paths = "/" + path.rpartition("/")[2], self.view.column("path")
        return [
            number
            for number in self.view.file_numbers
            if (own := f"/{paths[number]}").endswith(ending)
            and (own.endswith(f"/{path}") or f"/{path}".endswith(own))
        ]
