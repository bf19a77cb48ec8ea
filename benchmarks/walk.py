"""A random walk through git and the file system, with a request straight after every step.

    python benchmarks/walk.py [--steps 10000] [--seed 1]

Requests go over the resident process's socket from this process, so not even the start of a
command lies between a step and its request. Every answer is compared with the files on disk, and
now and then several tools' answers with those of a fresh build.
"""

import argparse
import contextlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import psutil
from harness import run, scratch

from scrooge.query.api import Map, Scrooge, Search
from scrooge.query.resident import client, control
from scrooge.query.tools.lookup import Refs

FOLDERS = ("", "shop/", "shop/old/", "lib/", "lib/deep/er/", "scratch/")
NAMES = ("cart.py", "tax.py", "sale.py", "note.py")
PATTERNS = ("scratch/", "note.py", "/lib/deep", "!shop/note.py", "old/")
BRANCHES = ("main", "left", "right")
FILE_STEPS = ("edit", "edit_unseen", "save_by_rename", "write_by_link", "add", "delete", "rename")
OTHER_STEPS = ("move_folder", "delete_folder", "ignore", "stage", "flag", "clean", "rest")
GIT_STEPS = ("commit", "switch", "merge", "reset", "stash")
STEPS = (*FILE_STEPS * 3, *OTHER_STEPS, *GIT_STEPS)
COMPARED_EVERY = 100  # steps
COMPARED = {
    ("refs", "levy"): Refs(symbol="levy"),
    ("query", "levy a price"): Search(query="levy a price"),
    ("map",): Map(),
}


class Walk:
    """A step may be refused, or stop in a conflict. Either leaves a state worth checking."""

    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.random = root, random.Random(seed)
        self.pick = self.random.choice
        root.mkdir()
        run(root, "git", "init", "-qb", "main")
        for branch in BRANCHES:
            self.git("switch", "-c", branch)
            for step in (self.add, self.add, self.add, self.commit):
                step()

    def git(self, *arguments: str) -> str:
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        return done.stdout

    def source(self) -> str:
        """Always of one size, so that the size never gives an edit away."""
        name, mark = self.pick(("levy", "owed")), self.random.randrange(10**8, 10**9)
        return f"def {name}(price):\n    return levy(price)  # mark {mark}\n"

    def new_path(self) -> Path:
        path = self.root / self.pick(FOLDERS) / self.pick(NAMES)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def some_file(self) -> Path:
        return self.pick(sorted(self.root.rglob("*.py")) or [self.new_path()])

    def edit(self) -> None:
        self.some_file().write_text(self.source())

    def edit_unseen(self) -> None:
        before = (path := self.some_file()).stat()
        path.write_text(self.source())
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def save_by_rename(self) -> None:
        (temporary := self.root.with_suffix(".saving")).write_text(self.source())
        temporary.replace(self.some_file())

    def write_by_link(self) -> None:
        (link := self.root.with_suffix(".link")).unlink(missing_ok=True)
        link.hardlink_to(self.some_file())
        link.write_text(self.source())

    def add(self) -> None:
        self.new_path().write_text(self.source())

    def delete(self) -> None:
        self.some_file().unlink()

    def rename(self) -> None:
        self.some_file().replace(self.new_path())

    def move_folder(self) -> None:
        old, new = self.random.sample(FOLDERS[1:], 2)
        (self.root / old).rename(self.root / new)

    def delete_folder(self) -> None:
        shutil.rmtree(self.root / self.pick(FOLDERS[1:]))

    def ignore(self) -> None:
        path = self.root / self.pick((".gitignore", "shop/.gitignore", ".git/info/exclude"))
        path.write_text("\n".join(self.random.sample(PATTERNS, self.random.randrange(3))))

    def stage(self) -> None:
        action = self.pick((("add", "-f"), ("add", "-N"), ("rm", "--cached"), ("restore",)))
        self.git(*action, str(self.some_file()))

    def flag(self) -> None:
        flag = self.pick(("--assume-unchanged", "--no-assume-unchanged"))
        self.git("update-index", flag, str(self.some_file()))

    def clean(self) -> None:
        self.git("clean", self.pick(("-fd", "-fdx")))

    def rest(self) -> None:
        """So that the next step meets a watcher that has nothing left to do."""

    def commit(self) -> None:
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Change")

    def switch(self) -> None:
        self.git("checkout", self.pick(("--merge", "--force", "-B")), self.pick(BRANCHES))

    def merge(self) -> None:
        self.git("merge", "--no-edit", "--autostash", self.pick(BRANCHES))

    def reset(self) -> None:
        self.git("reset", self.pick(("--soft", "--mixed", "--hard")), self.pick(("@", "@~")))

    def stash(self) -> None:
        self.git("stash", "pop" if self.git("stash", "list") else "--include-untracked")

    def ask(self, *arguments: str) -> Any:
        reply = client.ask(["-C", str(self.root), *arguments, "--json"])
        if reply is None or reply[0] > 1:
            raise RuntimeError(f"the resident process did not answer {arguments}: {reply}")
        return {key: value for key, value in json.loads(reply[1]).items() if key != "_note"}

    def answered(self) -> set[tuple[str, str]]:
        files = self.ask("grep", r"mark \d+", "--tokens", "50000")["files"]
        return {(file["path"], line["text"][-9:]) for file in files for line in file["matches"]}

    def on_disk(self) -> set[tuple[str, str]]:
        paths = self.git("ls-files", "--cached", "--others", "--exclude-standard").splitlines()
        texts = {each: path.read_text() for each in paths if (path := self.root / each).is_file()}
        return {(path, mark) for path in texts for mark in re.findall(r"mark (\d+)", texts[path])}

    def equals_a_fresh_build(self) -> bool:
        copy = self.root.parent / "copy" / self.root.name
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.root, copy, ignore=shutil.ignore_patterns(".scrooge"))
        with Scrooge(copy) as fresh:
            return all(self.ask(*line) == fresh.ask(each).data for line, each in COMPARED.items())


def walk(root: Path, steps: int, seed: int) -> Counter[str]:
    """Counts the steps and what went wrong, and names each fault on standard error."""
    state, counts = Walk(root, seed), Counter[str]()
    for number in range(1, steps + 1):
        step = state.pick(STEPS)
        with contextlib.suppress(OSError):
            getattr(state, step)()
        faults = ["stale"] if state.answered() != state.on_disk() else []
        if number % COMPARED_EVERY == 0 or number == steps:
            faults += [] if state.equals_a_fresh_build() else ["unlike a fresh build"]
        counts.update(["steps", *faults])
        if faults or number % 500 == 0:
            print(f"step {number}, {step}: {faults or dict(counts)}", file=sys.stderr)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    client.BUSY_SECONDS = client.SILENT_SECONDS  # this waits where a command would not
    with scratch() as folder:
        (folder / "home/.scrooge").mkdir()
        (folder / "home/.scrooge/config.toml").write_text("vectors = false\n")
        counts = walk(folder / "repo", options.steps, options.seed)
        resident = control.describe()
        assert resident and not any(resident.faults.values()), resident
        files = psutil.Process(resident.pid).num_fds()
    print(f"{dict(counts)}; at the end {resident.memory / 1e6:.0f} MB and {files} open files")
    return len(counts) > 1


if __name__ == "__main__":
    sys.exit(main())
