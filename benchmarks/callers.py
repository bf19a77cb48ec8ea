"""Scores `scrooge callers` against a compiler, over every function that is called.

    python benchmarks/oracles/run.py java REPOSITORY FACTS
    python benchmarks/callers.py REPOSITORY FACTS [--explain]

The repository is indexed in a clone, without vectors. A call is a line. One that the compiler
cannot resolve is counted apart.
"""

import argparse
import random
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from callers_explain import Judged, explanation
from callers_facts import Facts, Function, Place
from harness import clone, run, scratch

from scrooge.indexer.base.process import tune_process
from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.settings import Settings
from scrooge.query.api import Scrooge
from scrooge.query.tools.base import Call
from scrooge.query.tools.lookup import LookupData, Refs

SETTINGS = Settings(vectors=False, allow=("vendor/",))  # compilers read vendored code too
ONE_PAGE = 10**7  # tokens


class Callers:
    """Answers from one snapshot, so that thousands of requests need one `git status`."""

    def __init__(self, scrooge: Scrooge) -> None:
        self._session = scrooge.session
        self._snapshot = self._session.refresh(SETTINGS)[0]

    def listed(self, function: Function) -> dict[Place, str] | None:
        """The certainty of each call. None if Scrooge does not know the function."""
        pages = [data for data, _ in self._pages(function, ONE_PAGE)]
        names = {each["symbol"].split(".")[-1] for page in pages for each in page["definitions"]}
        if names.isdisjoint({function.name, "constructor"}):
            return None  # at best, the line led to the definition around it
        usages = (each for page in pages for each in page["usages"])
        return {Place(each["path"], each["line"]): each["certainty"] for each in usages}

    def tokens(self, function: Function) -> int:
        """What all pages cost at the default budget."""
        return sum(count_tokens(text) for _, text in self._pages(function, None))

    def _pages(self, function: Function, budget: int | None) -> Iterator[tuple[LookupData, str]]:
        offset = 0
        while offset is not None:
            request = Refs(symbol=str(function.place), role="call", offset=offset)
            call = Call(self._session, SETTINGS, budget or request.budget(SETTINGS), "text", None)
            call.opened = self._snapshot
            try:
                draft = request.run(call)
            except ScroogeError:
                return
            yield draft.data, call.render(draft)
            offset = draft.data["nextOffset"]


def judge(
    repo: Path, facts: Facts, callers: Callers, functions: Sequence[Function]
) -> Iterator[Judged]:
    @cache
    def lines_of(path: str) -> list[str]:
        return (repo / path).read_text(encoding="utf-8", errors="replace").split("\n")

    for function in functions:
        listed = callers.listed(function)
        for place in sorted(facts.calls(function).union(listed or ())):
            text = lines_of(place.path)[place.line - 1]
            answer = "undefined" if listed is None else listed.get(place, "unlisted")
            yield Judged(function, place, text, answer, facts.verdict(function, place, text))


def figures(lines: Sequence[Judged]) -> dict[str, tuple[int, int]]:
    """Each share, as its part and its whole."""
    judged = [each for each in lines if each.verdict != "unjudged"]
    answers = Counter(each.answer for each in judged)
    true = Counter(each.answer for each in judged if each.verdict == "true")
    false = Counter(each.answer for each in judged if each.verdict == "false")
    return {
        "precision of resolved": (true["resolved"], answers["resolved"]),
        "recall of resolved": (true["resolved"], true.total()),
        "true calls listed": (true["resolved"] + true["possible"], true.total()),
        "noise in possible": (false["possible"], answers["possible"]),
    }


def report(lines: Sequence[Judged]) -> Iterator[str]:
    for label, (part, whole) in figures(lines).items():
        yield f"  {label:24}{f'{part / whole:.4f}' if whole else '-':7}({part}/{whole})"
    for verdict in ("dispatch", "unjudged"):
        count = Counter(each.answer for each in lines if each.verdict == verdict)
        yield f"  {verdict:24}{count['resolved']} resolved, {count['possible']} possible"


def grep_tokens(repo: Path, name: str) -> int:
    found = subprocess.run(["git", "grep", "-nwFI", "-e", name], cwd=repo, capture_output=True)
    return count_tokens(found.stdout.decode(errors="replace"))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("facts", type=Path, help="as written by oracles/run.py")
    parser.add_argument("--explain", action="store_true", help="print each disagreement")
    parser.add_argument("--sample", type=int, metavar="N", help="only N functions, seeded")
    parser.add_argument("--name", action="append", help="only functions of this name")
    parser.add_argument("--tokens", action="store_true", help="compare sizes with git grep")
    parser.add_argument("--clone", type=Path, help="keep the clone and its index in this folder")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    try:
        facts = Facts.load(options.facts)
    except (OSError, ValueError) as error:
        raise SystemExit(f"{options.facts}: {error}") from None
    functions = [each for each in facts.called() if not options.name or each.name in options.name]
    if options.sample is not None and options.sample < len(functions):
        functions = sorted(random.Random(0).sample(functions, options.sample))
    tune_process()
    with scratch() as folder:
        repo = (options.clone or folder / "clone").resolve()
        if not repo.exists():
            run(clone(options.repository, repo), "git", "checkout", "-q", facts.revision)
        if run(repo, "git", "rev-parse", "HEAD").strip() != facts.revision:
            raise SystemExit(f"{repo} is not at {facts.revision}, which the facts describe")
        with Scrooge(repo) as scrooge:
            callers = Callers(scrooge)
            lines = list(judge(repo, facts, callers, functions))
            if options.explain:
                print(*explanation(facts, lines), "", sep="\n")
            print(f"{options.facts.stem}, by {facts.oracle}: {len(functions)} functions")
            print(*report(lines), sep="\n")
            if options.tokens:
                grep = sum(grep_tokens(repo, each.name) for each in functions)
                print(f"  {'tokens':24}{sum(map(callers.tokens, functions))}, git grep {grep}")


if __name__ == "__main__":
    main()
