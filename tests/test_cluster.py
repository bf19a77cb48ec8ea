"""Builds on a real Dask scheduler with two worker processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
from bundle_support import FILES, answers, build, local_answers, session_of
from support import program

from scrooge.indexer.build.workers import cluster as cluster_module
from scrooge.indexer.build.workers.cluster import ClusterExecutor
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.extract.parse import ParseJob
from scrooge.query.index import upkeep

MANY = {
    f"stock/item{number}.py": f"def price_{'x' * (number % 7)}(item):\n    return {number}\n"
    for number in range(150)
}


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        self._file = folder / "scheduler.json"
        self.processes = []
        self.scheduler = self._start("scheduler", "--port", "0")

    def _start(self, *arguments):
        common = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        process = subprocess.Popen(
            [program("dask"), *arguments, *common, "--scheduler-file", self._file],
            cwd=self._folder,  # far from any checkout
            env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self._folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process

    def add_workers(self, count):
        from distributed import Client

        workers = [self._start("worker", "--nthreads", "1", "--no-nanny") for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers

    @property
    def address(self):
        deadline = time.monotonic() + 120
        while not (self._file.exists() and self._file.read_text().rstrip().endswith("}")):
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.1)
        return json.loads(self._file.read_text())["address"]

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path):
    (tmp_path / "cluster").mkdir()
    with closing(Cluster(tmp_path / "cluster")) as cluster:
        yield cluster


def test_a_cluster_gives_the_answers_of_a_local_build(repo, cluster, tmp_path, monkeypatch):
    workers = cluster.add_workers(2)
    repo.commit(FILES)
    done = repo.run("build", "--scheduler", cluster.address)
    assert (done.returncode, done.stderr) == (0, "")
    assert any(psutil.Process(worker.pid).children() for worker in workers)  # their parsers
    assert answers(repo) == local_answers(repo, tmp_path / "local")

    # A file that takes too long ends a parser and not the Dask worker.
    slow = ParseJob(b"x = [1, 2, 3]\n" * 60_000, "python")
    with closing(ClusterExecutor(cluster.address)) as executor:
        ((late,),) = executor.parse([[slow]], 0.01)
    assert "parsing took over" in late.problem
    assert [worker.poll() for worker in workers] == [None, None]

    # One worker is killed midway, with tasks under way and results not yet fetched.
    monkeypatch.setattr("scrooge.indexer.build.workers.batches.BATCH_FILES", 1)
    repo.commit(MANY)
    with session_of(repo) as session, closing(ClusterExecutor(cluster.address)) as executor:
        session.progress = lambda stage, done, total: done == 20 and workers[0].kill()
        assert upkeep.build(session, executor=executor).notes == []
    assert workers[0].wait(10)
    assert answers(repo) == local_answers(repo, tmp_path / "later")


def test_a_cluster_that_cannot_work_is_a_clear_error(repo, cluster, monkeypatch):
    repo.commit(FILES)
    monkeypatch.setattr(cluster_module, "LOST_WORKERS_SECONDS", 0.5)
    with monkeypatch.context() as patch, pytest.raises(ScroogeError, match="no worker"):
        patch.setattr(cluster_module, "FIRST_WORKER_SECONDS", 0.5)
        ClusterExecutor(cluster.address)

    (worker,) = cluster.add_workers(1)
    with monkeypatch.context() as patch, pytest.raises(ScroogeError, match="another release"):
        patch.setattr(cluster_module, "engine", lambda: "other")
        ClusterExecutor(cluster.address)

    with closing(ClusterExecutor(cluster.address)) as executor:
        for process, reason in ((worker, "no worker"), (cluster.scheduler, "scheduler was lost")):
            process.kill()
            with pytest.raises(ScroogeError, match=reason):
                build(repo, executor=executor)
    assert build(repo).stats["filesProcessed"] == len(FILES)


@pytest.mark.parametrize("is_listening", [False, True], ids=["closed port", "silent port"])
def test_an_unreachable_scheduler_is_one_line(repo, is_listening):
    repo.commit(FILES)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if is_listening:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        done = repo.run("build", "--scheduler", address)
    assert done.returncode == 2
    assert done.stderr.startswith(f"scrooge: cannot reach a Dask scheduler at {address};")
    assert done.stderr.count("\n") == 1


def test_an_empty_address_and_a_missing_extra_are_named(monkeypatch):
    with pytest.raises(ScroogeError, match="is empty"):
        ClusterExecutor("")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ScroogeError, match="`dask` extra"):
        ClusterExecutor("")
