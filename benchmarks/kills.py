"""Kill Scrooge at random moments, and check the next answers against a fresh build's.

    python benchmarks/kills.py CORPUS [--kills 1000]

Each round moves to another commit with uncommitted work, starts a command, and sends SIGKILL to
the resident process, the builder, the command, or all of them with their children. A round counts
only if the signal found a live process. A command that survives must give the right answer itself.
Nothing is repaired by hand. A small corpus gives the most kills a minute.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from harness import SCROOGE, add_comment, builders, clone, residents, run, scratch

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.index import upkeep
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.map import Map
from scrooge.query.tools.search import Search
from scrooge.query.tools.skeleton import Skeleton

COMMITS = 5  # the store is deleted after each pass through them, so first builds are hit too
MOST_WRITES = 9
GREP = "grep", r"edit \d+", "--tokens", "50000", "--json"  # the same as EDITS
COMMANDS = (GREP, GREP, GREP, ("query", "edit"), ("build", "--full"))
WEIGHTS = {"resident": 4, "builder": 4, "command": 1, "everything": 1}
QUESTION = "handle the error of an edit"
EDITS = Grep(pattern=r"edit \d+", token_budget=50_000)
# The map waits for references, so the others have their final order.
REQUESTS = Map(), EDITS, Search(query=QUESTION, mode="lexical"), Skeleton(token_budget=50_000)


def names_in(store: Path) -> set[str]:
    return {os.path.join(folder, name) for folder, _, names in os.walk(store) for name in names}


def temporaries(repo: Path) -> set[str]:
    return {name for name in names_in(repo / ".scrooge") if ".tmp" in name}


def wait_for_a_moment(store: Path, command: psutil.Process, chooser: random.Random) -> None:
    """Writing is a small part of a command's time, so this clock counts writes."""
    seen, left = names_in(store), chooser.randint(1, MOST_WRITES)
    while left and command.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.002)
        if (now := names_in(store)) != seen:
            seen, left = now, left - 1
    time.sleep(chooser.choice([0, 0, chooser.uniform(0, 0.3)]))


def kill_some(repo: Path, chooser: random.Random) -> tuple[str | None, list[Any] | None]:
    """Whom the signal reached, if anyone, and the matches of a grep that survived."""
    arguments = chooser.choice(COMMANDS)
    process = subprocess.Popen(
        [SCROOGE, *arguments], cwd=repo, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    command = psutil.Process(process.pid)
    wait_for_a_moment(repo / ".scrooge", command, chooser)
    choices = {"resident": residents(), "builder": builders(), "command": [command]}
    everyone = [each for group in choices.values() for each in group]
    with suppress(psutil.NoSuchProcess):
        choices["everything"] = everyone + [c for each in everyone for c in each.children()]
    names = [name for name in choices if choices[name]]
    name, reached = chooser.choices(names, [WEIGHTS[name] for name in names])[0], None
    for victim in choices[name]:
        with suppress(psutil.NoSuchProcess):
            if victim.status() != psutil.STATUS_ZOMBIE:
                victim.kill()
                reached = name
    output, errors = process.communicate()
    if process.returncode > 1:
        raise ScroogeError(f"the command that survived failed: {errors.decode()}")
    has_answered = arguments == GREP and process.returncode >= 0
    return reached, json.loads(output)["files"] if has_answered else None


def answers(scrooge: Scrooge) -> list[Any]:
    found: list[Any] = [lines_of(scrooge.ask(EDITS).data["files"])]
    found += [scrooge.ask(request).data for request in REQUESTS]
    upkeep.build(scrooge.session)  # hybrid search is comparable once vectors are complete
    return [*found, scrooge.ask(Search(query=QUESTION)).data]


def lines_of(files: list[Any]) -> dict[str, Any]:
    """Without their order, which an answer ahead of file rank may not have."""
    return {file["path"]: file["matches"] for file in files}


def move_to(repo: Path, commit: str) -> None:
    run(repo, "git", "checkout", "-qf", commit)
    add_comment(repo, "edit 0, uncommitted", random.Random(commit))


def delete_store(repo: Path) -> None:
    psutil.wait_procs(builders())
    run(repo, "git", "clean", "-qfdx")


def count_leftovers(scrooge: Scrooge) -> int:
    """What a build does not clear, once it is too old to be taken for work under way."""
    store = scrooge.session.store.path
    psutil.wait_procs(builders())

    def find() -> list[Path]:
        return [*store.rglob("*.tmp"), *store.glob("queue/*")]

    for path in find():
        os.utime(path, (0, 0))
    upkeep.build(scrooge.session)
    psutil.wait_procs(builders())
    for path in find():
        print(f"left over: {path.relative_to(store)}", file=sys.stderr)
    return len(find())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chooser = random.Random(options.seed)
    kills: Counter[str] = Counter()
    torn = wrong = errors = leftovers = 0
    with scratch() as folder, Scrooge(repo := clone(options.corpus, folder / "repo")) as scrooge:
        expected = {}
        for number in range(1, COMMITS + 1):
            add_comment(repo, f"edit {number}", chooser)
            run(repo, "git", "commit", "-qam", f"Edit {number}")
            move_to(repo, commit := run(repo, "git", "rev-parse", "HEAD").strip())
            upkeep.build(scrooge.session)
            expected[commit] = answers(scrooge)
            delete_store(repo)
        while kills.total() < options.kills:
            for commit in chooser.sample(
                list(expected), min(COMMITS, options.kills - kills.total())
            ):
                move_to(repo, commit)
                before = temporaries(repo)
                try:
                    reached, matches = kill_some(repo, chooser)
                    wrong += matches is not None and lines_of(matches) != expected[commit][0]
                    if reached:
                        kills[reached] += 1
                        torn += bool(temporaries(repo) - before)
                    wrong += answers(scrooge) != expected[commit]
                except ScroogeError as error:
                    errors += 1
                    print(error, file=sys.stderr)
            leftovers += count_leftovers(scrooge)
            delete_store(repo)
            print(f"{kills.total()} kills, {wrong} wrong", file=sys.stderr)
    print(f"{kills.total()} kills: {dict(kills)}; {torn} left a temporary file")
    print(f"wrong answers: {wrong}, errors: {errors}, leftovers after a build: {leftovers}")
    return bool(wrong or errors or leftovers)


if __name__ == "__main__":
    sys.exit(main())
