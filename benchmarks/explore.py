"""Times `explore` and `deps --to` on a repository's own definitions, and sizes their answers.

    python benchmarks/explore.py REPOSITORY... [--samples 30]

The queries are doc comments, and pairs of functions: a random one, and one that it reaches in a
few traced calls or not at all. `found` is how often the documented function's source is shown, or
a path is given. It must be 100 for reachable pairs.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

from scrooge.indexer.base.tokens import count_tokens
from scrooge.query.api import Deps, Explore, Request, Scrooge, load_settings
from scrooge.query.index.snapshot import Symbol
from scrooge.query.resolver.graph import dependencies
from scrooge.query.resolver.resolver import Resolver

MOST_CALLS = 4


def is_function(symbol: Symbol) -> bool:
    is_body = symbol.chunk.kind in ("function", "method", "composable")
    return is_body and "test" not in (*symbol.file.tags, *symbol.chunk.tags)


def reached(resolver: Resolver, start: Symbol, rng: random.Random) -> Symbol:
    """The end of a random walk along traced calls."""
    end = start
    for _ in range(MOST_CALLS):
        edges = dependencies(resolver, [end])
        calls = [e.symbol for e in edges if (e.relation, e.certainty) == ("call", "resolved")]
        end = rng.choice([each for each in calls if each and is_function(each)] or [end])
    return end


def trials(index: Scrooge, samples: int) -> Iterator[tuple[str, Sequence[Request[Any]], list[str]]]:
    """A label, requests, and for each the text that a good answer holds."""
    snapshot = index.session.snapshot(load_settings(index.session.repo), None, [])
    resolver, rng = Resolver(snapshot), random.Random(0)
    symbols = (each for file in snapshot.files for each in resolver.outline(file).definitions)
    functions = list(filter(is_function, symbols))
    rng.shuffle(functions)
    documented = [each for each in functions if len(each.chunk.doc.split()) > 4][:samples]
    lines = [
        f"\n{each.chunk.line} {each.file.lines[each.chunk.line - 1][:40]}" for each in documented
    ]
    yield "explore", [Explore(query=each.chunk.doc) for each in documented], lines
    walks = ((each, reached(resolver, each, rng)) for each in functions[: 4 * samples])
    for label, pairs in (
        ("--to, reachable", [pair for pair in walks if pair[0] != pair[1]][:samples]),
        ("--to, any", list(zip(functions[:samples], reversed(functions), strict=False))),
    ):
        yield label, [Deps(symbol=a.id, to=b.id) for a, b in pairs], ["path of"] * len(pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time explore and deps --to.")
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--samples", type=int, default=30)
    args = parser.parse_args()
    print(f"{'':40} {'asked':>5} {'found':>6} {'tokens':>6} {'median ms':>9} {'most ms':>8}")
    for repository in args.repositories:
        with Scrooge(repository) as index:
            for label, requests, wanted in trials(index, args.samples):
                rows = []
                for request, text in zip(requests, wanted, strict=True):
                    started = time.process_time()
                    content = index.ask(request).content
                    milliseconds = 1000 * (time.process_time() - started)
                    rows.append((text.rstrip() in content, count_tokens(content), milliseconds))
                if rows:
                    found, tokens, times = zip(*rows, strict=True)
                    print(
                        f"{f'{repository.name} {label}':40} {len(rows):5} {100 * mean(found):6.0f} "
                        f"{median(tokens):6.0f} {median(times):9.0f} {max(times):8.0f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
