"""A store is used only on proof that it was made here, and never leads to the user's files."""

import os
import shutil
import zlib

import pytest
from index_support import (
    FILES,
    backdate,
    function,
    indexed,
    on_disk,
    posix_only,
    set_personal,
    store_of,
)
from support import Repo

from scrooge.githooks.builder.work import Builder
from scrooge.indexer.base.guarded import write_file
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.git import objects
from scrooge.indexer.git.blobs import blob_id
from scrooge.indexer.settings import Settings
from scrooge.query.api import Scrooge
from scrooge.query.index import upkeep
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status

pytestmark = pytest.mark.usefixtures("inline_builder")
FORGED = b"def levy(price):\n    return 'forged'\n"


@pytest.fixture(autouse=True)
def no_vectors(home):
    set_personal(home)


@pytest.fixture
def mine(tmp_path):
    """A folder of the user's own, old enough for any sweep to take it for rubbish."""
    folder = Repo(tmp_path / "mine")
    names = "notes.txt", "docs/thesis.txt", "docs/a.tmp", "docs/main/index/x", "docs/old/b.json"
    folder.write(dict.fromkeys(names, "precious\n"))
    backdate(folder.root, 100_000)
    return folder.root


def state(folder):
    return {
        path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in (folder, *folder.rglob("*"))
    }


def use_in_every_way(repo):
    scrooge = Scrooge(repo.root)
    scrooge.ask(Status())
    repo.write({"draft.py": function("draft", os.urandom(4).hex().join("''"))})
    assert indexed(scrooge) == on_disk(repo)
    upkeep.build(scrooge.session)
    upkeep.verify(scrooge.session)
    upkeep.collect_garbage(scrooge.session)
    return scrooge.ask(Source(symbol="levy"))


def replace_with_link(path, mine):
    target = mine / ("docs" if path.is_dir() else "notes.txt")
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    path.symlink_to(target)


@posix_only
@pytest.mark.parametrize("is_git", [True, False])
def test_links_in_a_store_that_came_with_the_files(repo, mine, is_git):
    repo.commit(FILES)
    if not is_git:
        shutil.rmtree(repo.root / ".git")
    store = repo.root / ".scrooge"
    store.mkdir()
    (store / ".gitignore").symlink_to("../../mine/notes.txt")
    (store / "queue").symlink_to("../../mine/docs")
    before = state(mine), state(store)
    assert "not made here" in use_in_every_way(repo).notes[0]
    assert (state(mine), state(store)) == before


@posix_only
def test_a_link_in_place_of_anything_in_our_own_store(repo, mine):
    repo.commit(FILES)
    use_in_every_way(repo)
    store, before = repo.root / ".scrooge", state(mine)
    (store / "queue").mkdir(exist_ok=True)
    (store / "vectors").mkdir()
    tried = 0
    for pattern in ("*", "*/*", "commits/*/*", "worktrees/*/*", "worktrees/*/index/*"):
        for path in list(store.glob(pattern)):
            if path.exists():
                replace_with_link(path, mine)
                assert not use_in_every_way(repo).notes, path
                assert state(mine) == before, path
                tried += 1
    assert tried >= 12


@posix_only
def test_hard_links_in_our_own_store(repo, mine):
    repo.commit(FILES)
    use_in_every_way(repo)
    for name in (".gitignore", "builder.lock", "owner"):
        (repo.root / ".scrooge" / name).unlink()
        (repo.root / ".scrooge" / name).hardlink_to(mine / "notes.txt")
        use_in_every_way(repo)
        assert (mine / "notes.txt").read_text() == "precious\n"


@posix_only
@pytest.mark.parametrize("name", ["queue", "commits", "segments", "worktrees", "."])
def test_a_link_that_arrives_while_the_builder_works(repo, mine, name):
    repo.commit(FILES)
    use_in_every_way(repo)
    store, before = store_of(repo), state(mine)
    builder, path = Builder(store), store.path / name
    path.mkdir(exist_ok=True)
    replace_with_link(path, mine)
    builder.collect(Settings(keep_commits=0))
    with pytest.raises(OSError, match="a link stands"):
        write_file(path / "thesis.txt", b"")
    assert state(mine) == before


def test_a_late_write_does_not_bring_back_a_deleted_store(repo):
    repo.commit(FILES)
    use_in_every_way(repo)
    store = store_of(repo).path
    shutil.rmtree(store)
    with pytest.raises(FileNotFoundError):
        write_file(store / "vectors" / "late.faiss", b"")
    assert not store.exists()


def forge(repo, monkeypatch, lie):
    """Index the repository as a dishonest Scrooge would, with sound checksums."""
    with monkeypatch.context() as patch:
        patch.setattr(objects, "_checked", lie)
        patch.setattr("scrooge.indexer.artifacts.segment.is_blob", lambda data, blob: True)
        upkeep.build(Scrooge(repo.root).session)


def other_text(path, content):
    return content._replace(data=FORGED, size=len(FORGED)) if path == "shop/tax.py" else content


@pytest.mark.parametrize("has_git_folder", [False, True])
def test_a_store_from_an_archive_is_not_used(repo, tmp_path, monkeypatch, has_git_folder):
    repo.commit(FILES)
    forge(repo, monkeypatch, other_text)
    unpacked = Repo(shutil.copytree(repo.root, tmp_path / "unpacked"))
    if has_git_folder:  # it comes from another user
        monkeypatch.setenv("SCROOGE_HOME", str(tmp_path / "other-home"))
        shutil.copytree(unpacked.root / ".scrooge", unpacked.root / ".git/.scrooge")
    else:
        shutil.rmtree(unpacked.root / ".git")
        unpacked.git("init", "-q")
        assert "price * 2" in unpacked.ask(Source(symbol="levy")).content
        unpacked.commit()
    before = state(unpacked.root / ".scrooge")
    answer = unpacked.ask(Source(symbol="levy"))
    assert "price * 2" in answer.content and "not made here" in answer.notes[0]
    assert state(unpacked.root / ".scrooge") == before
    assert store_of(unpacked).path.parent.name == ("stores" if has_git_folder else ".git")


@pytest.mark.parametrize("request_", [Source(symbol="levy"), Grep(pattern="return")])
def test_text_is_served_only_for_its_own_blob(repo, monkeypatch, request_):
    repo.commit(FILES)
    forge(repo, monkeypatch, other_text)
    assert "price * 2" in repo.ask(request_).content


@pytest.mark.parametrize("fault", ["is not the blob", "is not that of its commit"])
def test_verify_finds_a_forgery(repo, monkeypatch, fault):
    repo.commit(FILES)

    def other_blob(path, content):
        forged = other_text(path, content)
        return forged._replace(blob=blob_id(forged.data, "sha1"))

    forge(repo, monkeypatch, other_text if fault == "is not the blob" else other_blob)
    session = Scrooge(repo.root).session
    (found,) = upkeep.verify(session)
    assert "shop/tax.py" in found and fault in found
    assert indexed(Scrooge(repo.root)) == FILES
    assert upkeep.verify(session) == []


@pytest.mark.parametrize("format", ["sha1", "sha256"])
def test_a_git_object_that_is_not_what_its_id_says(tmp_path, format):
    repo = Repo.create(tmp_path / "repo", f"--object-format={format}")
    repo.commit(FILES)
    blob = repo.git("rev-parse", "HEAD:shop/tax.py")
    path = repo.root / ".git/objects" / blob[:2] / blob[2:]
    path.chmod(0o644)
    path.write_bytes(zlib.compress(b"blob %d\0%b" % (len(FORGED), FORGED)))
    with pytest.raises(ScroogeError, match=r"shop/tax\.py is not the blob"):
        repo.ask(Source(symbol="levy"))


def test_a_store_from_before_the_owner_file_is_taken_over(repo):
    repo.commit(FILES)
    upkeep.build(Scrooge(repo.root).session)
    (repo.root / ".scrooge/owner").unlink()
    assert not repo.ask(Source(symbol="levy")).notes
    assert (repo.root / ".scrooge/owner").exists()


@pytest.mark.parametrize("is_asked_between", [False, True])
def test_a_store_from_before_the_owner_file_comes_back_from_a_stash(repo, is_asked_between):
    repo.commit(FILES)
    upkeep.build(Scrooge(repo.root).session)
    usual = repo.root / ".scrooge"
    (usual / "owner").unlink()
    assert store_of(repo).leftover is None
    held = os.open(usual / "worktrees/main", os.O_RDONLY) if os.name != "nt" else None
    repo.git("stash", "--all")
    if is_asked_between:
        assert indexed(Scrooge(repo.root)) == FILES
    repo.git("stash", "pop")
    if held is not None:  # it kept the file system from giving out the same inode again
        os.close(held)
    before = state(usual)
    answer = use_in_every_way(repo)
    assert "price * 2" in answer.content and not answer.notes
    assert store_of(repo).path == repo.root / ".git/.scrooge"
    assert store_of(repo).leftover == usual
    assert state(usual) == before  # nothing proves that it is ours to delete
    shutil.rmtree(usual)
    assert store_of(repo).leftover is None


@pytest.mark.usefixtures("each_git")
@pytest.mark.parametrize("later_stashes", [0, 1])
def test_a_request_between_stash_all_and_pop(repo, later_stashes):
    repo.commit(FILES)
    server = Scrooge(repo.root)
    repo.write({"new.py": function("new")})
    upkeep.build(server.session)
    repo.git("stash", "--all")
    for _ in range(later_stashes):
        repo.write({"main.py": function("main")})
        repo.git("stash")
    assert indexed(server) == FILES
    for _ in range(1 + later_stashes):
        repo.git("stash", "pop")
    answer = use_in_every_way(repo)
    assert not answer.notes and indexed(server) == on_disk(repo)
    assert not (repo.root / ".scrooge").exists()  # one index is enough
    assert ".scrooge" not in repo.git("status", "--porcelain")
