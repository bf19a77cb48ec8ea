"""Every shape of repository, and that a repository is only ever data."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from index_support import FILES, function, indexed, on_disk, posix_only, set_personal, store_of
from support import Repo, needs_git, program

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.index import upkeep
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status

pytestmark = pytest.mark.usefixtures("inline_builder")
with_each_git = pytest.mark.usefixtures("each_git")


@pytest.fixture(autouse=True)
def no_vectors(home):
    set_personal(home)


@pytest.fixture
def origin(tmp_path):
    origin = Repo.create(tmp_path / "origin")
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.commit({"old/gone.py": function("gone")})
    shutil.rmtree(origin.root / "old")
    origin.commit(FILES)
    return origin


def clone(origin, *options, name="clone"):
    origin.git("clone", "-q", *options, origin.root.as_uri(), origin.root.parent / name)
    return Repo(origin.root.parent / name)


def seen(repo, rev=None):
    return indexed(Scrooge(repo.root), rev)


def follows_work(repo, unseen=None):
    """The index is right now, after an edit and after a commit. `unseen` are not on disk."""
    for step in (
        lambda: None,
        lambda: repo.write({"main.py": function("edited"), "new.py": function("new")}),
        repo.commit,
    ):
        step()
        assert seen(repo) == on_disk(repo) | (unseen or {})
    assert repo.git("status", "--porcelain") == ""


@with_each_git
@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable", "--quiet"])
def test_formats_from_before_the_first_commit(tmp_path, option):
    repo = Repo(tmp_path / "repo")
    if subprocess.run(["git", "init", option, repo.root], capture_output=True).returncode:
        pytest.skip(f"this git has no {option}")
    assert seen(repo) == {}
    repo.write(FILES)
    assert seen(repo) == FILES
    repo.git("add", "-A")
    assert seen(repo) == FILES
    repo.commit()
    follows_work(repo)
    assert seen(repo, "HEAD~1") == FILES


@with_each_git
@pytest.mark.parametrize(
    "options, command",
    [
        ("--depth=1", ""),
        ("--shared", "checkout --detach"),
        ("--no-checkout", ""),
        ("--separate-git-dir=../elsewhere", ""),
        ("--config=core.splitIndex=true", ""),
        ("--config=feature.manyFiles=true", ""),
        ("--config=core.ignoreStat=true", ""),
        ("--config=status.showUntrackedFiles=no", "switch --orphan empty"),
    ],
)
def test_clones(origin, options, command):
    repo = clone(origin, options)
    if command:
        repo.git(*command.split())
    if "ignoreStat" in options:  # git itself would not commit the edit
        repo.write({"main.py": function("edited")})
    follows_work(repo)


@with_each_git
@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_answers_for_the_whole_commit(origin, index):
    needs_git(2, 35)
    repo = clone(origin)
    repo.git("sparse-checkout", "set", "--cone", index, "docs")
    assert on_disk(repo).keys() == {"main.py"}
    follows_work(repo, {path: text for path, text in FILES.items() if "/" in path})


@with_each_git
@pytest.mark.parametrize("filter", ["blob:none", "tree:0"])
def test_a_partial_clone_is_never_made_to_fetch(origin, filter):
    origin.commit({"shop/.gitignore": "*.log\n", "shop/.gitattributes": "* text\n"})
    repo = clone(origin, f"--filter={filter}", "--sparse")
    packs = sorted((repo.root / ".git/objects/pack").iterdir())
    scrooge = Scrooge(repo.root)
    follows_work(repo, dict.fromkeys([p for p in on_disk(origin) if "/" in p], ""))
    absent = {"path": "shop/tax.py", "reason": "not in this partial clone"}
    assert absent in scrooge.ask(Status()).data["skipped"]
    if filter == "tree:0":
        with pytest.raises(ScroogeError, match="partial clone"):
            indexed(scrooge, "HEAD~3")
    else:
        assert indexed(scrooge, "HEAD~3") == {"old/gone.py": ""}
    with pytest.raises(ScroogeError, match="unknown revision"):
        indexed(scrooge, origin.commit({"later.py": function("later")}))
    assert sorted((repo.root / ".git/objects/pack").iterdir()) == packs
    repo.git("sparse-checkout", "disable")
    assert indexed(scrooge) == on_disk(repo)


@with_each_git
@pytest.mark.parametrize("name", ["bare.git", "project/.git", "project/.bare"])
def test_a_bare_repository_and_its_worktrees(origin, tmp_path, name):
    bare = clone(origin, "--bare", name=name)
    top = Repo(tmp_path / name.split("/")[0])
    if name.endswith(".bare"):
        top.write({".git": "gitdir: ./.bare\n"})
    assert seen(top) == seen(bare) == FILES
    assert store_of(top).path == bare.root / ".scrooge"
    bare.git("worktree", "add", "-q", tmp_path / "linked", "main")
    follows_work(Repo(tmp_path / "linked"))


@with_each_git
@pytest.mark.parametrize("place", ["../linked", "trees/linked"])
def test_linked_worktrees_share_a_store(repo, place):
    repo.commit(FILES)
    assert seen(repo) == FILES
    segments = set(store_of(repo).segments().iterdir())
    repo.git("worktree", "add", "-qb", "side", place)
    linked = Repo((repo.root / place).resolve())
    repo.write({"mine.py": function("mine")})
    assert seen(linked) == FILES
    assert set(store_of(linked).segments().iterdir()) == segments
    follows_work(linked)
    assert seen(repo) == FILES | {"mine.py": function("mine")}
    assert not (linked.root / ".scrooge").exists()


@with_each_git
def test_a_submodule_is_a_repository_of_its_own(repo, origin):
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.root, "lib")
    repo.commit()
    follows_work(Repo(repo.root / "lib"))
    inner = {f"lib/{path}" for path in seen(Repo(repo.root / "lib"))}
    assert seen(repo).keys() == {".gitmodules", *inner}


def test_a_plain_folder_that_later_becomes_a_repository(tmp_path, monkeypatch):
    folder = Repo(tmp_path / "plain")
    folder.write(FILES)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")  # no git at all
        assert seen(folder) == FILES
        folder.write({"shop/tax.py": function("levy")})
        (folder.root / "main.py").unlink()
        assert seen(Repo(folder.root / "shop")) == on_disk(folder)
        with pytest.raises(ScroogeError, match="not a git repository"):
            seen(folder, "HEAD")
    folder.git("init", "-q")
    follows_work(folder)
    assert ".scrooge" not in folder.git("ls-files")


def test_a_moved_or_copied_repository_keeps_its_index(repo, tmp_path):
    repo.commit(FILES)
    repo.write({"new.py": function("added")})
    seen(repo)
    copy = Repo(shutil.copytree(repo.root, tmp_path / "copy"))
    moved = Repo(repo.root.rename(tmp_path / "moved"))
    for each in (copy, moved):
        assert not Scrooge(each.root).ask(Source(symbol="added")).notes
        follows_work(each)
    assert not repo.root.exists()


@with_each_git
def test_a_subfolder_with_another_repositorys_variables(repo, origin):
    repo.commit({"deep/er/mine.py": function("mine")})
    foreign = {
        "GIT_DIR": str(origin.root / ".git"),
        "GIT_WORK_TREE": str(origin.root),
        "GIT_INDEX_FILE": str(origin.root / ".git/index"),
    }
    found = repo.json("find", "*", cwd=repo.root / "deep/er", env=os.environ | foreign)
    assert [path for path in found["paths"] if path.endswith(".py")] == ["deep/er/mine.py"]
    assert not (origin.root / ".scrooge").exists()


def test_a_broken_repository_is_not_taken_for_the_one_around_it(repo):
    repo.commit(FILES)
    repo.write({"inner/.git/HEAD": "ref: refs/heads/main\n"})
    with pytest.raises(ScroogeError, match="not a git repository"):
        seen(Repo(repo.root / "inner"))


def test_the_home_folder_and_the_root_are_refused(home):
    for folder in (home, Path(home.anchor)):
        with pytest.raises(ScroogeError, match="too broad"):
            Scrooge(folder)
    done = Repo(home).run("query", "anything")
    assert done.returncode == 2 and done.stderr.count("\n") == 1


@posix_only
@pytest.mark.parametrize("home_is_writable", [True, False])
def test_a_read_only_checkout(repo, home, home_is_writable):
    repo.commit(FILES)
    if home_is_writable:
        repo.write({"shop/tax.py": function("levy", "price * 2")})
    else:  # an index that is there can still be read
        seen(repo)
        os.utime(repo.root / ".git/index")
    folders = [repo.root] if home_is_writable else [repo.root, home]
    # Root obeys file modes once it has given up this capability.
    plain = [program("setpriv"), "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", *folders], check=True)
    command = [*plain, "scrooge", "source", "levy"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    subprocess.run(["chmod", "-R", "u+w", *folders], check=True)
    assert "price * 2" in done.stdout, done.stderr
    assert (repo.root / ".scrooge").exists() != home_is_writable


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@with_each_git
@pytest.mark.parametrize("kind", ["folder", pytest.param("link", marks=posix_only)])
def test_a_committed_store_is_neither_read_nor_written(origin, tmp_path, kind):
    seen(origin)
    if kind == "link":
        (origin.root / ".scrooge").rename(tmp_path / "target")
        (origin.root / ".scrooge").symlink_to(tmp_path / "target")
    origin.git("add", "-f", ".scrooge")
    origin.commit()
    repo = clone(origin)
    foreign = (repo.root / ".scrooge").resolve()
    before = contents(foreign)
    scrooge = Scrooge(repo.root)
    answer = scrooge.ask(Source(symbol="levy"))
    assert "is committed or a link" in answer.notes[0] and "reindexed 3 files" in answer.notes[1]
    upkeep.verify(scrooge.session)
    upkeep.collect_garbage(scrooge.session)
    assert indexed(scrooge) == FILES
    assert contents(foreign) == before
    assert repo.git("status", "--porcelain") == ""


def test_a_store_that_came_with_a_plain_folder_is_not_used(tmp_path):
    folder = Repo(tmp_path / "plain")
    folder.write(FILES)
    seen(folder)
    copy = Path(shutil.copytree(folder.root, tmp_path / "downloaded"))
    before = contents(copy)
    assert "not made here" in Scrooge(copy).ask(Source(symbol="levy")).notes[0]
    assert contents(copy) == before


def test_a_committed_bare_repository_is_only_files(repo, origin):
    clone(origin, "--bare", name="repo/fixture")
    assert seen(Repo(repo.root / "fixture")) == FILES
    repo.commit({"mine.py": function("mine")})
    assert "mine.py" in seen(Repo(repo.root / "fixture"))


@posix_only
@with_each_git
def test_nothing_of_a_repository_is_run_or_imported(repo, tmp_path):
    mark = tmp_path / "was-run"
    modules = "scrooge/__init__", "numpy", "pygit2", "tree_sitter", "json", "sitecustomize"
    repo.write({f"{name}.py": f"open({str(mark)!r}, 'a').write('{name}')\n" for name in modules})
    scripts = "git", "tool", "hooks/post-index-change"
    repo.write(dict.fromkeys(scripts, f'#!/bin/sh\necho "$0 $*" >>"{mark}"\n'))
    for name in scripts:
        (repo.root / name).chmod(0o755)
    repo.commit(FILES | {".gitattributes": "main.py filter=a=b\nshop/* filter=long diff=d\n"})
    for key in ("core.fsmonitor", "filter.a=b.clean", "filter.long.process", "diff.d.textconv"):
        repo.git("config", key, "./tool")
    repo.git("config", "filter.long.required", "true")
    repo.git("config", "core.hooksPath", "hooks")
    for scope, name in (("--local", "x"), ("--local", 'a="b.c'), ("--global", "mine")):
        repo.git("config", scope, f"hook.{name}.event", "post-index-change")
        repo.git("config", scope, f"hook.{name}.command", "./tool")
    repo.write({"main.py": FILES["main.py"], "shop/tax.py": FILES["shop/tax.py"].replace("2", "3")})
    path = {"PATH": f".{os.pathsep}{os.environ['PATH']}"}
    done = repo.run("source", "levy", env=os.environ | path)
    assert "price * 3" in done.stdout, done.stderr
    assert not mark.exists(), mark.read_text()
