"""What each signal is worth: the others are fitted again without it, with each project left out.

    python benchmarks/ablation.py CORPORA QUERIES... [--without A,B] [--cache DIR] [--no-vectors]

Signals cover for one another, so before deleting several, name them together in one `--without`.
"""

from labelled import argument_parser, labelled_queries
from weights import Fit

from scrooge.query.retrieval.weights import WEIGHTS


def print_row(title: str, *cells: str) -> None:
    print("|", " | ".join([title, *cells]), "|", flush=True)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--without", action="append", help="default: each signal in turn")
    queries = labelled_queries(parser)
    groups = [each.split(",") for each in parser.parse_args().without or WEIGHTS["topic"]]
    if unknown := {name for group in groups for name in group} - WEIGHTS["topic"].keys():
        parser.error(f"no such signal: {', '.join(sorted(unknown))}")
    whole = Fit(queries).left_out_figures()
    print_row("Without", *whole)
    print_row("---", *["---"] * len(whole))
    print_row("nothing", *(f"{figure:.3f}" for figure in whole.values()))
    for names in groups:
        found = Fit(queries, names).left_out_figures()
        title = ", ".join(f"`{name}`" for name in names)
        print_row(title, *(f"{found[column] - whole[column]:+.3f}" for column in whole))


if __name__ == "__main__":
    main()
