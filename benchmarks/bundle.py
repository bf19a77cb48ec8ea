"""From a fresh clone to a hybrid answer: with a bundle of the commit before, and without one.

    python benchmarks/bundle.py CORPUS [--rounds 3] [--edits 5]

Fails if any answer differs.
"""

import argparse
import json
import random
import sys
from pathlib import Path
from statistics import median
from typing import Any

from harness import SCROOGE, clone, open_snapshot, run, scratch, seconds

from scrooge.indexer.embedding.model import fetch_model
from scrooge.query.api import Scrooge
from scrooge.query.index.snapshot import Snapshot
from scrooge.query.tools.base import Request
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.map import Map
from scrooge.query.tools.search import Search

SAMPLES = 40
FIRST_QUERY = "where is the configuration read"


def commit_edits(repo: Path, count: int) -> None:
    """Each of some source files gets the first half of another, and so new chunks."""
    files = [
        file for file in open_snapshot(repo).files if len(file.chunks) > 3 and not file.skipped
    ]
    chosen = random.Random(0).sample(files, min(count, len(files)))
    for file in chosen:
        peers = [each for each in files if each.language == file.language]
        donor = random.Random(file.path).choice(peers)
        with (repo / file.path).open("a", encoding="utf-8") as stream:
            stream.write("\n".join(["", *donor.lines[: donor.line_count // 2], ""]))
    run(repo, "git", "commit", "-qam", "Move one commit ahead")


def time_to_answer(origin: Path, folder: Path, *command: object) -> tuple[Path, float]:
    folder.mkdir()
    repo = clone(origin, folder / "repo")

    def work() -> None:
        run(repo, SCROOGE, *command)
        found = json.loads(run(repo, SCROOGE, "query", FIRST_QUERY, "-n", 8, "--json"))
        assert "_note" not in found, found["_note"]  # such as that vectors are missing

    return repo, seconds(work)


def requests(snapshot: Snapshot) -> list[Request[Any]]:
    """Questions in the corpus's own words."""
    files = random.Random(1).sample(snapshot.files, len(snapshot.files))
    named = (chunk for file in files for chunk in file.chunks[-1:] if chunk.name.isidentifier())
    found: list[Request[Any]] = [Map(level="files")]
    for _, chunk in zip(range(SAMPLES), named, strict=False):
        words = chunk.doc or chunk.qualified.replace("_", " ").replace(".", " ")
        found += Search(query=words, max_results=10), Search(query=words, mode="vector")
        found.append(Lookup(symbol=chunk.name))
    return found


def differing(built: Path, unpacked: Path) -> tuple[int, int]:
    asked = requests(open_snapshot(built))
    with Scrooge(built) as one, Scrooge(unpacked) as other:
        return sum(one.ask(each) != other.ask(each) for each in asked), len(asked)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="clones that unpack")
    parser.add_argument("--edits", type=int, default=5, help="files that the new commit changes")
    options = parser.parse_args()
    with scratch() as folder:
        fetch_model()
        origin, bundle = clone(options.corpus, folder / "origin"), folder / "index.scrooge"
        print(run(origin, SCROOGE, "pack", "-o", bundle), end="")
        commit_edits(origin, options.edits)
        built, full = time_to_answer(origin, folder / "built", "build")
        rounds = [
            time_to_answer(origin, folder / f"unpacked{number}", "unpack", bundle)
            for number in range(options.rounds)
        ]
        wrong, asked = differing(built, rounds[0][0])
    quick = median(taken for _, taken in rounds)
    print(f"build, then query   {full:7.1f} s")
    print(f"unpack, then query  {quick:7.1f} s  {quick / full:.3f} of that")
    print(f"{asked - wrong} of {asked} answers are equal")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
