"""Questions with checkable answers, derived from any repository's index.

The index proposes each task. Wherever plain text can settle the answer, git does so over all
tracked files, so that a gap in the index counts against Scrooge rather than for it.
"""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from scrooge.indexer.extract.model import DEFINITION
from scrooge.indexer.git.command import git
from scrooge.query.index.snapshot import File, Snapshot, Symbol

MOST_FILES = 6  # in one answer
LEAST_NAME = 6  # characters; shorter names are often plain words
_OUTLINED = ("class", "dataclass", "interface", "struct", "trait", "enum", "object", "function")
_PHRASE = re.compile(r"""(?<!\w)["']([A-Za-z][a-z]*(?: [a-z]+){3,7})""")


class Task(NamedTuple):
    kind: str
    question: str
    expected: list[str]
    also_means: Mapping[str, str] = {}  # other spellings of an item; "" for a harmless extra

    def is_correct(self, reply: str) -> bool:
        """Whether the last `<answer>` lists the expected items, and no others."""
        lines = "".join(re.findall(r"<answer>(.*?)</answer>", reply, re.DOTALL)[-1:]).splitlines()
        items = (line.strip().removeprefix("- ").strip("`").removeprefix("./") for line in lines)
        return {self.also_means.get(item, item) for item in items} - {""} == set(self.expected)


def derive_tasks(snapshot: Snapshot, count: int, seed: int) -> list[Task]:
    """The kinds take turns, and each asks about a file at most once."""
    files = [
        file
        for file in snapshot.files
        if file.language not in ("other", "markdown", "xml")
        and not (file.skipped or file.is_test_or_generated)
    ]

    def of_kind(make: Callable[[Snapshot, File], Iterator[Task]]) -> Iterator[Task]:
        order = random.Random(f"{seed} {make.__name__}").sample(files, len(files))
        asked = set()
        for file in order:
            for task in islice((t for t in make(snapshot, file) if t.question not in asked), 1):
                asked.add(task.question)
                yield task

    kinds = symbol_lookup, caller_trace, file_understanding, text_search, file_discovery
    turns = chain.from_iterable(zip_longest(*map(of_kind, kinds)))
    return list(islice(filter(None, turns), count))


def symbol_lookup(snapshot: Snapshot, file: File) -> Iterator[Task]:
    for symbol in _unique_symbols(snapshot, file):
        chunk = symbol.chunk
        place = f"{file.path}:{chunk.line}"
        question = f"Where is the {chunk.kind} `{chunk.name}` defined? Answer as path:line."
        lines = {f"{file.path}:{line}": place for line in range(chunk.first, chunk.line)}
        yield Task("symbol lookup", question, [place], lines)


def caller_trace(snapshot: Snapshot, file: File) -> Iterator[Task]:
    for symbol in _unique_symbols(snapshot, file):
        name = symbol.chunk.name
        users = [user for user in snapshot.users(name) if user is not file]
        if symbol.chunk.kind not in ("function", "method") or not 0 < len(users) <= MOST_FILES:
            continue
        callers = {
            user.path
            for user in users
            if any(ref.name == name and ref.role == "call" for ref in user.refs)
        }
        # Only where the index and the text agree is the answer beyond dispute.
        if callers and callers == {*_files_with(snapshot, f"{name}(")} - {file.path}:
            question = f"Which files call `{name}`, apart from the one that defines it? List paths."
            yield Task("caller trace", question, sorted(callers), {file.path: ""})


def file_understanding(snapshot: Snapshot, file: File) -> Iterator[Task]:
    top = [chunk for chunk in file.chunks if chunk.role == DEFINITION and chunk.parent < 0]
    names = sorted({chunk.name for chunk in top if chunk.kind in _OUTLINED})
    if 3 <= len(names) <= 15 and all(name.isidentifier() for name in names):
        question = f"Which types and functions does {file.path} define at top level? List names."
        extras = {chunk.name: "" for chunk in top if chunk.name not in names}
        yield Task("file understanding", question, names, extras)


def text_search(snapshot: Snapshot, file: File) -> Iterator[Task]:
    for phrase in _PHRASE.findall(file.text):
        if 0 < len(paths := _files_with(snapshot, phrase)) <= MOST_FILES:
            question = f'Which files contain the exact text "{phrase}"? List paths.'
            yield Task("text search", question, paths)


def file_discovery(snapshot: Snapshot, file: File) -> Iterator[Task]:
    tracked = snapshot.memo("tracked", lambda: _git_paths(snapshot, "ls-files", "-z"))
    for word in re.findall("[a-z]{4,}", file.path.rpartition("/")[2].partition(".")[0]):
        paths = [path for path in tracked if word in path.rpartition("/")[2].lower()]
        if 2 <= len(paths) <= MOST_FILES:
            question = f'Which files have "{word}" in their own name, in any case? List paths.'
            yield Task("file discovery", question, paths)


def _unique_symbols(snapshot: Snapshot, file: File) -> Iterator[Symbol]:
    for chunk in file.chunks:
        is_plain = chunk.name.isidentifier() and len(chunk.name) >= LEAST_NAME
        if is_plain and chunk.role == DEFINITION and chunk.kind in (*_OUTLINED, "method"):
            found = snapshot.definitions(chunk.name)
            yield from found if len(found) == 1 else ()


def _files_with(snapshot: Snapshot, text: str) -> list[str]:
    return _git_paths(snapshot, "grep", "-lzF", "-e", text)


def _git_paths(snapshot: Snapshot, *arguments: str) -> list[str]:
    listed = git(snapshot.repo, *arguments, accept=(0, 1))
    return sorted(listed.decode(errors="replace").split("\0")[:-1])
