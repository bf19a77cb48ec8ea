"""Lexical search in a folder of clones, against each of them alone.

For each corpus: NDCG@10 alone and in the folder, and the share of queries whose first result comes
from that corpus. The queries do not say which corpus they mean.
"""

import argparse
from pathlib import Path
from statistics import fmean

from harness import clone, interleaved, scratch

from scrooge.query.api import Scrooge, Search, Settings
from scrooge.query.evaluation import Case, measure, read_cases
from scrooge.query.retrieval.pipeline import rank
from scrooge.query.tools.base import Call

DEPTH = 10
SETTINGS = Settings(vectors=False)


def scores(index: Scrooge, cases: list[Case], prefix: str) -> tuple[float, float]:
    """The mean NDCG, and the share of first results that start with `prefix`."""
    call = Call(index.session, SETTINGS, SETTINGS.max_token_budget, "json", None)
    ndcgs, firsts = [], []
    for case in cases:
        evidence = Search(query=case.query, mode="lexical").evidence(call)
        hits = rank(evidence, SETTINGS, DEPTH)[0] if evidence else []
        results = [call.snapshot.symbol_at(hit.number) for hit in hits]
        targets = [each._replace(path=prefix + each.path) for each in case.targets]
        ndcgs.append(measure(case._replace(targets=targets), results, DEPTH).ndcg)
        firsts.append(bool(results) and results[0].file.path.startswith(prefix))
    return fmean(ndcgs), fmean(firsts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds one git repository for each corpus")
    parser.add_argument("queries", type=Path, help="holds CORPUS.jsonl files")
    parser.add_argument("names", nargs="+", help="the corpora to put in the folder")
    arguments = parser.parse_args()
    with scratch() as temporary:
        (folder := temporary / "clones").mkdir()
        roots = [clone(arguments.corpora / name, folder / name) for name in arguments.names]
        rows = {}
        with Scrooge(folder) as joined:
            for root in roots:
                cases = read_cases(arguments.queries / f"{root.name}.jsonl", root)
                with Scrooge(root) as alone:
                    ndcg = scores(alone, cases, "")[0]
                rows[root.name] = ndcg, *scores(joined, cases, f"{root.name}/")
            rows["mean"] = tuple(map(fmean, zip(*rows.values(), strict=True)))
            print(f"{'':16} alone  folder  first result from it")
            for name, (alone_ndcg, ndcg, share) in rows.items():
                print(f"{name:16} {alone_ndcg:.3f}  {ndcg:.3f}   {share:.0%}")
            request = Search(query="parse a header")
            with Scrooge(roots[0]) as alone:
                works = {
                    roots[0].name: lambda: alone.ask(request, SETTINGS),
                    "the folder": lambda: joined.ask(request, SETTINGS),
                }
                for name, seconds in interleaved(21, works).items():
                    print(f"a warm search of {name}: {seconds * 1000:.0f} ms")


if __name__ == "__main__":
    main()
