"""NDCG@10 with each signal's weight set to zero in turn, the others left as they are.

python benchmarks/ablation.py CORPORA QUERIES...
"""

from collections.abc import Sequence

from labelled import Query, built_corpora, group_means, retrieve

from scrooge.query.retrieval.weights import WEIGHTS


def without(queries: Sequence[Query], *names: str) -> dict[str, float]:
    weights = {shape: each | dict.fromkeys(names, 0.0) for shape, each in WEIGHTS.items()}
    return group_means(queries, lambda query: query.ndcg(weights))


def print_row(title: str, *cells: str) -> None:
    print("|", " | ".join([title, *cells]), "|", flush=True)


def main() -> None:
    corpora = built_corpora(__doc__)
    queries = list(retrieve(corpora))
    whole, names = without(queries), WEIGHTS["topic"].keys()
    print_row("Signals", *whole)
    print_row("---", *["---"] * len(whole))
    for title, means in (
        ("all", whole),
        ("`mode: lexical`", without(list(retrieve(corpora, "lexical")))),
        ("`text` alone", without(queries, *names - {"text"})),
        ("`meaning` alone", without(queries, *names - {"meaning"})),
    ):
        print_row(title, *(f"{mean:.3f}" for mean in means.values()))
    for name in names:
        means = without(queries, name)
        print_row(f"without `{name}`", *(f"{means[group] - whole[group]:+.3f}" for group in whole))


if __name__ == "__main__":
    main()
