"""A lasting session asks git only when it must, and still sees every change at once."""

import mmap
import os
import shutil
import sys
import time

import pytest
from index_support import set_personal
from support import Repo

from scrooge.indexer.base import events, mounts
from scrooge.indexer.git import command
from scrooge.query.api import Grep, Scrooge, Source
from scrooge.query.index import pool as pools

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is watched")
FILES = {"a.py": "MARK = 1\n", "pkg/deep/b.py": "MARK = 2\n", ".gitignore": "/hidden/\n*.tmp.py\n"}


class Watched:
    def __init__(self, repo, monkeypatch):
        self.repo, self.root, self.runs = repo, repo.root, []
        self.pool = pools.SessionPool(is_lasting=True)
        start = command.start_git

        def spy(repo, *arguments, **options):
            self.runs.append(arguments)
            return start(repo, *arguments, **options)

        monkeypatch.setattr(command, "start_git", spy)

    def ask(self, request):
        return Scrooge(self.root, pool=self.pool).ask(request)

    @property
    def fault(self):
        return self.pool.sessions[0].watcher.fault

    def marks(self):
        """The answer, once it is known to be that of a session which does not watch."""
        self.runs.clear()
        found = self.ask(Grep(pattern="MARK")).data
        self.statuses = [each for each in self.runs if "status" in each]
        assert found == self.repo.ask(Grep(pattern="MARK")).data
        return {each["path"]: each["matches"][0]["text"] for each in found["files"]}

    def settle(self):
        """Ask until git is left alone, so that only an event can reveal the next change."""
        for _ in range(4):
            found = self.marks()
            if not self.statuses:
                return found
        pytest.fail("git status runs for every request")


@pytest.fixture
def watched(repo, home, monkeypatch, inline_builder):
    # Nobody else writes to a test's folder, so its events can be trusted wherever it lies.
    monkeypatch.setattr(mounts, "_LOCAL", {kind for _, kind in mounts.mounts_of(repo.root)})
    set_personal(home, vectors=False)
    repo.commit(FILES)
    repo.write({"hidden/c.py": "MARK = 3\n", "d.tmp.py": "MARK = 4\n"})
    watched = Watched(repo, monkeypatch)
    assert watched.settle() == {"a.py": "MARK = 1", "pkg/deep/b.py": "MARK = 2"}
    yield watched
    watched.pool.close()


def test_a_quiet_tree_starts_no_program(watched):
    watched.repo.write({"a.py": "def edited(): pass\n"})
    watched.settle()
    watched.repo.write({"hidden/c.py": "x = 1\n", "d.tmp.py": "x = 1\n"})
    watched.runs.clear()
    assert watched.ask(Source(symbol="edited")).found
    assert watched.runs == []


def test_git_is_asked_about_the_edited_file_alone(watched):
    watched.repo.write({"pkg/deep/b.py": "MARK = 5\n", "pkg/*[n]ew.py": "MARK = 6\n"})
    assert sorted(watched.marks().values()) == ["MARK = 1", "MARK = 5", "MARK = 6"]
    ((*_, dashes, one, other),) = watched.statuses
    assert {dashes, one, other} == {"--", ":(literal)pkg/deep/b.py", ":(literal)pkg/*[n]ew.py"}
    watched.repo.write({"pkg/deep/b.py": "MARK = 2\n"})
    (watched.root / "a.py").unlink()
    assert sorted(watched.marks().values()) == ["MARK = 2", "MARK = 6"]


def test_new_and_moved_folders_are_watched(watched):
    watched.repo.write({"new/er/e.py": "MARK = 5\n"})
    assert "new/er/e.py" in watched.settle()
    (watched.root / "new").rename(watched.root / "pkg/moved")
    assert "pkg/moved/er/e.py" in watched.settle()
    watched.repo.write({"pkg/moved/er/f.py": "MARK = 6\n"})
    assert watched.marks()["pkg/moved/er/f.py"] == "MARK = 6"


@pytest.mark.parametrize("how", ["gitignore", "forced"])
def test_a_folder_that_is_no_longer_ignored_is_watched(watched, how):
    if how == "forced":
        watched.repo.git("add", "-f", "hidden/c.py")
    else:
        watched.repo.write({".gitignore": ""})
    assert watched.settle()["hidden/c.py"] == "MARK = 3"
    watched.repo.write({"hidden/c.py": "MARK = 7\n"})
    assert watched.marks()["hidden/c.py"] == "MARK = 7"


def test_a_folder_of_nothing_but_ignored_files_is_watched(watched):
    watched.repo.write({"logs/x.tmp.py": "MARK = 5\n"})
    watched.settle()
    watched.repo.write({"logs/y.py": "MARK = 6\n"})
    assert "logs/y.py" in watched.marks()


@pytest.mark.parametrize("file", ["repo/.git/info/exclude", "~/.config/git/ignore", "~/named"])
def test_patterns_outside_the_work_tree(watched, home, file):
    watched.repo.write({"new.py": "MARK = 5\n"})
    if file == "~/named":  # through an included file that does not exist at first
        watched.repo.git("config", "--global", "include.path", "more")
        watched.settle()
        (home / "more").write_text("[core]\nexcludesFile = ~/named\n")
    assert "new.py" in watched.settle()
    Repo(watched.root.parent).write({os.path.expanduser(file): "new.py\n"})
    assert "new.py" not in watched.marks()


def test_a_ref_that_moves_without_touching_a_file(watched):
    watched.repo.commit({"a.py": "MARK = 5\n"})
    watched.settle()
    watched.repo.git("update-ref", "refs/heads/main", "HEAD~")
    assert watched.marks()["a.py"] == "MARK = 5"
    snapshot = watched.pool.sessions[0]._snapshots[-1]
    assert snapshot.commit == watched.repo.git("rev-parse", "HEAD")


def test_a_write_through_a_hard_link_elsewhere(watched, tmp_path):
    os.link(watched.root / "a.py", tmp_path / "other")
    watched.settle()
    (tmp_path / "other").write_text("MARK = 5\n")
    assert watched.marks()["a.py"] == "MARK = 5"


def test_a_write_through_a_memory_map(watched):
    with (watched.root / "a.py").open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[7:8] = b"5"
    assert watched.marks()["a.py"] == "MARK = 5"


def test_an_edit_that_keeps_its_size_and_time(watched):
    old = time.time() - 100
    for digit in "567":
        watched.repo.write({"a.py": f"MARK = {digit}\n"})
        os.utime(watched.root / "a.py", (old, old))
        assert watched.marks()["a.py"] == f"MARK = {digit}"
        watched.repo.git("add", "a.py")


def test_an_overflow_of_the_queue(watched):
    with open("/proc/sys/fs/inotify/max_queued_events") as file:
        for number in range(int(file.read()) + 1):  # equal events in a row would be merged
            os.utime(watched.root / ("d.tmp.py" if number % 2 else "a.py"))
    watched.repo.write({"late/e.py": "MARK = 5\n"})
    assert "late/e.py" in watched.settle()
    watched.repo.write({"late/e.py": "MARK = 6\n"})
    assert watched.marks()["late/e.py"] == "MARK = 6"


def test_another_clone_in_the_same_place(watched, tmp_path):
    watched.root.rename(tmp_path / "old")
    shutil.copytree(tmp_path / "old", watched.root)
    watched.settle()
    watched.repo.write({"a.py": "MARK = 5\n"})
    assert watched.marks()["a.py"] == "MARK = 5"


def test_a_clone_inside_comes_changes_and_goes(watched):
    inner = Repo.create(watched.root / "inner")
    inner.commit({"e.py": "MARK = 5\n"})
    assert "inner/e.py" in watched.settle()
    inner.write({"e.py": "MARK = 6\n"})
    assert watched.settle()["inner/e.py"] == "MARK = 6"
    shutil.rmtree(inner.root / ".git")
    watched.settle()
    inner.write({"e.py": "MARK = 7\n"})
    assert watched.marks()["inner/e.py"] == "MARK = 7"


@pytest.mark.parametrize("cause", ["cannot all be watched", "cannot be trusted", "setting"])
def test_git_status_stands_in(watched, home, monkeypatch, cause):
    if cause == "setting":
        set_personal(home, vectors=False, watch=False)
    elif cause == "cannot be trusted":
        monkeypatch.setattr("scrooge.indexer.git.watcher.mounts_of", lambda _: [("/", "nfs4")])
    else:
        monkeypatch.setattr(events, "SHARE_FOR_FOLDERS", 0)
    for digit in "56":
        watched.repo.write({"new/e.py": f"MARK = {digit}\n"})
        assert watched.marks()["new/e.py"] == f"MARK = {digit}"
    watched.marks()
    assert len(watched.statuses) == 1
    assert cause == "setting" or cause in watched.fault


@pytest.mark.parametrize("kind", ["nfs", "cifs", "9p", "virtiofs", "fuse.sshfs", "overlay"])
def test_one_untrusted_mount_inside_is_enough(kind):
    assert mounts.without_events([("/", "ext4"), ("/repo/data", kind)]) == kind


def test_an_edit_keeps_what_is_known_of_other_files_up_to_the_bound(watched, monkeypatch):
    def file():
        watched.marks()
        return watched.pool.sessions[0]._snapshots[-1].file("pkg/deep/b.py")

    monkeypatch.setattr(pools, "MOST_OBJECTS", 10**12)
    before = file()
    watched.repo.write({"a.py": "MARK = 6\n"})
    watched.pool.tidy()
    assert file() is before
    monkeypatch.setattr(pools, "MOST_OBJECTS", -(10**12))
    watched.pool.tidy()
    assert file() is not before
