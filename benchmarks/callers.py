"""Compares `scrooge callers` with Jedi and the TypeScript compiler, and its size with `git grep`.

    python benchmarks/callers.py --python flask aiohttp --typescript zod --compiler DIR

Each corpus is a git repository, and is indexed in a temporary clone. DIR is the `typescript`
package from npm. A call is a line. One that the oracle cannot resolve is counted apart.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from callers_oracles import Function, Jedi, Place, TypeScript

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.tools.lookup import Refs

Oracle = Jedi | TypeScript
# `+possible` is the recall with the possible calls. `?` marks calls that the oracle cannot judge.
COLUMNS = ("functions", "calls", "precision", "recall", "+possible", "resolved?", "possible?")
COLUMNS += ("tokens", "git grep")
SETTINGS = 'vectors = false\nallow = ["vendor/"]\n'  # the oracles read vendored code too


def ask(scrooge: Scrooge, function: Function) -> tuple[dict[Place, str], int]:
    """The certainty of each call that Scrooge lists, and the tokens of all its pages."""
    calls: dict[Place, str] = {}
    tokens, offset = 0, 0
    while offset is not None:
        symbol = f"{function.path}:{function.line}"
        try:
            answer = scrooge.ask(Refs(symbol=symbol, role="call", offset=offset))
        except ScroogeError as error:  # the function is not indexed, so its calls are missed
            return {}, count_tokens(str(error))
        tokens += count_tokens(answer.content)
        if not any(each["symbol"].endswith(function.name) for each in answer.data["definitions"]):
            break  # nor is it here: the line gave the definition around it
        calls |= {(each["path"], each["line"]): each["certainty"] for each in answer.data["usages"]}
        offset = answer.data["nextOffset"]
    return calls, tokens


def score(root: Path, oracle: Oracle, size: int, seed: int, explain: bool) -> Counter[str]:
    scrooge = Scrooge(root)
    # The language calls Python's special methods, under names that are not theirs.
    functions = {each.places: each for each in oracle.functions if not each.name.startswith("__")}
    sample = random.Random(seed).sample(list(functions.values()), min(size, len(functions)))
    counts = Counter(functions=len(sample))
    for function in sample:
        sites = oracle.sites(function)
        true = {site.place for site in sites if site.meanings & function.places}
        false = {site.place for site in sites} - {site.place for site in sites if not site.meanings}
        calls, tokens = ask(scrooge, function)
        grep = subprocess.run(
            ["git", "grep", "-nwFI", "-e", function.name], cwd=root, capture_output=True
        )
        counts["tokens"] += tokens
        counts["grep"] += count_tokens(grep.stdout.decode(errors="replace"))
        for place in sorted(true | set(calls)):
            verdict = "true" if place in true else "false" if place in false else "unjudged"
            outcome = f"{calls.get(place, 'missed')} {verdict}"
            counts[outcome] += 1
            if explain and outcome in ("resolved false", "possible true", "missed true"):
                print(f"{outcome}: {function.name} {function.path}:{function.line} at", *place)
    return counts


def report(label: str, counts: Counter[str]) -> None:
    right = counts["resolved true"]
    listed = right + counts["possible true"]
    true = max(1, listed + counts["missed true"])
    precision = right / max(1, right + counts["resolved false"])
    print(
        f"{label:12} {counts['functions']:10} {true:10}",
        *(f"{share:10.3f}" for share in (precision, right / true, listed / true)),
        *(
            f"{counts[key]:10}"
            for key in ("resolved unjudged", "possible unjudged", "tokens", "grep")
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", nargs="*", type=Path, default=[], metavar="CORPUS")
    parser.add_argument("--typescript", nargs="*", type=Path, default=[], metavar="CORPUS")
    parser.add_argument("--compiler", type=Path, help="the folder of the typescript package")
    parser.add_argument("--sample", type=int, default=200, help="functions from each corpus")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--explain", action="store_true", help="print each disagreement")
    options = parser.parse_args()
    if options.typescript and not options.compiler:
        parser.error("--typescript needs --compiler")
    oracles: dict[str, Callable[[Path], Oracle]] = {
        "python": Jedi,
        "typescript": lambda root: TypeScript(root, options.compiler),
    }
    print(f"{'':12}", *(f"{column:>10}" for column in COLUMNS))
    for language, make_oracle in oracles.items():
        total: Counter[str] = Counter()
        for corpus in getattr(options, language):
            with tempfile.TemporaryDirectory() as scratch:
                home, root = Path(scratch, "home"), Path(scratch, "corpus", corpus.resolve().name)
                home.mkdir()
                (home / "config.toml").write_text(SETTINGS)
                os.environ["SCROOGE_HOME"] = str(home)
                subprocess.run(["git", "clone", "-q", corpus, root], check=True)
                oracle = make_oracle(root.resolve())
                counts = score(root, oracle, options.sample, options.seed, options.explain)
            report(corpus.name, counts)
            total += counts
        if total:
            report(language, total)


if __name__ == "__main__":
    main()
