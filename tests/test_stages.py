"""A large build answers searches before it has references, and ends as one pass would have."""

import shutil
from pathlib import Path

import pytest
from index_support import (
    FILES,
    REQUESTS,
    answers,
    fresh_answers,
    function,
    leftovers,
    set_personal,
    store_of,
    wait_until,
)
from support import builders, stop_builders

from scrooge.githooks.builder import client
from scrooge.githooks.builder.queue import BuildJob, Queue
from scrooge.githooks.builder.work import Builder
from scrooge.githooks.install import install_hooks
from scrooge.indexer.artifacts.verify import discard_all_damaged
from scrooge.indexer.base.progress import no_progress
from scrooge.indexer.build import derivation
from scrooge.indexer.build.commit import complete_commit
from scrooge.indexer.errors import EarlyIndexError
from scrooge.indexer.extract.parse import parse
from scrooge.indexer.git.repository import find_repository
from scrooge.indexer.settings import load_settings
from scrooge.query.api import Find, Grep, Lookup, Scrooge, Search, Source, Status
from scrooge.query.index import upkeep

NOTE = "references still being indexed: ordered without file rank"
SAMPLES = Path(__file__).parent / "data" / "languages"
SPLIT = "#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n  return g(1);\n}\n"
MANY = {f"parts/part{n}.py": function(f"part{n}") for n in range(derivation.LEAST_EARLY_FILES)}


@pytest.fixture
def scrooge(repo, home, monkeypatch, inline_builder):
    """Three files count as many, and later stages wait until a test runs them."""
    set_personal(home)
    monkeypatch.setattr(derivation, "LEAST_EARLY_FILES", 3)
    monkeypatch.setattr(client, "start_builder", lambda *_: None)
    repo.commit(FILES)
    return Scrooge(repo.root)


def early_snapshot(scrooge):
    snapshot = scrooge.session.snapshot(load_settings(scrooge.session.repo), None, [], early=True)
    assert snapshot.index.is_early
    return snapshot


def members(scrooge):
    snapshot = scrooge.session.snapshot(load_settings(scrooge.session.repo), None, [])
    return [layer.member() for layer in snapshot.layers]


def serve(scrooge):
    store = scrooge.session.store
    with client.as_builder(store, no_progress):
        assert Builder(store, scrooge.session.executor).serve()


def test_search_answers_early_and_says_so(scrooge, repo):
    found = scrooge.ask(Search(query="levy"))
    assert found.data["results"][0]["path"] == "shop/tax.py" and NOTE in found.notes
    assert NOTE in scrooge.ask(Source(symbol="levy")).notes
    assert "references 0% built" in scrooge.ask(Status()).content
    assert discard_all_damaged(scrooge.session.store, dry_run=True) == []
    serve(scrooge)
    assert not scrooge.ask(Search(query="levy")).notes
    assert scrooge.ask(Status()).data["references"] == 1
    assert len(list(store_of(repo).segments().iterdir())) == 1 and not leftovers(repo)


@pytest.mark.parametrize(
    "paged",
    [Grep(pattern="def ", max_results=1), Find(pattern="*.py", offset=1)],
    ids=["grep", "find"],
)
def test_an_answer_of_several_pages_waits_for_its_final_order(scrooge, paged):
    assert NOTE in scrooge.ask(Grep(pattern="def levy")).notes
    assert NOTE not in scrooge.ask(paged).notes


@pytest.mark.parametrize("asked", REQUESTS, ids=lambda asked: asked.tool)
def test_an_answer_is_the_final_one_or_says_that_it_is_not(scrooge, asked):
    early_snapshot(scrooge)
    first = scrooge.ask(asked)
    serve(scrooge)
    assert NOTE in first.notes or first.data == scrooge.ask(asked).data
    reads_references = not asked.answers_early or getattr(asked, "view", "") == "implementation"
    assert (NOTE in first.notes) != reads_references


def test_uninstall_drops_the_later_stages_until_a_request_wants_them(scrooge, repo):
    early_snapshot(scrooge)
    queue = Queue(scrooge.session.store)
    assert "stop the indexing" in repo.run("uninstall", "--dry-run").stdout and queue.has_jobs()
    repo.run("uninstall", "--yes")
    assert not queue.has_jobs()
    assert scrooge.ask(Lookup(symbol="levy")).data["usages"]


def test_a_builder_stops_once_its_job_is_dropped(scrooge, repo, monkeypatch):
    monkeypatch.setattr(derivation, "SEGMENT_FILES", 1)
    early_snapshot(scrooge)
    store = scrooge.session.store
    (job,) = Queue(store).unawaited_jobs()
    with client.as_builder(store, no_progress):
        Builder(store, scrooge.session.executor, lambda *_: job.unlink(missing_ok=True)).serve()
    assert sum(not each.segment.is_early for each in early_snapshot(scrooge).layers) == 1


def test_nothing_follows_a_first_stage_whose_job_was_dropped(scrooge, repo):
    store = scrooge.session.store
    settings = load_settings(store.repo).to_dict() | {"vectors": True}
    job = BuildJob(str(repo.root), "HEAD", settings, then_vectors=True, early=True)
    path = Queue(store).post("index", job)
    with client.as_builder(store, no_progress):
        Builder(store, scrooge.session.executor, lambda *_: path.unlink(missing_ok=True)).serve()
    assert scrooge.ask(Status()).data["references"] == 0


def test_no_way_to_references_gives_none(scrooge):
    snapshot = early_snapshot(scrooge)
    file = snapshot.file("main.py")
    for read in (
        lambda: file.refs,
        lambda: file.bindings,
        lambda: file.refs_named("total"),
        lambda: file.segment.record(file.row),
        lambda: file.segment.tables["names"],
        lambda: snapshot.users("total"),
        lambda: snapshot.postings("fields", "total"),
        lambda: snapshot.column("refs"),
    ):
        with pytest.raises(EarlyIndexError):
            read()


def test_a_first_lookup_and_a_small_commit_take_one_pass(scrooge, repo):
    executor = scrooge.session.executor
    before = executor.parsed
    scrooge.ask(Lookup(symbol="levy"))
    repo.commit({"one.py": function("one")})
    assert NOTE not in scrooge.ask(Search(query="one")).notes
    assert executor.parsed - before == len(FILES) + 1


@pytest.mark.parametrize("segment_files", [30_000, 9])
def test_two_passes_write_the_bytes_of_one(scrooge, repo, monkeypatch, segment_files):
    monkeypatch.setattr(derivation, "SEGMENT_FILES", segment_files)
    shutil.copytree(SAMPLES, repo.root / "samples", ignore=shutil.ignore_patterns("__pycache__"))
    page = "<script>function go() { run(1) }</script>\n"
    repo.commit({"split.c": SPLIT, "page.html": page, "empty.py": "", "a.bin": b"\0\1\2"})
    early_snapshot(scrooge)
    in_two = members(scrooge)
    upkeep.build(scrooge.session, full=True)
    assert members(scrooge) == in_two


def test_a_file_whose_references_fail_is_cut_by_lines(scrooge, monkeypatch):
    def parse_badly(batches, seconds):
        for batch in batches:
            fails = (job.references and b"def total" in job.content for job in batch)
            yield [
                parse(job._replace(problem="parser crashed") if bad else job)
                for job, bad in zip(batch, fails, strict=True)
            ]

    monkeypatch.setattr(scrooge.session.executor, "parse", parse_badly)
    early_snapshot(scrooge)
    in_two = members(scrooge)
    skipped = scrooge.ask(Status()).data["skipped"]
    assert skipped == [{"path": "shop/cart.py", "reason": "parser crashed"}]
    upkeep.build(scrooge.session, full=True)
    assert members(scrooge) == in_two


def test_edits_and_commits_before_the_references_come(scrooge, repo):
    early_snapshot(scrooge)
    repo.git("mv", "main.py", "start.py")
    repo.commit({"shop/sale.py": FILES["shop/cart.py"].replace("total", "reduced")})
    repo.write({"copy.py": FILES["shop/cart.py"], "shop/tax.py": function("levy", "'uncommitted'")})
    found = scrooge.ask(Source(symbol="levy"))
    assert "uncommitted" in found.content and NOTE in found.notes
    scrooge.ask(Lookup(symbol="levy"))
    assert answers(scrooge) == fresh_answers_in_one_pass(repo)
    parsed = scrooge.session.executor.parsed
    assert "main.py" in scrooge.ask(Lookup(symbol="total", rev="HEAD~")).content
    assert scrooge.session.executor.parsed == parsed, "a shared segment was completed twice"


def fresh_answers_in_one_pass(repo):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(derivation, "LEAST_EARLY_FILES", 1000)
        return fresh_answers(repo)


def test_an_interrupted_stage_goes_on_where_it_stopped(scrooge, repo, monkeypatch):
    monkeypatch.setattr(derivation, "SEGMENT_FILES", 1)
    snapshot, session = early_snapshot(scrooge), scrooge.session
    context = derivation.BuildContext(
        session.store, snapshot.settings, session.executor, no_progress
    )
    assert not complete_commit(context, snapshot.commit, iter([False, True]).__next__)
    assert "references 33% built" in scrooge.ask(Status()).content
    assert NOTE in scrooge.ask(Search(query="levy")).notes
    parsed = session.executor.parsed
    serve(scrooge)
    assert session.executor.parsed == parsed + 2
    assert answers(scrooge) == fresh_answers_in_one_pass(repo)


def test_a_search_does_not_queue_behind_a_wait_for_references(scrooge, repo, monkeypatch):
    monkeypatch.setattr(derivation, "SEGMENT_FILES", 1)
    snapshot, store = early_snapshot(scrooge), scrooge.session.store
    queue, job = (
        Queue(store),
        BuildJob(str(repo.root), snapshot.commit, snapshot.settings.to_dict()),
    )
    later, stages = repo.commit({"one.py": function("one")}), []

    def progress(stage, done, total):
        if not stages:
            queue.post("index", job._replace(rev=later, early=True))
        stages.append(stage)

    queue.post("index", job)
    with client.as_builder(store, no_progress):
        assert Builder(store, scrooge.session.executor, progress).serve()
    assert stages[:3] == ["Indexing references", "Indexing files", "Indexing references"]
    assert not leftovers(repo) and scrooge.ask(Status()).data["references"] == 1


def test_a_damaged_early_segment_is_built_again(scrooge, repo):
    (early_snapshot(scrooge).layers[0].segment.folder / "chunks.parquet").write_bytes(b"damaged")
    serve(scrooge)
    assert scrooge.ask(Status()).data["references"] == 1
    assert answers(scrooge) == fresh_answers_in_one_pass(repo)


def has_settled(repo, home):
    return not builders(home) and repo.ask(Status()).data["references"] == 1


def test_a_hook_alone_ends_with_a_complete_index(repo, home):
    set_personal(home)
    install_hooks(find_repository(repo.root))
    repo.commit(FILES | MANY)
    wait_until(lambda: has_settled(repo, home))
    assert not leftovers(repo)


def test_a_search_restarts_a_builder_that_was_killed(repo, home):
    set_personal(home)
    commit, store = repo.commit(FILES | MANY), store_of(repo)
    settings = load_settings(store.repo).to_dict()
    with client.as_builder(store, no_progress):
        Builder(store).index(BuildJob(str(repo.root), commit, settings, early=True))
    stop_builders(home)
    wait_until(lambda: not builders(home))
    assert repo.ask(Search(query="levy")).found
    wait_until(lambda: has_settled(repo, home))
    assert "shop/cart.py" in repo.ask(Lookup(symbol="levy")).content
