"""The size of `.scrooge/` over many one-file commits, as a multiple of its first size.

    python benchmarks/growth.py CORPUS [--commits 200] [--no-vectors]

Each commit is searched once before it is made and once after, as an agent would. Nothing runs `gc`.
"""

import argparse
import random
from pathlib import Path

import psutil
from harness import SCROOGE, add_comment, builders, clone, run, scratch

from scrooge.query.api import Scrooge
from scrooge.query.tools.search import Search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--no-vectors", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chooser = random.Random(options.seed)
    with scratch() as folder, Scrooge(repo := clone(options.corpus, folder / "repo")) as scrooge:
        if options.no_vectors:
            run(repo, SCROOGE, "config", "set", "vectors", "false", "--global")
        run(repo, SCROOGE, "build")
        store = scrooge.session.store
        sizes = [store.disk_bytes()]
        for number in range(options.commits):
            add_comment(repo, f"change {number}", chooser)
            scrooge.ask(Search(query="change"))
            run(repo, "git", "commit", "-qam", f"Change {number}")
            scrooge.ask(Search(query="change"))
            psutil.wait_procs(builders())
            sizes.append(store.disk_bytes())
        segments = len(list(store.segments().iterdir()))
    first, last = sizes[0], sizes[-1]
    print(f"first build: {first / 1e6:.2f} MB")
    print(f"after {options.commits} commits: {last / 1e6:.2f} MB in {segments} segments")
    print(f"growth: {last / first:.2f}x, at its peak {max(sizes) / first:.2f}x")


if __name__ == "__main__":
    main()
