"""Replay real renames: does one answer of `refs` hold every changed line, and at what size?

Each CASES file has a JSON object a line: the `commit` that made a rename, the old `name`, a `path`
that declared it, and the changed `lines` as [path, line] pairs at the commit's parent. The clone
for `NAME.jsonl` is the folder `NAME` in CLONES.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import run, scratch

from scrooge.indexer.base.tokens import count_tokens
from scrooge.query.api import Scrooge
from scrooge.query.tools.lookup import LookupData, Refs

BUDGET = 50_000  # so that one page holds all
Line = tuple[str, int]


@dataclass
class Replay:
    changed: int
    missed: list[Line]
    tokens: int
    grep_tokens: int


def unlisted(changed: list[Line], answer: LookupData) -> list[Line]:
    """A mention with another meaning does not count, and a definition counts for one line."""
    mentions = [each for each in answer["mentions"] if each["kind"] != "other"]
    listed = {(each["path"], each["line"]) for each in (*answer["usages"], *mentions)}
    left = [line for line in changed if line not in listed]
    for definition in answer["definitions"]:
        ends = [int(end) for end in definition["lines"].split("-")]
        inside = (at for at in left if at[0] == definition["path"] and ends[0] <= at[1] <= ends[-1])
        if line := next(inside, None):
            left.remove(line)
    return left


def replay(root: Path, case: dict[str, Any]) -> Replay:
    scrooge, parent = Scrooge(root), f"{case['commit']}^"
    request = {"symbol": f"{case['path']}:{case['name']}", "rev": parent, "token_budget": BUDGET}
    data = scrooge.ask(Refs(**request, format="json")).data
    text = scrooge.ask(Refs(**request, format="text")).content
    grep = run(root, "git", "grep", "--heading", "-Inw", case["name"], parent)
    changed = [(path, line) for path, line in case["lines"]]
    grep_tokens = count_tokens(grep.replace(f"{parent}:", ""))
    return Replay(len(changed), unlisted(changed, data), count_tokens(text), grep_tokens)


def report(label: str, replays: list[Replay]) -> None:
    changed = sum(each.changed for each in replays)
    shares = {
        "lines found": 1 - sum(len(each.missed) for each in replays) / changed,
        "complete": sum(not each.missed for each in replays) / len(replays),
        "tokens to grep's": sum(e.tokens for e in replays) / sum(e.grep_tokens for e in replays),
        "no larger": sum(each.tokens <= each.grep_tokens for each in replays) / len(replays),
    }
    figures = ", ".join(f"{name} {share:.3f}" for name, share in shares.items())
    print(f"{label}: {len(replays)} renames of {changed} lines; {figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("cases", type=Path, nargs="+", metavar="CASES")
    parser.add_argument("--explain", action="store_true", help="print the lines that were missed")
    options = parser.parse_args()
    everything: list[Replay] = []
    for file in options.cases:
        cases = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
        with scratch() as folder:
            source = (options.clones / file.stem).resolve()
            run(folder, "git", "clone", "-q", "--shared", "--no-checkout", source, "clone")
            replays = [replay(folder / "clone", case) for case in cases]
        for case, each in zip(cases, replays, strict=True):
            if options.explain and each.missed:
                print(case["commit"][:9], case["name"], *(f"{p}:{n}" for p, n in each.missed))
        report(file.stem, replays)
        everything += replays
    report("all", everything)


if __name__ == "__main__":
    main()
