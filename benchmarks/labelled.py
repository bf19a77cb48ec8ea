"""Labelled queries with their candidates' signals, for trying many weights on one retrieval."""

import argparse
import json
import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from harness import SCROOGE, run

from scrooge.indexer.build.vectors import count_missing
from scrooge.indexer.settings import Settings
from scrooge.query.api import Scrooge
from scrooge.query.evaluation import Case, metrics_of, read_cases
from scrooge.query.retrieval.fuse import select
from scrooge.query.retrieval.pipeline import CANDIDATES, most_per_file
from scrooge.query.retrieval.plan import Shape
from scrooge.query.retrieval.rerank import Candidates, rerank
from scrooge.query.retrieval.signals import Signals
from scrooge.query.retrieval.weights import WEIGHTS
from scrooge.query.tools.base import Call
from scrooge.query.tools.search import Mode, Search

DEPTH = 10
FILES, FILES_DEPTH = 5, 15  # the first five files, among this many results
SETTINGS = Settings()

Weights = Mapping[Shape, Mapping[str, float]]


class Corpus(NamedTuple):
    group: str  # the name of its folder of queries
    root: Path
    cases: Sequence[Case]
    files: Sequence[Sequence[str]]  # for each case, any that must be found besides its targets'

    def call(self) -> Call:
        return Call(Scrooge(self.root).session, SETTINGS, SETTINGS.token_budget, "text", None)


class Scores(NamedTuple):
    ndcg: float
    functions: float  # 1 if the first ten results hold all targets, or are all targets
    files: float  # the same, for the first five files


class Query(NamedTuple):
    group: str
    corpus: str
    mode: Mode
    shape: Shape
    candidates: Candidates
    paths: Sequence[str]  # of each candidate
    hits: np.ndarray  # a row for each target, a column for each candidate
    files: frozenset[str]  # those that should be found

    @property
    def project(self) -> str:
        """`gin-gonic+gin` and `gin-1.9` are both `gin`."""
        return re.sub(r"^.*\+|-\d[\d.]*$", "", self.corpus)

    def scores(self, weights: Weights) -> Scores:
        per_file = most_per_file(self.shape, SETTINGS)
        placed = [e.at for e in rerank(self.candidates, weights[self.shape], FILES_DEPTH, per_file)]
        places = [int(hit.argmax()) for hit in self.hits[:, placed[:DEPTH]] if hit.any()]
        files = list(dict.fromkeys(self.paths[at] for at in placed))[:FILES]
        return Scores(
            metrics_of(places, len(self.hits), DEPTH).ndcg,
            len(places) >= min(DEPTH, len(self.hits)),
            len(self.files.intersection(files)) >= min(FILES, len(self.files)),
        )


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, help="holds one git repository for each corpus")
    parser.add_argument("queries", type=Path, nargs="+", help="each holds CORPUS.jsonl files")
    return parser


def built_corpora(description: str | None) -> list[Corpus]:
    """Those that the command line names. Each is indexed where it lies, as vectors take minutes."""
    corpora = list(_corpora(argument_parser(description).parse_args()))
    for corpus in corpora:
        run(corpus.root, SCROOGE, "build")
    return corpora


def labelled_queries(parser: argparse.ArgumentParser) -> list[Query]:
    """Each query in lexical mode, and again in hybrid mode if its corpus has all its vectors."""
    parser.add_argument("--no-vectors", action="store_true", help="build no missing vectors")
    parser.add_argument("--cache", type=Path, help="keeps the signals; empty it when they change")
    arguments, queries = parser.parse_args(), []
    for corpus in _corpora(arguments):
        if not arguments.no_vectors:
            run(corpus.root, SCROOGE, "build")
        call = corpus.call()
        for mode in ("lexical", "hybrid"):
            kept = arguments.cache and arguments.cache / f"{corpus.group}.{corpus.root.name}.{mode}"
            if kept and kept.exists():
                queries += pickle.loads(kept.read_bytes())
            elif mode == "lexical" or not count_missing(call.snapshot):
                queries += (found := list(_retrieve(corpus, call, mode)))
                if kept:
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    kept.write_bytes(pickle.dumps(found))
    return queries


def _corpora(arguments: argparse.Namespace) -> Iterator[Corpus]:
    for folder in arguments.queries:
        for path in sorted(folder.glob("*.jsonl")):
            root = (arguments.corpora / path.stem).resolve()
            lines = filter(None, path.read_text(encoding="utf-8").split("\n"))
            files = [json.loads(line).get("files", []) for line in lines]
            yield Corpus(folder.resolve().name, root, read_cases(path, root), files)


def _retrieve(corpus: Corpus, call: Call, mode: Mode) -> Iterator[Query]:
    for case, named in zip(corpus.cases, corpus.files, strict=True):
        evidence = Search(query=case.query, mode=mode).evidence(call)
        assert evidence and (mode == "lexical" or evidence.cosines is not None), call.notes
        numbers = select(evidence, SETTINGS.rrf_k, CANDIDATES).numbers
        candidates = Signals(evidence, numbers).candidates(dict.fromkeys(WEIGHTS["topic"], 1))
        view = evidence.view
        paths = [view.column("path")[file] for file in view.chunk_files[numbers].tolist()]
        hits = [
            [
                path == target.path and target.is_hit(view.symbol_at(number))
                for path, number in zip(paths, numbers, strict=True)
            ]
            for target in case.targets
        ]
        files = frozenset([*named, *(target.path for target in case.targets)])
        found = candidates, paths, np.array(hits), files
        yield Query(corpus.group, corpus.root.name, mode, evidence.plan.shape, *found)


def figures(queries: Sequence[Query], weights: Callable[[Query], Weights]) -> dict[str, float]:
    """For each group and mode. NDCG@10 is averaged within each corpus first; the others are not."""
    scores: dict[tuple[str, Mode], dict[str, list[Scores]]] = defaultdict(lambda: defaultdict(list))
    has_issues = set()
    for query in queries:
        scores[query.group, query.mode][query.corpus].append(query.scores(weights(query)))
    for group in {query.group for query in queries}:
        if fmean(query.shape == "issue" for query in queries if query.group == group) > 0.5:
            has_issues.add(group)
    found = {}
    for (group, mode), corpora in scores.items():
        pooled = [each for corpus in corpora.values() for each in corpus]
        title = f"{group}, {mode} ({len(pooled)})"
        if group in has_issues:
            found[f"{title} func@10"] = fmean(each.functions for each in pooled)
            found[f"{title} file@5"] = fmean(each.files for each in pooled)
        else:
            found[title] = fmean(fmean(each.ndcg for each in own) for own in corpora.values())
    return found
