"""Whether the first test files that `impact` lists run the function, by coverage's record.

    python benchmarks/impact_tests.py [--seed 1] [--misses] PYTHON PROJECT...

PYTHON belongs to an environment with pytest-cov and an editable install of each PROJECT, a git
repository whose code is in `src`. Its tests are run once, and the record is kept in
PROJECT/.git. The sample is drawn from the functions whose body some test runs.
"""

import argparse
import ast
import json
import os
import random
import subprocess
from pathlib import Path
from statistics import median
from typing import NamedTuple

from scrooge.indexer.settings import Settings
from scrooge.query.api import Impact, Scrooge

FIRST = 3
TARGET = 0.9


class Function(NamedTuple):
    name: str
    place: str  # path:line
    tests: frozenset[str]  # the files with a test that runs it


def record(python: str, project: Path) -> dict[str, dict[str, list[str]]]:
    """For each file and line, the tests that ran it."""
    data, report = project / ".git/impact.coverage", project / ".git/impact-coverage.json"
    env = os.environ | {"COVERAGE_FILE": str(data), "COVERAGE_CORE": "ctrace"}

    def run(*arguments: str) -> None:
        subprocess.run([python, "-m", *arguments], cwd=project, env=env, check=False)

    if not data.exists():  # a failing test still shows what it ran
        options = f"--cov-config={os.devnull}", "--cov-context=test", "--cov-report="
        run("pytest", "-q", "--cov=src", *options)
    if not report.exists():
        run("coverage", "json", "-q", f"--rcfile={os.devnull}", "--show-contexts", f"-o{report}")
    return {
        path: each["contexts"] for path, each in json.loads(report.read_text())["files"].items()
    }


def own_lines(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[int]:
    """Those of its body. Its first line runs when it is defined."""
    return set(range(function.body[0].lineno, (function.end_lineno or 0) + 1)) - {function.lineno}


def tested_functions(python: str, project: Path) -> list[Function]:
    found = []
    for path, contexts in sorted(record(python, project).items()):
        for node in ast.walk(ast.parse((project / path).read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                tests = (test for line in own_lines(node) for test in contexts.get(str(line), ()))
                if files := frozenset(test.partition("::")[0] for test in tests if test):
                    found.append(Function(node.name, f"{path}:{node.lineno}", files))
    return found


def score(project: Path, sample: list[Function], show_misses: bool) -> float:
    hits = firsts = right = 0
    sizes = []
    with Scrooge(project) as scrooge:
        for function in sample:
            request = Impact(symbol=function.place, token_budget=50_000, format="json")
            listed = scrooge.ask(request, Settings(vectors=False)).data["tests"]
            is_hit = not function.tests.isdisjoint(listed[:FIRST])
            hits += is_hit
            firsts += not function.tests.isdisjoint(listed[:1])
            right += len(function.tests.intersection(listed))
            sizes.append(len(listed))
            if show_misses and not is_hit:
                print(f"  {function.place} {function.name}: {listed[:FIRST]}")
                print(f"    run by {len(function.tests)}: {sorted(function.tests)[:FIRST]}")
    print(
        f"{project.name}: of {len(sample)} functions, {hits} are run by one of the first {FIRST}"
        f" files and {firsts} by the first; median {median(sizes):g} files listed, at most"
        f" {max(sizes)}; {right / max(1, sum(sizes)):.0%} of the listed files run the function"
    )
    return hits / len(sample)


def score_all(project: Path, sample: list[Function]) -> None:
    """For `--tests`, which should leave out no file that runs the function."""
    whole = found = 0
    sizes = []
    with Scrooge(project) as scrooge:
        for function in sample:
            request = Impact(symbol=function.place, tests=True, token_budget=50_000, format="json")
            listed = scrooge.ask(request, Settings(vectors=False)).data["tests"]
            whole += function.tests.issubset(listed)
            found += len(function.tests.intersection(listed))
            sizes.append(len(listed))
    print(
        f"{project.name}: --tests lists every file that runs it for {whole} of {len(sample)}, and"
        f" {found / sum(len(each.tests) for each in sample):.0%} of those files in all;"
        f" median {median(sizes):g} files listed"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("python")
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", type=int, default=100, help="functions of each project")
    parser.add_argument("--misses", action="store_true", help="list them")
    parser.add_argument("--all", action="store_true", help="also score the list of --tests")
    options = parser.parse_args()
    shares = []
    for project in map(Path.resolve, options.projects):
        functions = tested_functions(os.path.abspath(options.python), project)
        sample = random.Random(options.seed).sample(functions, min(options.sample, len(functions)))
        print(f"{project.name}: tests run {len(functions)} functions")
        shares.append(score(project, sample, options.misses))
        if options.all:
            score_all(project, sample)
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
