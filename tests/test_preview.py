"""A first search need not wait for many tests to be parsed, unless they may be its answer."""

import pytest
from index_support import (
    FILES,
    answers,
    fresh_answers,
    function,
    leftovers,
    set_personal,
    store_of,
    wait_until,
)
from support import builders

from scrooge.githooks.builder import client
from scrooge.githooks.builder.queue import BuildJob, Queue
from scrooge.githooks.builder.work import Builder
from scrooge.indexer.base.progress import no_progress
from scrooge.indexer.build import commit
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.settings import load_settings
from scrooge.query.api import Filters, Lookup, Scrooge, Search, Skeleton, Source, Status

NOTE = "tests searched as plain lines"
TEST = "from shop.tax import levy\n\n\ndef test_rounding_{0}():\n    assert levy({0}), 'walrus'\n"


def some_tests(count):
    return {f"tests/test_{n}.py": TEST.format(n) for n in range(count)}


@pytest.fixture
def scrooge(repo, home, monkeypatch, inline_builder):
    """Its builder was killed just after it had published a preview."""

    def die(*_):
        raise KeyboardInterrupt

    set_personal(home)
    monkeypatch.setattr(commit, "FEWEST_DEFERRED", 3)
    monkeypatch.setattr(client, "start_builder", lambda *_: None)
    repo.commit(
        FILES | some_tests(8) | {"tests/fakes.py": "class Fake:\n    def levy(self): ...\n"}
    )
    scrooge = Scrooge(repo.root)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Builder, "_finish_early", die)
        patch.setattr(client, "request_index", lambda _, job, __: serve(scrooge, job))
        scrooge.ask(Search(query="levy"))
    for path, _ in Queue(scrooge.session.store).jobs("index"):
        path.unlink()
    return scrooge


def serve(scrooge, job=None):
    store = scrooge.session.store
    if job:
        Queue(store).post("index", job)
    with client.as_builder(store, no_progress):
        Builder(store, scrooge.session.executor).serve()


def test_it_has_every_file_and_the_latest_edit_and_says_what_it_lacks(scrooge, repo):
    repo.write({"fresh.py": function("just_written")})
    found = scrooge.ask(Search(query="just_written"))
    assert NOTE in found.notes and found.data["results"][0]["path"] == "fresh.py"
    found = scrooge.ask(Search(query="levy", max_results=20))
    assert NOTE in found.notes and found.data["results"][0]["symbolName"] == "levy"
    assert "tests/test_7.py" in [each["path"] for each in found.data["results"]]
    assert "not indexed" in scrooge.ask(Status()).content
    in_test = next(each for each in found.data["results"] if each["path"] == "tests/test_7.py")
    with pytest.raises(ScroogeError, match=r"ask for tests/test_7\.py:1-5"):
        scrooge.ask(Source(symbol=in_test["id"]))


def test_the_build_goes_on_if_the_search_that_started_it_has_gone(scrooge, repo):
    settings = load_settings(scrooge.session.repo).to_dict()
    serve(scrooge, BuildJob(str(repo.root), "HEAD", settings, early=True, takes_preview=True))
    assert scrooge.ask(Status()).data["references"] == 1 and not leftovers(repo)


def test_a_failed_build_is_not_hidden_behind_it(scrooge):
    Queue(scrooge.session.store).record_failure("the disk is full")
    assert NOTE not in scrooge.ask(Search(query="levy")).notes


def test_a_revision_and_a_linked_worktree_get_their_own_files(scrooge, repo, tmp_path):
    repo.write({"fresh.py": function("levy")})
    repo.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
    for asked, rev in ((scrooge, "HEAD"), (Scrooge(tmp_path / "linked"), None)):
        found = asked.ask(Search(query="levy", rev=rev))
        assert NOTE in found.notes and "fresh.py" not in found.content


@pytest.mark.parametrize(
    "asked",
    [
        Search(query="test_rounding_3"),
        Search(query="walrus rounding"),
        Search(query="Fake.levy", max_results=20),
        Search(query="levy", filters=Filters(kind="function", path="tests")),
        Source(symbol="test_rounding_3"),
        Skeleton(path="tests/test_3.py"),
        Lookup(symbol="levy", format="json"),
    ],
    ids=repr,
)
def test_whatever_may_need_a_tests_definition_waits_for_it(scrooge, asked):
    found = scrooge.ask(asked)
    assert NOTE not in found.notes and "test_rounding_" in found.content


def test_a_search_has_the_build_taken_up_and_nothing_of_the_preview_stays(scrooge, repo):
    repo.write({"fresh.py": function("just_written")})
    assert NOTE in scrooge.ask(Search(query="levy")).notes
    serve(scrooge)
    assert not store_of(repo).preview.exists() and not leftovers(repo)
    assert answers(scrooge) == fresh_answers(repo)


def test_a_preview_serves_only_its_own_commit(scrooge, repo):
    repo.commit({"shop/tax.py": function("duty")})
    assert scrooge.ask(Search(query="duty")).data["results"][0]["path"] == "shop/tax.py"
    assert answers(scrooge) == fresh_answers(repo)


def test_with_real_processes(repo, home):
    set_personal(home)
    count = commit.FEWEST_DEFERRED
    repo.commit(FILES | some_tests(count))
    assert "shop/tax.py" in repo.run("query", "levy").stdout
    wait_until(lambda: not builders(home))
    status = Scrooge(repo.root).ask(Status()).data
    assert status["references"] == 1 and not leftovers(repo)
    assert len(list(store_of(repo).segments().iterdir())) == 2  # the tests have their own
    assert repo.ask(Lookup(symbol="levy", path="tests", role="call")).data["totalUsages"] == count
