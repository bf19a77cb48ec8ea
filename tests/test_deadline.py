"""A request's time limit and its cancellation, on a clock that the tests move."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event

import pytest
from filelock import FileLock

from scrooge.query import deadline
from scrooge.query.api import Scrooge
from scrooge.query.deadline import CancelledError, TimeLimitError, check_deadline
from scrooge.query.index import session
from scrooge.query.tools.base import Draft, Request
from scrooge.query.tools.lookup import Lookup

pytestmark = pytest.mark.usefixtures("inline_builder")
FILES = {"a.py": "def f(): ...\nf()\n"}


class Clock:
    """Moves by `step` each time that it is read."""

    now = step = 0

    def __call__(self):
        self.now += self.step
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(deadline, "monotonic", clock := Clock())
    return clock


@dataclass(frozen=True, kw_only=True)
class Runs(Request):
    tool = "status"
    work: object

    def run(self, call):
        self.work()
        return Draft({}, "done")


def forever():
    while True:
        check_deadline()


def test_a_long_tool_stops_with_an_error_that_names_the_setting(repo, clock):
    clock.step = 1
    with pytest.raises(TimeLimitError, match=r"20 s \(the request_seconds setting\)"):
        repo.ask(Runs(work=forever))
    check_deadline()  # the limit ended with the request


def test_a_search_for_a_files_users_that_is_cut_short_still_answers(repo, clock):
    repo.commit({"lib/keys.py": "x = 1\n"} | {f"m{n}.py": "import lib.keys\n" for n in range(40)})
    clock.step = 1
    assert "incomplete" in repo.ask(Lookup(symbol="lib/keys.py")).content


def test_building_the_index_does_not_count(repo, clock):
    repo.write(FILES)

    def slow(*step):
        clock.now += 1000

    answer = Scrooge(repo.root, progress=slow).ask(Lookup(symbol="f"))
    assert clock.now >= 1000
    assert len(answer.data["usages"]) == 1
    assert "request_seconds" not in answer.content


def test_a_waiting_call_reports_and_either_call_can_be_cancelled(repo):
    repo.commit(FILES)
    running, first, second, stages = Event(), Event(), Event(), []

    def progress(stage, done, total):
        stages.append(stage)
        second.set()

    scrooge = Scrooge(repo.root, progress=progress)
    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(scrooge.ask, Runs(work=lambda: (running.set(), forever())), None, first)
        running.wait()
        with pytest.raises(CancelledError):
            scrooge.ask(Lookup(symbol="f"), cancelled=second)
        first.set()
        assert isinstance(long.exception(), CancelledError)
    assert stages == ["Waiting for another request"]
    assert scrooge.ask(Lookup(symbol="f")).found


def test_a_cancelled_overlay_is_built_by_the_next_call(repo):
    repo.write({f"m{n}.py": "def f(): ...\n" for n in range(5)})
    cancelled = Event()
    scrooge = Scrooge(repo.root, progress=lambda *step: cancelled.set())
    with pytest.raises(CancelledError):
        scrooge.ask(Lookup(symbol="f"), cancelled=cancelled)
    assert scrooge.ask(Lookup(symbol="f")).data["totalDefinitions"] == 5


def test_waiting_for_the_overlay_of_another_process_can_be_cancelled(repo, monkeypatch):
    monkeypatch.setattr(session, "LARGE_OVERLAY", 0)
    repo.write(FILES)
    cancelled = Event()
    scrooge = Scrooge(repo.root, progress=lambda *step: cancelled.set())
    scrooge.session.store.prepare()
    with FileLock(scrooge.session.store.worktree / "overlay.lock"), pytest.raises(CancelledError):
        scrooge.ask(Lookup(symbol="f"), cancelled=cancelled)
