"""How often a preview answers a first search, and how its answers differ from the next stage's.

    python benchmarks/preview.py CORPUS [--questions 200]

The questions are those of `speed.py`. CORPUS must have enough tests for a preview to be made.
"""

import argparse
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import harness
from questions import questions_in

from scrooge.githooks.builder import client
from scrooge.indexer.base.progress import no_progress
from scrooge.indexer.build.commit import index_commit
from scrooge.indexer.build.derivation import BuildContext
from scrooge.indexer.git.revisions import resolve_commit
from scrooge.query.api import Scrooge, Search, Settings


class WouldWaitError(Exception):
    pass


def places(scrooge: Scrooge, question: str) -> list[tuple[str, str]]:
    """Empty if the search would have to wait for the builder."""
    try:
        results = scrooge.ask(Search(query=question, mode="lexical")).data["results"]
    except WouldWaitError:
        return []
    return [(each["path"], each["lines"]) for each in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--questions", type=int, default=200)
    options = parser.parse_args()
    with (
        harness.scratch() as folder,
        patch.object(client, "request_index", side_effect=WouldWaitError),
        patch.object(client, "request_later"),
        Scrooge(harness.clone(options.corpus, folder / "repo")) as scrooge,
    ):
        session, answered = scrooge.session, {}
        questions = questions_in(session.repo.root)[: options.questions]

        def ask_all(_: object) -> None:
            answered.update((q, found) for q in questions if (found := places(scrooge, q)))

        session.store.prepare()
        context = BuildContext(session.store, Settings(), session.executor, no_progress)
        index_commit(context, resolve_commit(session.repo, "HEAD"), early=True, on_preview=ask_all)
        pairs = [(found, places(scrooge, question)) for question, found in answered.items()]
    print(f"answered by the preview: {len(pairs)} of {len(questions)}")
    print(f"with the same first result: {mean(a[0] == b[0] for a, b in pairs):.0%}")
    print(f"listing the later first result: {mean(b[0] in a for a, b in pairs):.0%}")


if __name__ == "__main__":
    main()
