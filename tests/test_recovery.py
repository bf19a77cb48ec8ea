"""Whatever happens to the store, the next request is right."""

import errno
import os
import shutil
import sys
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from index_support import (
    FILES,
    answers,
    backdate,
    fresh_answers,
    function,
    indexed,
    leftovers,
    on_disk,
    set_personal,
    store_of,
)
from support import Repo

from scrooge.indexer.artifacts.vectors import load_vectors, write_vectors
from scrooge.indexer.embedding.model import fetch_model
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge
from scrooge.query.index import upkeep
from scrooge.query.tools.search import Search
from scrooge.query.tools.source import Source

pytestmark = pytest.mark.usefixtures("inline_builder")
DAY = 86_400


def build(repo, **options):
    return upkeep.build(Scrooge(repo.root).session, **options)


def watch_writes(patch, folder, before):
    """Call `before` ahead of every change in `folder`, and in the middle of every write."""

    def watch(name):
        real = getattr(os, name)

        def call(path, *arguments, **options):
            is_inside = options.get("dir_fd") is not None or str(path).startswith(str(folder))
            is_idle = name == "mkdir" and os.path.exists(path)
            if is_inside and not is_idle:
                before(name)
            return real(path, *arguments, **options)

        patch.setattr(os, name, call)

    def write_bytes(path, data, real=Path.write_bytes):
        if path.is_relative_to(folder):
            before("open")
            real(path, data[: len(data) // 2])
            before("write")
        return real(path, data)

    for name in ("mkdir", "rename", "replace", "unlink", "rmdir"):
        watch(name)
    patch.setattr(Path, "write_bytes", write_bytes)


class Scene:
    """A repository whose next build writes every kind of file, and collects old ones."""

    QUESTION = Search(query="total price with tax", explain=True)

    def __init__(self, repo, folder, is_first):
        self.repo, self.store, self.start = repo, repo.root / ".scrooge", folder / "start"
        repo.commit(FILES)
        if not is_first:
            build(repo)
            repo.commit({"shop/tax.py": function("levy"), "main.py": function("main")})
            repo.write({"draft.py": function("price_with_tax")})
        self.save(self.start)
        build(repo)
        self.expected = Scrooge(repo.root).ask(self.QUESTION).data
        assert self.expected["sources"]["both"]

    def save(self, copy):
        if self.store.exists():
            for folder, _, names in os.walk(self.store):
                there = copy / os.path.relpath(folder, self.store)
                there.mkdir(parents=True)
                for name in names:
                    shutil.copy2(Path(folder, name), there)

    def restore(self, copy):
        shutil.rmtree(self.store, ignore_errors=True)
        if copy.exists():
            shutil.copytree(copy, self.store)

    def check(self):
        scrooge = Scrooge(self.repo.root)
        assert scrooge.ask(self.QUESTION).data == self.expected
        assert indexed(scrooge) == on_disk(self.repo)
        backdate(self.store, 120)
        upkeep.collect_garbage(scrooge.session)
        assert upkeep.verify(scrooge.session) == []
        assert leftovers(self.repo) == []
        assert ".scrooge" not in self.repo.git("status", "--porcelain")


@pytest.fixture(params=["first build", "later build"])
def scene(request, repo, home, tmp_path):
    fetch_model()
    set_personal(home, vectors=True, keep_commits=1)
    return Scene(repo, tmp_path, request.param == "first build")


def test_a_kill_at_every_write_and_rename(scene, tmp_path, monkeypatch):
    """A kill leaves the store as it is at that moment, so each moment is copied."""
    states = {}

    def keep(_):
        found = scene.store.rglob("*")
        state = frozenset((path, path.is_file() and path.stat().st_size) for path in found)
        if state not in states:
            states[state] = tmp_path / f"state-{len(states)}"
            scene.save(states[state])

    scene.restore(scene.start)
    with monkeypatch.context() as patch:
        watch_writes(patch, scene.store, keep)
        build(scene.repo)
    assert len(states) > 25
    for copy in states.values():
        scene.restore(copy)
        scene.check()


def test_a_disk_that_fills_up_at_every_write_and_rename(scene, monkeypatch):
    def disk(room, steps):
        def use(step):
            if step not in ("open", "unlink", "rmdir") and next(steps) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        return use

    for room in count():
        scene.restore(scene.start)
        steps = count()
        with monkeypatch.context() as patch:
            watch_writes(patch, scene.store, disk(room, steps))
            try:
                build(scene.repo)
            except ScroogeError as error:
                assert "No space left" in str(error)
            if next(steps) <= room:
                break
            try:
                assert "def levy" in Scrooge(scene.repo.root).ask(Source(symbol="levy")).content
            except ScroogeError as error:
                assert "No space left" in str(error)
        scene.check()
    assert room > 20


def flip(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        byte = file.read(1)
        file.seek(-len(byte), os.SEEK_CUR)
        file.write(bytes(each ^ 4 for each in byte))


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.fixture
def worked_in(repo, home):
    """Indexed with vectors, and with uncommitted work."""
    fetch_model()
    repo.commit(FILES)
    repo.write({"draft.py": function("price_with_tax")})
    build(repo)
    return repo


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody change a mapped file")
@pytest.mark.parametrize("damage", [flip, truncate, Path.unlink])
def test_damage_to_any_file_under_a_running_server(worked_in, damage):
    server, store = Scrooge(worked_in.root), store_of(worked_in).path
    expected = answers(server)
    paths = sorted(path for path in store.rglob("*") if path.is_file())
    assert {".parquet", ".pkl", ".bin", ".faiss", ".json"} <= {path.suffix for path in paths}
    for path in paths:
        damage(path)
        assert answers(server) == expected, path
        if upkeep.verify(server.session) or not path.exists():  # these requests do not read it
            build(worked_in)


@pytest.mark.parametrize("is_git", [True, False])
def test_the_store_deleted_under_a_running_server(repo, home, is_git):
    set_personal(home)
    repo.commit(FILES)
    if not is_git:
        (repo.root / ".git").rename(repo.root.parent / "git")
    repo.write({"draft.py": function("draft")})
    server = Scrooge(repo.root)
    for number in range(2):
        assert indexed(server) == on_disk(repo)
        shutil.rmtree(repo.root / ".scrooge")
        repo.write({"main.py": function("main", number)})
    assert answers(server) == fresh_answers(repo)
    assert not server.session.store.notice


@pytest.mark.skipif(sys.platform != "linux", reason="imitates Windows with Linux's list of maps")
def test_where_an_open_file_cannot_be_replaced(worked_in, monkeypatch):
    tries = Counter()

    def replace(source, target, real=os.replace):
        tries[source] += 1
        is_being_read = source.name.startswith("overlay") and tries[source] == 1
        if is_being_read or f"{target}\n" in Path("/proc/self/maps").read_text():
            raise PermissionError(errno.EACCES, "Access is denied")
        real(source, target)

    for module in ("base.files", "artifacts.mapped"):
        monkeypatch.setattr(f"scrooge.indexer.{module}.READERS_BLOCK_REPLACING", True)
    monkeypatch.setattr(os, "replace", replace)
    worked_in.write({"draft.py": function("price_of_draft")})
    snapshot = Scrooge(worked_in.root).session.snapshot(load_settings(None), None, [])
    expected = answers(Scrooge(worked_in.root))
    segment = snapshot.layers[-1].segment
    held = load_vectors(segment)
    write_vectors(segment, held.keys * 0, held.codes)  # as a builder's progress is saved
    assert answers(Scrooge(worked_in.root)) == expected


def test_verify_names_and_rebuilds_what_is_damaged(worked_in):
    store = store_of(worked_in)
    patterns = "segments/*/refs.parquet", "worktrees/*/vectors/*", "worktrees/*/overlay.json"
    damaged = [next(store.path.glob(pattern)) for pattern in patterns]
    for path in damaged:
        flip(path)
    done = worked_in.run("verify")
    assert done.returncode == 0 and done.stdout.count("damaged: ") == len(damaged)
    assert all(path.relative_to(store.path).as_posix() in done.stdout for path in damaged)
    assert upkeep.verify(Scrooge(worked_in.root).session) == []
    assert not Scrooge(worked_in.root).ask(Search(query="levy")).notes


def test_what_collection_spares(repo, home, tmp_path):
    set_personal(home, keep_commits=100)
    commits = {}
    for name in ("linked", "recent-tip", "old-tip", "open", "plain", "head"):
        commits[name] = repo.commit({"main.py": function("main", repr(name))})
        if name.endswith("tip"):
            repo.git("branch", name)
    for name in ("linked", "removed"):
        repo.git("worktree", "add", "-q", "--detach", tmp_path / name, commits["linked"])
        indexed(Scrooge(tmp_path / name))
    repo.git("worktree", "remove", tmp_path / "removed")
    scrooge, store = Scrooge(repo.root), store_of(repo)
    for commit in commits.values():
        indexed(scrooge, commit)
    reader = scrooge.session.snapshot(load_settings(None), commits["open"], [])
    reader = type(reader)(reader.repo, reader.settings, reader.index)  # nothing read yet
    backdate(store.commits, 30 * DAY)
    backdate(store.commits / commits["recent-tip"], 2 * DAY)
    backdate(store.commits / commits["plain"], DAY)
    set_personal(home, keep_commits=1)

    assert repo.run("gc").stdout.startswith("Freed ")
    kept = {name for name, commit in commits.items() if (store.commits / commit).exists()}
    assert kept == {"linked", "recent-tip", "plain", "head"}
    assert {path.name for path in store.worktrees.iterdir()} <= {"main", "linked-linked"}
    assert "'open'" in reader.file("main.py").text
    assert not Scrooge(tmp_path / "linked").ask(Source(symbol="main")).notes
    assert len(list(store.segments().iterdir())) == len(kept) or os.name == "nt"


def test_many_commits_leave_few_segments_and_vectors(repo, home):
    fetch_model()
    set_personal(home, vectors=True, keep_commits=1)
    scrooge, store = Scrooge(repo.root), store_of(repo)
    for number in range(24):
        repo.commit({f"part{number}.py": function(f"part{number}")})
        scrooge.ask(Search(query="return zero"))
    assert len(list(store.commits.iterdir())) == 1
    assert len(list(store.segments().iterdir())) <= 9
    assert len(list(store.path.glob("vectors/*"))) <= 17


def test_edits_in_a_plain_folder_leave_little_behind_and_keep_their_vectors(
    tmp_path, warm_executor, monkeypatch
):
    fetch_model()
    folder = Repo(tmp_path / "plain")
    folder.write(FILES)
    scrooge, private = Scrooge(folder.root), store_of(folder).worktree
    for number in range(8):
        folder.write({"main.py": function("main", number)})
        scrooge.ask(Search(query="levy"))
    assert len(list(private.glob("segments/*"))) <= 2 and len(list(private.glob("vectors/*"))) <= 4
    for _ in range(2):  # every segment is replaced twice over, with no search in between
        for path in FILES:
            with (folder.root / path).open("a") as file:
                file.write("\n")
        backdate(private, 120)
        indexed(scrooge)
    embedded = []
    monkeypatch.setattr(warm_executor, "embed", lambda all: (embedded.append(b) for b in all))
    assert scrooge.ask(Search(query="levy")).data["sources"]["both"] and not embedded


def test_a_half_copied_git_index_is_collected(repo):
    repo.commit({"a.py": "def a(): pass\n"})
    assert repo.run("build", "--no-vectors").returncode == 0
    copy = min((repo.root / ".scrooge/worktrees/main/index").iterdir())
    left = copy.with_name(f"{copy.name}.0123.tmp")
    left.touch()
    os.utime(left, (0, 0))
    assert repo.run("gc").returncode == 0
    assert copy.exists()
    assert not left.exists()
