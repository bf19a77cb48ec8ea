"""Whatever led to a HEAD and a work tree, the answers are those of a fresh build."""

import random

import pytest
from index_support import FILES, answers, fresh_answers, indexed, on_disk, set_personal

from scrooge.indexer.artifacts import collect
from scrooge.indexer.build import derivation as layers
from scrooge.indexer.embedding.model import fetch_model
from scrooge.query.api import Scrooge
from scrooge.query.index import upkeep

NAMES = ("levy", "total", "main", "price_with_tax")
PATHS = (*FILES, "shop/sale.py", "shop/old/tax.py", "tests/test_tax.py", "a.py")
BRANCHES = ("main", "left", "right")
# A history is these in a random order. A few examples from Hypothesis would each repeat one step.
FILE_STEPS = ("edit", "add", "delete", "rename")
STEPS = 2 * (*FILE_STEPS, "commit", "branch", "merge", "reset", "stash", "compact", "collect")


class History:
    """Git may refuse a step, or stop in a conflict. Either leaves a state worth checking."""

    def __init__(self, repo, seed, patch):
        self.repo, self.random, self.patch = repo, random.Random(seed), patch
        self.pick = self.random.choice
        repo.commit(FILES)
        for branch in BRANCHES[1:]:
            repo.git("switch", "-qc", branch, "main")
            repo.commit({self.pick(PATHS): self.source(), f"{branch}.py": self.source()})
        self.scrooge = Scrooge(repo.root)

    def source(self):
        """Few names, so that files depend on each other, repeat each other, and tie in rank."""
        module, callee = self.pick([("shop.tax", "levy"), ("shop.cart", "total")])
        names = self.random.sample(NAMES, self.random.randrange(4))
        functions = (f"\n\ndef {name}(price):\n    return {callee}(price)\n" for name in names)
        return f"from {module} import {callee}\n" + "".join(functions)

    def some_file(self):
        return self.pick(sorted(on_disk(self.repo)))

    def git(self, *arguments):
        self.repo.git(*arguments, check=False)

    def edit(self):
        self.repo.write({self.some_file(): self.source()})

    def add(self):
        self.repo.write({(path := self.pick(PATHS)): self.source()})
        self.git("add", self.pick(["--dry-run", "--intent-to-add", "--"]), path)

    def delete(self):
        (self.repo.root / self.some_file()).unlink()

    def rename(self):
        target = self.repo.root / self.pick(PATHS)
        target.parent.mkdir(parents=True, exist_ok=True)
        (self.repo.root / self.some_file()).replace(target)

    def commit(self):
        self.repo.commit({self.pick(PATHS): self.source()})

    def branch(self):
        self.git("checkout", self.pick(["--merge", "--force", "-B"]), self.pick(BRANCHES))

    def merge(self):
        self.git("merge", "--no-edit", "--autostash", self.pick(BRANCHES))

    def reset(self):
        self.git("reset", self.pick(["--soft", "--mixed", "--hard"]), self.pick(["@", "@~"]))

    def stash(self):
        self.git("stash", "pop" if self.repo.git("stash", "list") else "--include-untracked")

    def compact(self):
        self.edit()
        self.repo.commit()
        with self.patch.context() as patch:
            patch.setattr(layers, *self.pick([("MOST_SMALL_SEGMENTS", 1), ("MOST_DEAD_SHARE", 0)]))
            upkeep.build(self.scrooge.session)

    def collect(self):
        upkeep.collect_garbage(self.scrooge.session)


@pytest.mark.parametrize("seed, vectors", [(1, False), (2, False), (3, True)])
def test_any_history(seed, vectors, repo, home, monkeypatch, inline_builder):
    if vectors:
        fetch_model()
    set_personal(home, vectors=vectors, keep_commits=2)
    monkeypatch.setattr(collect, "GRACE_SECONDS", 0)
    # Files this few would be compacted at every step, and no segment would hold a dead one.
    monkeypatch.setattr(layers, "MOST_DEAD_SHARE", 0.9)
    history = History(repo, seed, monkeypatch)
    steps = history.random.sample(STEPS, len(STEPS))
    for done, step in enumerate(steps, 1):
        getattr(history, step)()
        assert indexed(history.scrooge) == on_disk(repo), steps[:done]
        assert answers(history.scrooge) == fresh_answers(repo), steps[:done]
