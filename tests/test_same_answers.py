"""Whatever led to a HEAD and a work tree, the answers are those of a fresh build."""

import shutil

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from index_support import FILES, answers, fresh_answers, indexed, on_disk, set_personal
from support import Repo

from scrooge.indexer import layers
from scrooge.indexer.artifacts import collect
from scrooge.indexer.embedding.model import fetch_model
from scrooge.query import upkeep
from scrooge.query.api import Scrooge

NAMES = ("levy", "total", "main", "price_with_tax")
paths = st.sampled_from([*FILES, "shop/sale.py", "shop/old/tax.py", "tests/test_tax.py", "a.py"])
branches = st.sampled_from(["main", "left", "right"])


@st.composite
def sources(draw):
    """Few names, so that files depend on each other, repeat each other, and tie in rank."""
    module, callee = draw(st.sampled_from([("shop.tax", "levy"), ("shop.cart", "total")]))
    names = draw(st.lists(st.sampled_from(NAMES), max_size=3, unique=True))
    functions = (f"\n\ndef {name}(price):\n    return {callee}(price)\n" for name in names)
    return f"from {module} import {callee}\n" + "".join(functions)


class History(RuleBasedStateMachine):
    """Git may refuse a step, or stop in a conflict. Either leaves a state worth checking."""

    def __init__(self, folder, patch):
        super().__init__()
        self.patch = patch
        self.repo = Repo.create(folder / "repo")
        self.repo.commit(FILES)
        for branch in ("left", "right"):
            self.repo.git("switch", "-qc", branch, "main")
            self.repo.commit({"main.py": f"import {branch}\n", f"{branch}.py": FILES["main.py"]})
        self.scrooge = Scrooge(self.repo.root)
        self.checked = None

    def git(self, *arguments):
        self.repo.git(*arguments, check=False)

    @rule(files=st.dictionaries(paths, sources(), min_size=1, max_size=2), stage=st.booleans())
    def edit_or_add(self, files, stage):
        self.repo.write(files)
        if stage:
            self.git("add", *files)

    @rule(path=paths)
    def delete(self, path):
        (self.repo.root / path).unlink(missing_ok=True)

    @rule(old=paths, new=paths)
    def rename(self, old, new):
        if (self.repo.root / old).exists():
            (self.repo.root / new).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.repo.root / old, self.repo.root / new)

    @rule(files=st.dictionaries(paths, sources(), max_size=1))
    def commit(self, files):
        self.repo.commit(files)

    @rule(name=branches, option=st.sampled_from(["--merge", "--force", "-B"]))
    def branch(self, name, option):
        self.git("checkout", option, name)

    @rule(name=branches)
    def merge(self, name):
        self.git("merge", "--no-edit", "--autostash", name)

    @rule(mode=st.sampled_from(["--soft", "--mixed", "--hard"]), to=st.sampled_from(["@", "@~"]))
    def reset(self, mode, to):
        self.git("reset", mode, to)

    @rule(action=st.sampled_from(["--include-untracked", "pop"]))
    def stash(self, action):
        self.git("stash", action)

    @rule(path=paths, source=sources())
    def compact(self, path, source):
        self.repo.commit({path: source})
        with self.patch.context() as patch:
            patch.setattr(layers, "MOST_SMALL_SEGMENTS", 2)
            patch.setattr(layers, "MOST_DEAD_SHARE", 0.3)
            upkeep.build(self.scrooge.session)

    @rule()
    def collect(self):
        upkeep.collect_garbage(self.scrooge.session)

    @invariant()
    def answers_are_those_of_a_fresh_build(self):
        files = on_disk(self.repo)
        assert indexed(self.scrooge) == files
        state = self.repo.git("rev-parse", "HEAD"), files
        if self.checked is None or self.checked[0] != state:
            self.checked = state, fresh_answers(self.repo)
        assert answers(self.scrooge) == self.checked[1]


@pytest.mark.parametrize("vectors, histories", [(False, 3), (True, 2)])
def test_any_history(vectors, histories, home, tmp_path_factory, monkeypatch, inline_builder):
    if vectors:
        fetch_model()
    set_personal(home, vectors=vectors, keep_commits=2)
    monkeypatch.setattr(collect, "GRACE_SECONDS", 0)
    # Files this few would be compacted at every step, and no segment would hold a dead one.
    monkeypatch.setattr(layers, "MOST_DEAD_SHARE", 0.9)
    run_state_machine_as_test(
        lambda: History(tmp_path_factory.mktemp("history"), monkeypatch),
        settings=settings(max_examples=histories, stateful_step_count=25, phases=[Phase.generate]),
    )
