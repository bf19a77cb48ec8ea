"""How costs grow from a corpus to ten times its size.

    python benchmarks/scale.py DJANGO [--times 10]

Each copy of a file gets a last line of its own, so that no blob repeats, and its own spelling of
every long word, so that the vocabulary and the symbols grow too. Vectors are random stand-ins at
both sizes, except those of the commits that are timed. Linux only.
"""

import argparse
import re
import time
from itertools import cycle
from pathlib import Path
from statistics import median

import harness
import numpy as np
from harness import SCROOGE, PeakMemory, run, seconds
from speed import QUESTIONS, Row

from scrooge.indexer.artifacts.vectors import write_vectors
from scrooge.indexer.embedding.codes import quantise
from scrooge.indexer.embedding.model import DIMENSIONS
from scrooge.query.tools.search import Search

LONG_WORD = re.compile(rb"\b[A-Za-z_]\w{11,}")


def multiply(corpus: Path, target: Path, times: int) -> Path:
    for name in run(corpus, "git", "ls-files", "-z").split("\0")[:-1]:
        if not (corpus / name).is_file():
            continue
        data = (corpus / name).read_bytes()
        for copy in range(times):
            mark = b"%d" % copy
            is_changed = copy and b"\0" not in data
            path = target / f"copy{copy}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                LONG_WORD.sub(rb"\g<0>" + mark, data) + b"\n# " + mark if is_changed else data
            )
    for command in (
        ["init", "-q"],
        ["add", "-Af"],
        ["commit", "-qm", "Copies"],
        ["repack", "-adq"],
    ):
        run(target, "git", *command)
    return target


def add_random_vectors(repo: Path) -> None:
    random = np.random.default_rng(0)
    for layer in harness.open_snapshot(repo).layers:
        count = layer.segment.chunk_count
        vectors = random.standard_normal((count, DIMENSIONS), np.float32) / DIMENSIONS**0.5
        write_vectors(layer.segment, random.integers(1, 2**63, count), quantise(vectors))


def commit_seconds(repo: Path, name: str, number: int) -> float:
    """From the end of `git commit` until the vectors are complete."""
    with (repo / name).open("a") as file:
        file.write(f"\n\ndef freshly_added_{number}(value):\n    return value\n")
    run(repo, "git", "commit", "-qm", "Add a function", name)
    took = seconds(lambda: harness.wait_until_indexed(repo))
    while harness.builders():
        time.sleep(0.05)
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--file", default="django/utils/text.py", help="a Python file to edit")
    options = parser.parse_args()
    with harness.scratch() as folder:
        repos = [multiply(options.corpus, folder / f"x{n}", n) for n in (options.times, 1)]
        print(f"| Measure | {options.times} times | Once | Ratio |\n{'|---' * 4}|")
        builds = []
        for repo in repos:
            with PeakMemory() as memory:
                took = seconds(lambda repo=repo: run(repo, SCROOGE, "build", "--no-vectors"))
            builds.append((took, memory.together))
            add_random_vectors(repo)
        print(Row("Scale: first stage", builds[0][0], builds[1][0], "s"))
        print(Row("Scale: all its processes", builds[0][1] / 1e9, builds[1][1] / 1e9, "GB"))

        questions = [cycle(QUESTIONS) for _ in repos]
        works = {
            str(repo): lambda answer=harness.warm_answers(repo), texts=texts: answer(  # noqa: B008
                Search(query=next(texts))
            )
            for repo, texts in zip(repos, questions, strict=True)
        }
        large, small = (1000 * took for took in harness.interleaved(45, works).values())
        print(Row("Scale: warm search", large, small, "ms"), flush=True)

        for repo in repos:
            run(repo, SCROOGE, "hooks", "install")
        name = f"copy0/{options.file}"
        rounds = [[commit_seconds(repo, name, number) for repo in repos] for number in range(5)]
        large, small = map(median, zip(*rounds, strict=True))
        print(Row("Scale: one-file commit", large, small, "s"))


if __name__ == "__main__":
    main()
