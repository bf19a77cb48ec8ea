"""The detached builder, with real processes: hooks, crowds, kills and upgrades."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from index_support import (
    FILES,
    backdate,
    function,
    indexed,
    leftovers,
    on_disk,
    posix_only,
    set_personal,
    start,
    store_of,
    wait_until,
)
from support import Repo, builders

from scrooge.githooks.builder.client import as_builder, is_running, start_builder
from scrooge.githooks.builder.queue import HEAD, BuildJob, Queue
from scrooge.githooks.install import install_hooks
from scrooge.indexer import fingerprint
from scrooge.indexer.base.progress import no_progress
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.git.repository import find_repository
from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge
from scrooge.query.tools.search import Search
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status


@pytest.fixture
def project(repo, home):
    set_personal(home)
    repo.commit(FILES)
    return repo


def status(repo):
    return Scrooge(repo.root).ask(Status()).data


def wait_for_head(repo, home):
    """Until the hooks alone have had HEAD indexed: `status` never builds."""
    wait_until(lambda: status(repo)["freshness"] == "up_to_date" and not builders(home))
    assert status(repo)["last_commit_sha"] == repo.git("rev-parse", "HEAD")
    assert status(repo)["last_build_error"] is None


def post_head(repo):
    job = BuildJob(str(repo.root), HEAD, load_settings(None).to_dict())
    Queue(store_of(repo)).post("index", job)


def working_builder(repo, home):
    """The builder that has the lock open."""

    def find():
        for process in builders(home):
            if any(file.path.endswith("builder.lock") for file in process.open_files()):
                return is_running(Queue(store_of(repo))) and process

    return wait_until(find)


def serve_and_ask(repo):
    """Start a server, and send it a question."""
    server = start(repo, "serve")
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    question = {"name": "scrooge_source", "arguments": {"symbol": "levy"}}
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": question},
    ):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
    return server


def test_commits_back_to_back_and_a_rebase_of_twenty(each_git, project, home):
    project.git("switch", "-qc", "side")
    for number in range(20):
        project.commit({f"part{number}.py": function(f"part{number}")})
    project.git("switch", "-q", "main")
    install_hooks(find_repository(project.root))
    project.commit({"one.py": function("one")})
    project.commit({"two.py": function("two")})
    wait_for_head(project, home)
    project.git("rebase", "main", "side")
    wait_for_head(project, home)
    assert not Scrooge(project.root).ask(Source(symbol="part19")).notes
    assert project.git("status", "--porcelain") == ""


def test_one_builder_at_a_time_and_a_hook_during_a_foreground_build(project, home):
    store = store_of(project)
    install_hooks(find_repository(project.root))
    with as_builder(store, no_progress):
        project.commit({"one.py": function("one")})
        wait_until(lambda: Queue(store).has("index"))
        assert start_builder(store).wait() == 0
        assert status(project)["status"] == "not_indexed" and status(project)["building"]
    wait_for_head(project, home)


def test_eight_servers_and_a_builder(project):
    project.write({"shop/tax.py": function("levy", "'uncommitted'")})
    servers = [serve_and_ask(project) for _ in range(8)]
    build = start(project, "build", "--full")
    for server in servers:
        with server:
            reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)
        assert "uncommitted" in reply["result"]["content"][0]["text"]
    assert build.communicate()[1] == "" and build.returncode == 0


def test_a_server_exits_when_its_client_leaves_during_a_build(project):
    store = store_of(project)
    with as_builder(store, no_progress):  # a build that lasts for as long as this block
        server = serve_and_ask(project)
        wait_until(lambda: Queue(store).has("index"))
        server.communicate(timeout=60)
        assert server.returncode == 0


def test_a_request_outlives_the_builder_that_it_waits_for(project, home):
    with ThreadPoolExecutor(1) as pool:
        request = pool.submit(indexed, Scrooge(project.root))
        working_builder(project, home).kill()
        assert request.result() == FILES


def test_what_killed_processes_left_holds_nobody_up_and_is_cleared(project):
    queue = Queue(store_of(project))
    post_head(project)
    for name in ("1.claim", "another-installation.index", "unread.done"):
        (queue.folder / name).touch()
    backdate(queue.folder, -3600)  # as if their owners were alive and waiting
    assert "price * 2" in project.run("source", "levy", timeout=120).stdout
    backdate(queue.folder, 3600)
    assert project.run("gc").returncode == 0
    assert leftovers(project) == []


@posix_only
def test_the_store_deleted_under_a_builder(project, home):
    post_head(project)
    first = start_builder(store_of(project))
    paused = working_builder(project, home)
    paused.suspend()
    project.git("clean", "-qfdx")
    project.commit({"main.py": function("main")})
    assert indexed(Scrooge(project.root)) == on_disk(project)
    paused.resume()
    first.wait()
    wait_for_head(project, home)
    assert project.git("status", "--porcelain") == ""


def test_a_failed_background_build_shows_in_status(project, home):
    blob = project.git("rev-parse", "HEAD:main.py")
    loose = project.root / ".git/objects" / blob[:2] / blob[2:]
    loose.rename(home / "blob")
    post_head(project)
    start_builder(store_of(project)).wait()
    assert "last build failed: cannot read main.py" in Scrooge(project.root).ask(Status()).content
    (home / "blob").rename(loose)
    assert indexed(Scrooge(project.root)) == FILES
    assert status(project)["last_build_error"] is None


def test_a_job_left_from_before_a_move_is_no_failure(project, tmp_path):
    post_head(project)
    copy = Repo(shutil.copytree(project.root, tmp_path / "copy"))
    start_builder(store_of(copy)).wait()
    moved = Repo(project.root.rename(tmp_path / "moved"))
    start_builder(store_of(moved)).wait()
    for each in (copy, moved):
        assert status(each)["last_build_error"] is None and leftovers(each) == []
    assert not project.root.exists()


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_upgrade_under_a_running_server(tmp_path, home, monkeypatch, request, is_committed):
    set_personal(home)
    repo = Repo.create(tmp_path / "repo")
    (repo.commit if is_committed else repo.write)(FILES)
    request.addfinalizer(fingerprint.engine.cache_clear)
    with monkeypatch.context() as patch:  # this process started before the format changed
        patch.setattr(fingerprint, "FORMAT", 0)
        fingerprint.engine.cache_clear()
        fingerprint.engine()
    with pytest.raises(ScroogeError, match=r"upgraded.*restart"):
        indexed(Scrooge(repo.root))
    assert "price * 2" in repo.run("source", "levy").stdout


def test_no_network_and_no_model(project, home, monkeypatch):
    set_personal(home, vectors=True)
    monkeypatch.setenv("HF_HUB_CACHE", os.fspath(home / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    answer = Scrooge(project.root).ask(Search(query="levy price"))
    assert answer.data["results"][0]["symbolName"] == "levy"
    assert any("lexical ranking" in note for note in answer.notes)
    wait_until(lambda: "cannot download" in status(project)["model_error"])
    assert status(project)["last_build_error"] is None
