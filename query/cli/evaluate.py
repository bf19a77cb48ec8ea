"""The command that scores search."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from ...indexer.base.wording import show_path
from ..evaluation import EvaluationReport, Metrics, evaluate, read_cases, read_variant
from ..render.progress import progress_bars
from .options import as_json, example, in_repository, repo_path

MOST_LISTED = 10


@click.command("eval")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--k", type=click.IntRange(1, 1000), default=10, help="Results to score. [default: 10]"
)
@click.option(
    "--compare",
    nargs=2,
    metavar="JSON JSON",
    help="Score two sets of settings, each a JSON object or a file. `mode` counts as one.",
)
@as_json
@in_repository
@example(
    "scrooge eval queries.jsonl --k 5",
    "scrooge eval queries.jsonl --compare '{}' '{\"mode\": \"lexical\"}'",
)
def eval_(file: Path, k: int, compare: tuple[str, str] | None, as_json: bool) -> None:
    """Score search against labelled queries.

    Each line of FILE is like {"query": "sign a cookie", "expected": ["src/sessions.py"]}, and may
    also have "repo", "expected_symbols" and "tags".
    """
    cases = read_cases(file, Path(repo_path() or "."))
    variants = list(map(read_variant, compare)) if compare else [{}]
    with progress_bars() as progress:
        reports = [evaluate(cases, k, variant, progress) for variant in variants]
    if as_json:
        click.echo(json.dumps(reports if compare else reports[0], ensure_ascii=False))
    else:
        click.echo("\n".join(map(show_path, _lines(reports))))


def _lines(reports: Sequence[EvaluationReport]) -> Iterator[str]:
    notes = [note for report in reports for note in report["notes"]]
    yield from (f"[{note}]" for note in _some(notes))
    tables = [[("overall", each["overall"]), *each["byTag"].items()] for each in reports]
    if len(reports) == 1:
        yield from _table(tables[0], reports[0]["k"])
        yield from (f"missed: {query}" for query in _some(reports[0]["missed"]))
        return
    for letter, report, rows in zip("AB", reports, tables, strict=True):
        yield f"{letter}: {json.dumps(report['settings'])}"
        yield from _table(rows, report["k"])
        yield ""
    changes = [
        (tag, b | {name: b[name] - a[name] for name in Metrics._fields})
        for (tag, a), (_, b) in zip(*tables, strict=True)
    ]
    yield "B minus A"
    yield from _table(changes, reports[0]["k"], sign="+")


def _table(
    rows: Sequence[tuple[str, Mapping[str, float]]], k: int, sign: str = ""
) -> Iterator[str]:
    width = max(len(tag) for tag, _ in rows)
    titles = "queries", "MRR", f"NDCG@{k}", f"precision@{k}", f"recall@{k}"
    yield " " * width + "".join(f"{title:>14}" for title in titles)
    for tag, means in rows:
        cells = "".join(f"{means[name]:>{sign}14.3f}" for name in Metrics._fields)
        yield f"{tag:{width}}{means['queries']:>14}{cells}"


def _some(items: Sequence[str]) -> list[str]:
    items = list(dict.fromkeys(items))
    left = len(items) - MOST_LISTED
    return [*items[:MOST_LISTED], f"{left} more, listed by --json"] if left > 0 else items
