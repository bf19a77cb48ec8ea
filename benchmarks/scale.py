"""Scrooge on a very large repository, beside ripgrep.

    python benchmarks/scale.py REPOSITORY [--file kernel/fork.c] [--rounds 25]

It indexes a clone from nothing, until every chunk has at least the draft of its vector. Then it
holds the builder back, and times whole commands. No name or question is asked twice. Linux only.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import harness
from harness import SCROOGE, PeakMemory, folder_bytes, interleaved, run, seconds
from questions import names_in, questions_in
from speed import HEADER, MEGABYTE, Row

from scrooge.githooks.builder.client import as_builder
from scrooge.indexer.artifacts.store import Store
from scrooge.indexer.base.progress import no_progress
from scrooge.indexer.git.repository import find_repository

POLL_SECONDS = 10


def from_nothing(repo: Path, names: Iterator[str], questions: Iterator[str]) -> Iterator[Row]:
    def until_hybrid() -> None:
        while "lexical ranking" in run(repo, SCROOGE, "query", next(questions)).split("\n")[0]:
            time.sleep(POLL_SECONDS)

    steps = {
        "first search answer": lambda: run(repo, SCROOGE, "query", next(questions)),
        "first `lookup`": lambda: run(repo, SCROOGE, "lookup", next(names)),
        "first search with vectors": until_hybrid,
    }
    took = 0
    for name, step in steps.items():
        took += seconds(step)
        yield Row(f"No index to {name}", "s", took)
    yield Row("Index on disk", "MB", folder_bytes(repo / ".scrooge") / MEGABYTE)


def warm(
    repo: Path, names: Iterator[str], questions: Iterator[str], options: argparse.Namespace
) -> Iterator[Row]:
    edits = count()

    def after_an_edit() -> None:
        name = f"freshly_added_{next(edits)}"
        with (repo / options.file).open("a") as file:
            file.write(f"\nint {name}(void) {{ return 0; }}\n")
        assert options.file in run(repo, SCROOGE, "query", name)

    works = {
        "`lookup`": lambda: run(repo, SCROOGE, "lookup", next(names)),
        "`grep`": lambda: run(repo, SCROOGE, "grep", next(names)),
        "`query`": lambda: run(repo, SCROOGE, "query", next(questions)),
    }
    ripgrep = {"rg": lambda: run(repo, "rg", "-n", next(names), ".")}
    with as_builder(Store(find_repository(repo)), no_progress):
        for each, target in ((works, 1), ({"`query` after a one-file edit": after_an_edit}, None)):
            times = interleaved(options.rounds, each | ripgrep)
            for name in each:
                yield Row(name, "ms", times[name], "`rg -n`", times["rg"], target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--file", default="kernel/fork.c", help="a C file to edit")
    options = parser.parse_args()
    with harness.scratch() as folder:
        repo = harness.clone(options.corpus, folder / "repo")
        asked = iter(names_in(repo)), iter(questions_in(repo))
        print(HEADER)
        for name, part in {
            "while indexing": from_nothing(repo, *asked),
            "while answering": warm(repo, *asked, options),
        }.items():
            with PeakMemory() as memory:
                for row in part:
                    print(row, flush=True)
            print(Row(f"Memory of all processes {name}", "MB", memory.together / MEGABYTE))


if __name__ == "__main__":
    main()
