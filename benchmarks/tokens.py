"""The tokens of each tool's answer, against those of `rg` and ranged reads that do the same job.

    python benchmarks/tokens.py CORPUS... [--samples 50] [--queries FOLDER] [--vectors]

No model takes part. Functions and files are drawn at random from the code that is not a test. An
answer is text at the default budget, with all of its pages. `rg` runs with `-n --heading`, its
shortest form with line numbers, and a read covers exactly the definition, with line numbers.

FOLDER holds labelled queries, in a CORPUS.jsonl for each. For those the rival lists the ten files
with the most of the query's words. It goes through the first five until it is in a relevant one,
searching each for the rarest word that it holds, and reading 40 lines around the first match.
"""

import argparse
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

from harness import SCROOGE, clone, open_snapshot, run, scratch

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.extract.terms import words
from scrooge.indexer.languages import is_code
from scrooge.query import api
from scrooge.query.evaluation import Case, read_cases
from scrooge.query.index.snapshot import File, Symbol
from scrooge.query.retrieval.vocabulary import STOP_WORDS
from scrooge.query.tools.lookup import Refs
from scrooge.query.usage.records import CALLS

LISTED_FILES = 10
OPENED_FILES = 5
READ_LINES = 40


class Trial(NamedTuple):
    ours: int
    rival: int
    estimate: int  # of the rival's tokens, as `statistics` records it
    is_reached: bool | None = None  # for a query: whether the answer has a relevant file
    is_reached_by_rival: bool | None = None


class Corpus:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.scrooge = api.Scrooge(root)
        files = open_snapshot(root).files
        self.files = [f for f in files if is_code(f.language) and not f.is_test_or_generated]

    def rg(self, *arguments: str) -> str:
        command = ["rg", "-n", "--heading", *arguments]
        done = subprocess.run(command, cwd=self.root, stdin=subprocess.DEVNULL, capture_output=True)
        assert done.returncode < 2, done.stderr
        return done.stdout.decode(errors="replace")

    def trial(self, request: api.Request[Any], rival: str) -> tuple[Trial, Any]:
        """With the JSON fields of the last page."""
        CALLS.path.unlink(missing_ok=True)
        answer = self.scrooge.ask(request)
        while offset := answer.data.get("nextOffset"):
            answer = self.scrooge.ask(replace(request, offset=offset))
        ours, estimate = (
            sum(record.get(key, 0) for record in CALLS.records())
            for key in ("tokensSent", "tokensBaseline")
        )
        return Trial(ours, count_tokens(rival), estimate), answer.data


def numbered(file: File, numbers: Sequence[int]) -> str:
    return "".join(f"{number}:{file.lines[number - 1]}\n" for number in numbers)


def for_function(corpus: Corpus, symbol: Symbol) -> dict[str, tuple[api.Request[Any], str]]:
    file, chunk, name = symbol.file, symbol.chunk, symbol.chunk.name
    every_line = corpus.rg("-wF", "-e", name)
    read = numbered(file, range(chunk.first, chunk.last + 1))
    # The name with the word before it, such as `def name`, finds little but the definition.
    lead = re.search(rf"\S*\s*\b{name}\b", file.lines[chunk.line - 1])
    found = corpus.rg("-F", "-e", lead[0].strip() if lead else name, "-H", file.path)
    exact = f"{file.path}:{chunk.qualified}"
    return {
        "`refs`, to `rg -w NAME`": (Refs(symbol=name), every_line),
        "`lookup`, to the same": (api.Lookup(symbol=name), every_line),
        "`grep -w`, to the same": (api.Grep(pattern=name, word=True), every_line),
        "`callers`, to `rg 'NAME\\('`": (Refs(symbol=name, role="call"), corpus.rg(rf"\b{name}\(")),
        "`source`, to `rg` in its file and a read": (api.Source(symbol=exact), found + read),
        "`deps`, to `rg -w NAME` and a read": (api.Deps(symbol=exact), every_line + read),
    }


def for_file(corpus: Corpus, file: File) -> dict[str, tuple[api.Request[Any], str]]:
    # What a perfect pattern, such as `class |def `, would print.
    outline = numbered(file, sorted({chunk.line for chunk in file.chunks if chunk.name}))
    glob = f"*{Path(file.path).stem}*"
    listed = corpus.rg("--files", "--iglob" if glob.islower() else "--glob", glob)
    return {
        "`skeleton`, to the definitions' first lines": (api.Skeleton(path=file.path), outline),
        "`find`, to `rg --files -g`": (api.Find(pattern=glob, type="f"), listed),
    }


def search_by_hand(corpus: Corpus, case: Case) -> tuple[str, bool]:
    """All that the rival is shown, and whether it came to a relevant file."""
    holders = {}
    for word in sorted({word.decode().lower() for word in words(case.query)} - STOP_WORDS):
        counts = (line.rpartition(":") for line in corpus.rg("-icF", "-e", word).splitlines())
        holders[word] = {path: int(count) for path, _, count in counts}
    counted = defaultdict(list)
    for each in holders.values():
        for path, count in each.items():
            counted[path].append(count)
    best = sorted(counted, key=lambda path: (-len(counted[path]), -sum(counted[path]), path))
    shown = "".join(f"{path}:{sum(counted[path])}\n" for path in best[:LISTED_FILES])
    for path in best[:OPENED_FILES]:
        word = min((w for w in holders if path in holders[w]), key=lambda w: len(holders[w]))
        matches = corpus.rg("-iF", "-m10", "-e", word, path)
        first = max(1, int(matches.partition(":")[0]) - READ_LINES // 2)
        lines = (corpus.root / path).read_text(errors="replace").split("\n")
        read = enumerate(lines[first - 1 : first - 1 + READ_LINES], first)
        shown += matches + "".join(f"{number}:{line}\n" for number, line in read)
        if any(target.path == path for target in case.targets):
            return shown, True
    return shown, False


def trials(corpus: Corpus, samples: int, cases: Sequence[Case]) -> Iterator[tuple[str, Trial]]:
    chooser = random.Random(0)
    functions = [
        Symbol(file, index)
        for file in corpus.files
        for index, chunk in enumerate(file.chunks)
        if chunk.kind in ("function", "method") and re.fullmatch(r"\w+", chunk.name, re.ASCII)
    ]
    files = [file for file in corpus.files if any(chunk.name for chunk in file.chunks)]
    jobs = [
        *(for_function(corpus, s) for s in chooser.sample(functions, min(samples, len(functions)))),
        *(for_file(corpus, file) for file in chooser.sample(files, min(samples, len(files)))),
    ]
    for job in jobs:
        for title, (request, rival) in job.items():
            yield title, corpus.trial(request, rival)[0]
    for case in cases:
        rival, is_reached = search_by_hand(corpus, case)
        relevant = {target.path for target in case.targets}
        for title, request, key in (
            ("`explore`, to a search by hand", api.Explore(query=case.query), "definitions"),
            ("`query`, to the same", api.Search(query=case.query), "results"),
        ):
            trial, data = corpus.trial(request, rival)
            is_shown = any(each["path"] in relevant for each in data[key])
            yield title, trial._replace(is_reached=is_shown, is_reached_by_rival=is_reached)


def report(results: dict[str, list[Trial]]) -> None:
    print("| Job | Trials | Scrooge, median | Rival | Ratio of sums | No larger | As estimated |")
    print("|---" * 7 + "|")
    for title, done in results.items():
        ours, rival, estimate, *_ = zip(*done, strict=True)
        sizes = f"{median(ours):,.0f} | {median(rival):,.0f} | {sum(ours) / sum(rival):.2f}"
        no_larger = fmean(each.ours <= each.rival for each in done)
        estimated = sum(ours) / max(1, sum(estimate))
        print(f"| {title} | {len(done)} | {sizes} | {no_larger:.0%} | {estimated:.2f} |")
    for title, done in results.items():
        if done[0].is_reached is not None:
            *_, ours, rival = zip(*done, strict=True)
            print(f"{title}: a relevant file for {fmean(ours):.0%}, by hand {fmean(rival):.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS", help="a git repository")
    parser.add_argument("--samples", type=int, default=50, help="functions and files in each")
    parser.add_argument("--queries", type=Path, metavar="FOLDER")
    parser.add_argument("--vectors", action="store_true", help="build them, for hybrid search")
    options = parser.parse_args()
    results: defaultdict[str, list[Trial]] = defaultdict(list)
    with scratch() as folder:
        if not options.vectors:
            run(folder, SCROOGE, "config", "set", "vectors", "false", "--global")
        for path in options.corpora:
            root = clone(path, folder / path.resolve().name)
            run(root, SCROOGE, "build")
            labelled = options.queries and options.queries / f"{root.name}.jsonl"
            cases = read_cases(labelled, root) if labelled and labelled.exists() else []
            for title, trial in trials(Corpus(root), options.samples, cases):
                results[title].append(trial)
    report(results)


if __name__ == "__main__":
    main()
