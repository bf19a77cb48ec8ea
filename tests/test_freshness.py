"""Every answer matches the files as they are, with no hook and no command."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from index_support import FILES, function, indexed, on_disk, posix_only, set_personal, store_of
from support import Repo

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status

pytestmark = pytest.mark.usefixtures("each_git", "inline_builder")


@pytest.fixture
def scrooge(repo, home):
    """Open since before the test's changes, as a server is."""
    set_personal(home)
    repo.commit(FILES)
    with Scrooge(repo.root) as scrooge:
        assert indexed(scrooge) == FILES
        yield scrooge


@pytest.fixture
def check(repo, scrooge):
    def check():
        assert indexed(scrooge) == on_disk(repo)
        assert indexed(Scrooge(repo.root)) == on_disk(repo)

    return check


@pytest.fixture
def parsed(warm_executor, monkeypatch):
    """The text of every file that goes to a parser."""
    texts, parse = [], warm_executor.parse

    def noted(batch):
        texts.extend(job.content.decode() for job in batch)
        return batch

    monkeypatch.setattr(warm_executor, "parse", lambda all, limit: parse(map(noted, all), limit))
    return texts


def test_edits_of_one_size_and_time_are_each_seen(repo, scrooge):
    path = repo.root / "shop/tax.py"
    before = path.stat()
    for factor in "3452":
        path.write_text(FILES["shop/tax.py"].replace("2", factor))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns if factor > "3" else 0))
        assert f"price * {factor}" in scrooge.ask(Source(symbol="levy")).content


def test_a_remembered_hash_does_not_hide_an_edit(repo, check, monkeypatch):
    repo.write({"new.py": function("first")})
    monkeypatch.setattr("scrooge.indexer.git.worktree.SETTLED_NS", 0)
    check()
    before = (repo.root / "new.py").stat()
    repo.write({"new.py": function("other")})
    os.utime(repo.root / "new.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    check()


def test_new_deleted_and_moved_files(repo, scrooge, check):
    repo.write({"extra/new.py": function("added")})
    (repo.root / "main.py").unlink()
    repo.git("mv", "shop/tax.py", "shop/duty.py")
    check()

    def places(name):
        return [each["path"] for each in scrooge.ask(Lookup(symbol=name)).data["definitions"]]

    assert places("added") == ["extra/new.py"]
    assert places("main") == []
    assert places("levy") == ["shop/duty.py"]


def test_the_file_on_disk_counts_and_not_what_is_staged(repo, check):
    repo.write({"main.py": function("staged"), "gone.py": function("gone"), "soon.py": "x = 1\n"})
    repo.git("add", "main.py", "gone.py")
    repo.git("add", "--intent-to-add", "soon.py")
    repo.git("rm", "-q", "--cached", "shop/tax.py")
    repo.write({"main.py": FILES["main.py"]})
    (repo.root / "gone.py").unlink()
    check()


def test_a_file_and_a_folder_change_places(repo, check):
    (repo.root / "main.py").unlink()
    shutil.rmtree(repo.root / "shop")
    repo.write({"main.py/inner.py": function("inner"), "shop": "now a file\n"})
    check()
    repo.commit()
    check()


def test_a_pull_a_reset_a_stash_and_an_amend(repo, check, tmp_path):
    repo.git("clone", "-q", ".", tmp_path / "other")
    other = Repo(tmp_path / "other")
    for name in ("one", "two", "three"):
        other.commit({f"{name}.py": function(name), "main.py": function("main", repr(name))})
    repo.git("pull", "-q", other.root, "main")
    check()
    repo.git("reset", "-q", "--hard", "HEAD~2")
    check()
    repo.write({"main.py": function("stashed")})
    for step in ("stash", "stash pop", "commit -a --amend --no-edit", "reset --soft HEAD~1"):
        repo.git(*step.split())
        check()


def test_a_conflicted_merge(repo, scrooge, check):
    repo.git("switch", "-qc", "side")
    repo.commit({"shop/tax.py": function("theirs"), "main.py": function("kept"), "b.py": "b = 1\n"})
    repo.git("switch", "-q", "main")
    (repo.root / "main.py").unlink()
    repo.commit({"shop/tax.py": function("ours"), "b.py": "b = 2\n"})
    repo.git("merge", "side", check=False)
    check()
    assert "<<<<<<<" in indexed(scrooge)["shop/tax.py"]
    repo.git("merge", "--abort")
    check()


def test_requests_never_take_the_lock_on_gits_index(repo, scrooge, check):
    def work():
        for number in range(15):
            repo.commit({"main.py": function("main", number)})  # fails if the index is locked

    with ThreadPoolExecutor(1) as pool:
        user = pool.submit(work)
        while not user.done():
            assert "price * 2" in scrooge.ask(Source(symbol="levy")).content
        user.result()
    os.utime(repo.root / "main.py", (1, 1))  # plain `git status` would now rewrite the index
    before = (repo.root / ".git/index").read_bytes()
    check()
    assert (repo.root / ".git/index").read_bytes() == before
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook(repo, check, flag):
    repo.git("update-index", flag, "shop/tax.py")
    check()
    repo.write({"shop/tax.py": function("hidden")})
    assert repo.git("status", "--porcelain") == ""
    check()


def test_a_change_to_gitignore(repo, scrooge):
    repo.write({"draft.py": function("draft")})
    assert "draft.py" in indexed(scrooge)
    repo.write({".gitignore": "draft.py\nmain.py\n"})
    assert indexed(scrooge).keys() == {".gitignore", *FILES}


def test_autocrlf(repo, check):
    repo.git("config", "core.autocrlf", "true")
    (repo.root / "main.py").unlink()
    repo.git("checkout", "main.py")
    assert b"\r\n" in (repo.root / "main.py").read_bytes()
    check()
    repo.write({"main.py": b"def main():\r\n    return 7\r\n"})
    check()
    repo.commit()
    check()


def test_only_what_changed_is_parsed_again(repo, check, parsed):
    one, two, three = map(function, ("one", "two", "three"))
    for files in ({"a.py": one}, {"b.py": two}, {"a.py": three}):
        repo.write(files)
        check()
    (repo.root / "main.py").chmod(0o755)
    repo.git("mv", "shop/tax.py", "shop/duty.py")
    check()
    for step in ("add -A", "commit -m all", "checkout HEAD~1", "checkout main"):
        repo.git(*step.split())
        check()
    assert parsed == [one, two, three]


def test_a_request_says_what_it_reindexed(repo, scrooge):
    repo.write({"main.py": function("main")})
    assert scrooge.ask(Status()).data["freshness"] == "stale"
    assert scrooge.ask(Source(symbol="main")).notes[0].startswith("reindexed 1 file in ")
    assert not scrooge.ask(Source(symbol="main")).notes
    assert scrooge.ask(Status()).data["freshness"] == "up_to_date"


def test_any_revision_without_a_checkout(repo, scrooge, check):
    repo.git("tag", "-a", "-m", "first", "v1")
    repo.git("switch", "-qc", "side")
    side = repo.commit({"side.py": function("side")})
    repo.git("switch", "-q", "main")
    repo.write({"main.py": function("uncommitted")})
    for rev in ("side", side[:8]):
        assert indexed(scrooge, rev) == FILES | {"side.py": function("side")}
    for rev in ("HEAD", "v1", "side~1"):
        assert indexed(scrooge, rev) == FILES
    for rev in ("nothing", "", "--all", "main..side", "^main", "HEAD:main.py", "a\0b", "HEAD@{9}"):
        with pytest.raises(ScroogeError, match="unknown revision"):
            indexed(scrooge, rev)
    check()


@posix_only
def test_a_folder_replaced_by_a_link_is_not_followed(repo, scrooge, tmp_path):
    repo.git("update-index", "--assume-unchanged", "shop/tax.py")
    (repo.root / "shop").rename(tmp_path / "outside")
    (repo.root / "shop").symlink_to(tmp_path / "outside")
    assert indexed(scrooge) == {"main.py": FILES["main.py"], "shop": ""}


def test_copies_of_gits_index_do_not_pile_up(repo, check):
    for number in range(4):
        repo.write({"main.py": function("main", number)})
        repo.git("add", "main.py")
        check()
    assert len({path.stem for path in (store_of(repo).worktree / "index").iterdir()}) == 1


def test_a_file_that_is_moved_away_and_written_anew(repo, check):
    repo.git("mv", "main.py", "old.py")
    repo.write({"main.py": function("beta")})
    repo.git("add", "--intent-to-add", ".")
    assert "DA main.py" in repo.git("status", "--porcelain", "--no-renames")
    check()


@pytest.mark.parametrize("old, new", [("main.py", "Main.py"), ("shop", "Shop")])
def test_a_rename_that_changes_only_case(repo, scrooge, check, old, new):
    if (repo.root / ".GIT").exists():
        pytest.skip("here the old name still opens the file")
    repo.git("config", "core.ignorecase", "true")
    (repo.root / old).rename(repo.root / new)
    check()
    repo.write({".gitignore": "*.LOG\n", "debug.log": "ignored in either case\n"})
    assert indexed(scrooge).keys() == on_disk(repo).keys() - {"debug.log"}


@pytest.mark.parametrize(
    "key, value", [("mytool.bare", "true"), ("core.bare", "no"), ("core.worktree", "..")]
)
def test_no_setting_hides_uncommitted_work(repo, check, key, value):
    repo.git("config", key, value.replace("..", str(repo.root.parent)))
    repo.write({"main.py": function("beta")})
    check()


@pytest.mark.parametrize("recorded_by", ["a request", "git"])
def test_an_edit_with_an_old_mtime_in_the_second_that_git_recorded(
    repo, check, monkeypatch, recorded_by
):
    path = repo.root / "shop/tax.py"
    for factor in "3456789":  # until all of it falls within one second
        os.utime(path, (1000, 1000 + int(factor)))
        before = path.stat()
        if recorded_by == "git":
            repo.git("update-index", "--refresh")
        else:
            check()
        path.write_text(FILES["shop/tax.py"].replace("2", factor))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        if int(path.stat().st_ctime) == int(before.st_ctime):
            break
        path.write_text(FILES["shop/tax.py"])
    monkeypatch.setattr("scrooge.indexer.git.private_index.SETTLED_NS", 0)  # as if long ago
    check()


@pytest.mark.parametrize(
    "attribute, codec, word",
    [("KOI8-U", "koi8_u", "ґанок"), ("UTF-16LE-BOM", "utf-16", "表"), ("EUC-JP", "euc_jp", "表")],
)
def test_a_file_with_a_working_tree_encoding(repo, scrooge, attribute, codec, word):
    text = function("label", repr(word))
    attributes = f"label.py working-tree-encoding={attribute}\n"
    repo.commit({".gitattributes": attributes, "label.py": text.encode(codec)})
    assert indexed(scrooge)["label.py"] == text
    text += f"# {word}\n"
    repo.write({"label.py": text.encode(codec)})
    assert indexed(scrooge)["label.py"] == text
