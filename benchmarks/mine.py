"""Labelled queries from a repository's history: a commit's message, and the functions it changed.

    python benchmarks/mine.py CORPORA QUERIES CLONE...

Each clone is checked out in CORPORA as it was some way back, and the commits that followed are the
queries, so the code does not yet hold their words. QUERIES/subjects gets their first lines, and
QUERIES/messages gets whole messages that are as long as an issue.
"""

import argparse
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pygit2
from harness import run

from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.model import DEFINITION, Chunk
from scrooge.indexer.languages import CALLABLE_KINDS, SPECS, dialect_for
from scrooge.indexer.source.path_tags import path_tags
from scrooge.indexer.source.roles import is_auxiliary

SHARE_BACK = 0.3  # of the main line of history
MOST_QUERIES = 60  # of each sort, from one repository
MOST_FUNCTIONS = 3
LEAST_SUBJECT_WORDS, LEAST_MESSAGE_WORDS = 4, 40

# Such subjects do not say what the code is about.
_CHORE = re.compile(
    r"\b(?:typos?|lint\w*|clippy|rustfmt|spotless|reformat\w*|formatting|cleanup|bump|revert|release"
    r"|warnings?|javadocs?|docs?|comments?|review|chore|style|upgrade|update dependency)\b",
    re.IGNORECASE,
)
_TRAILER = re.compile(r"^[\w-]+-by:.*$", re.IGNORECASE | re.MULTILINE)


class Function(NamedTuple):
    path: str
    qualified: str
    signature: str


class History:
    def __init__(self, clone: Path) -> None:
        self._clone, self._repo = clone, pygit2.Repository(str(clone))
        line = run(clone, "git", "rev-list", "--first-parent", "HEAD").split()
        self.base = line[int(SHARE_BACK * len(line))]

    def cases(self) -> Iterator[tuple[str, list[dict[str, Any]]]]:
        """Messages and their targets, oldest first."""
        later = run(self._clone, "git", "rev-list", "--reverse", "--no-merges", f"{self.base}..")
        for name in later.split():
            commit = self._repo[name].peel(pygit2.Commit)
            message = _TRAILER.sub("", commit.message).strip()
            subject = message.partition("\n")[0]
            if len(subject.split()) < LEAST_SUBJECT_WORDS or _CHORE.search(subject):
                continue
            changed = self._changed(commit) if commit.parents else []
            targets = [target for each in changed if (target := self._in_base(each))]
            if targets and len(targets) == len(changed) <= MOST_FUNCTIONS:
                yield message, targets

    def _changed(self, commit: pygit2.Commit) -> list[Function]:
        """The functions whose bodies it edits, or none if it edits too many files."""
        diff = commit.parents[0].tree.diff_to_tree(commit.tree, context_lines=0)
        places = [at for at, delta in enumerate(diff.deltas) if _is_source(delta.old_file.path)]
        found = []
        for patch in (diff[at] for at in places if len(places) <= MOST_FUNCTIONS):
            if not patch or patch.delta.status_char() != "M":
                continue
            path = patch.delta.old_file.path
            for chunk in _functions(self._repo[patch.delta.old_file.id].read_raw(), path):
                if any(_touches(hunk, chunk) for hunk in patch.hunks):
                    found.append(Function(path, chunk.qualified, chunk.signature))
        return found

    def _in_base(self, wanted: Function) -> dict[str, Any] | None:
        tree = self._repo[self.base].peel(pygit2.Tree)
        if wanted.path not in tree:
            return None
        chunks = _functions(tree[wanted.path].read_raw(), wanted.path)
        named = [each for each in chunks if each.qualified == wanted.qualified]
        if len(named) > 1:
            named = [each for each in named if each.signature == wanted.signature]
        if len(named) != 1:
            return None
        return {"path": wanted.path, "start_line": named[0].first, "end_line": named[0].last}


def _is_source(path: str) -> bool:
    spec = SPECS.get(dialect_for(path))
    return bool(spec and spec.is_code) and not is_auxiliary(path, path_tags(path))


def _touches(hunk: pygit2.DiffHunk, chunk: Chunk) -> bool:
    if not hunk.old_lines:  # lines were added after `old_start`
        return chunk.line <= hunk.old_start < chunk.last
    return hunk.old_start <= chunk.last and chunk.line < hunk.old_start + hunk.old_lines


@lru_cache(200)
def _functions(content: bytes, path: str) -> list[Chunk]:
    chunks = extract(content.decode(errors="replace"), dialect_for(path)).chunks
    return [
        each
        for each in chunks
        if each.role == DEFINITION and each.kind in CALLABLE_KINDS and "test" not in each.tags
    ]


def mine(clone: Path, corpora: Path, queries: Path) -> None:
    history, corpus = History(clone), corpora / clone.name
    if not corpus.is_dir():
        run(corpora, "git", "clone", "-q", "--no-checkout", clone, corpus)
    run(corpus, "git", "checkout", "-q", "--detach", history.base)
    subjects, messages = {}, {}
    for message, targets in history.cases():
        subjects.setdefault(message.partition("\n")[0], targets)
        if len(message.split()) >= LEAST_MESSAGE_WORDS:
            messages.setdefault(message, targets)
    for sort, found in (("subjects", subjects), ("messages", messages)):
        kept = list(found.items())[:MOST_QUERIES]
        print(f"{clone.name} at {history.base[:8]}: {len(kept)} {sort}", flush=True)
        if kept:
            (queries / sort).mkdir(parents=True, exist_ok=True)
            lines = (json.dumps({"query": text, "targets": each}) + "\n" for text, each in kept)
            (queries / sort / f"{clone.name}.jsonl").write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="gets one checkout for each clone")
    parser.add_argument("queries", type=Path)
    parser.add_argument("clones", type=Path, nargs="+", help="git repositories, with history")
    arguments = parser.parse_args()
    arguments.corpora.mkdir(parents=True, exist_ok=True)
    for clone in arguments.clones:
        mine(clone.resolve(), arguments.corpora.resolve(), arguments.queries)


if __name__ == "__main__":
    main()
