"""Guards the quality of ranking on real code: the installed source of Click and Jinja.

The queries in `data/ranking.jsonl` are model-labelled, and no weight was fitted on them.
"""

import shutil
from pathlib import Path

import click
import jinja2
from index_support import set_personal

from scrooge.query.evaluation import evaluate, read_cases
from scrooge.query.retrieval.plan import plan_query
from scrooge.query.retrieval.weights import WEIGHTS

QUERIES = Path(__file__).parent / "data" / "ranking.jsonl"
# A little under what was measured, so that one query may slip a place with a new release of either.
LEAST_NDCG = {"name": 0.95, "topic": 0.75, "task": 0.72, "issue": 0.78}


def test_each_shape_of_query_ranks_as_well_as_it_did(repo, home, inline_builder, monkeypatch):
    set_personal(home)
    for package in (click, jinja2):
        source, ignore = Path(package.__file__).parent, shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, repo.root / package.__name__, ignore=ignore)
    repo.commit({})
    cases = read_cases(QUERIES, repo.root)
    assert [[plan_query(case.query).shape] for case in cases] == [case.tags for case in cases]

    report = evaluate(cases, 10, {"mode": "lexical"})
    scores = {shape: each["ndcg"] for shape, each in report["byTag"].items()}
    assert all(scores[shape] >= least for shape, least in LEAST_NDCG.items()), scores

    # The other signals must add something to BM25F.
    for shape, weights in WEIGHTS.items():
        monkeypatch.setitem(WEIGHTS, shape, dict.fromkeys(weights, 0) | {"text": 1})
    plain = evaluate(cases, 10, {"mode": "lexical"})
    assert report["overall"]["ndcg"] > plain["overall"]["ndcg"] + 0.02
