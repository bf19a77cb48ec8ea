"""Scrooge on a very large repository, beside ripgrep.

    python benchmarks/scale.py REPOSITORY [--file kernel/fork.c] [--rounds 25]

It indexes a clone from nothing, waits until the vectors are complete too, and then times whole
commands. No name or question is asked twice. Linux only.
"""

import argparse
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import harness
from harness import SCROOGE, PeakMemory, folder_bytes, interleaved, run, seconds
from questions import names_in, questions_in
from speed import HEADER, MEGABYTE, Row


def from_nothing(repo: Path, names: Iterator[str], questions: Iterator[str]) -> Iterator[Row]:
    steps = {
        "first search answer": lambda: run(repo, SCROOGE, "query", next(questions)),
        "first `lookup`": lambda: run(repo, SCROOGE, "lookup", next(names)),
        "complete, vectors too": lambda: harness.wait_until_indexed(repo),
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
    for each in (works, {"`query` after a one-file edit": after_an_edit}):
        times = interleaved(options.rounds, each | ripgrep)
        yield from (Row(name, "ms", times[name], "`rg -n`", times["rg"], 1) for name in each)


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
