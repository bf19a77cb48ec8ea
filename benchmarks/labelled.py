"""Labelled queries with their candidates, for trying many weights on one retrieval."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from harness import SCROOGE, run

from scrooge.indexer.settings import Settings
from scrooge.query.api import Scrooge
from scrooge.query.evaluation import Case, measure, read_cases
from scrooge.query.retrieval.fuse import select
from scrooge.query.retrieval.pipeline import CANDIDATES
from scrooge.query.retrieval.plan import Shape
from scrooge.query.retrieval.rerank import rerank
from scrooge.query.retrieval.signals import Signals
from scrooge.query.tools.base import Call
from scrooge.query.tools.search import Mode, Search

DEPTH = 10
SETTINGS = Settings()

Weights = Mapping[Shape, Mapping[str, float]]


class Corpus(NamedTuple):
    group: str  # the name of its folder of queries
    root: Path
    cases: Sequence[Case]

    def call(self) -> Call:
        return Call(Scrooge(self.root).session, SETTINGS, SETTINGS.token_budget, "text", None)


class Query(NamedTuple):
    corpus: Corpus
    case: Case
    signals: Signals

    @property
    def shape(self) -> Shape:
        return self.signals.evidence.plan.shape

    def ndcg(self, weights: Weights) -> float:
        signals = self.signals
        placed = rerank(signals, weights[self.shape], DEPTH, SETTINGS.max_chunks_per_file)
        results = [signals.evidence.view.symbol_at(signals.numbers[each.at]) for each in placed]
        return measure(self.case, results, DEPTH).ndcg


def built_corpora(description: str | None) -> list[Corpus]:
    """Those that the command line names. Each is indexed where it lies, as vectors take minutes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, help="holds one git repository for each corpus")
    parser.add_argument("queries", type=Path, nargs="+", help="each holds CORPUS.jsonl files")
    arguments = parser.parse_args()
    corpora = []
    for folder in arguments.queries:
        for path in sorted(folder.glob("*.jsonl")):
            root = (arguments.corpora / path.stem).resolve()
            run(root, SCROOGE, "build")
            corpora.append(Corpus(folder.resolve().name, root, read_cases(path, root)))
    return corpora


def retrieve(corpora: Sequence[Corpus], mode: Mode = "hybrid") -> Iterator[Query]:
    for corpus in corpora:
        call = corpus.call()
        for case in corpus.cases:
            evidence = Search(query=case.query, mode=mode).evidence(call)
            assert evidence and not call.notes, (case.query, call.notes)
            numbers = select(evidence, SETTINGS.rrf_k, CANDIDATES).numbers
            yield Query(corpus, case, Signals(evidence, numbers))


def group_means(queries: Sequence[Query], score: Callable[[Query], float]) -> dict[str, float]:
    """Averaged within each corpus, and then over the corpora of a group."""
    scores: defaultdict[str, defaultdict[Path, list[float]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for query in queries:
        scores[query.corpus.group][query.corpus.root].append(score(query))
    return {group: fmean(map(fmean, each.values())) for group, each in scores.items()}
