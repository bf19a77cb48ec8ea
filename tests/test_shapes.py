"""Right answers at linear cost on generated code, and partial ones past the time limit."""

import cProfile
from itertools import count

import pytest
from shapes import SHAPES, TOOLS, cold_call

from scrooge.indexer.settings import Settings
from scrooge.query import deadline
from scrooge.query.api import Scrooge

pytestmark = pytest.mark.usefixtures("inline_builder")


def function_calls(scrooge, request):
    call = cold_call(scrooge, budget=100)  # both sizes fill it, so layout costs them the same
    with cProfile.Profile() as profile:
        request.run(call)
    return sum(each.callcount for each in profile.getstats())


@pytest.mark.parametrize("name", SHAPES)
def test_every_call_is_found_and_work_grows_linearly(repo, name):
    shape, scrooge, work = SHAPES[name], Scrooge(repo.root), []
    for n in (50, 100):
        repo.write(shape.files(n))
        work.append({t: function_calls(scrooge, make(shape.symbol)) for t, make in TOOLS.items()})
    assert scrooge.ask(TOOLS["callers"](shape.symbol)).data["total"] == 100
    assert {tool for tool in TOOLS if work[1][tool] > 2.4 * work[0][tool]} == set()


@pytest.mark.parametrize("name", ["python-inherited", "python-import-chain"])
def test_no_chain_is_too_deep(repo, name):
    repo.write(SHAPES[name].files(500))
    assert ": 500 calls\n" in repo.ask(TOOLS["callers"](SHAPES[name].symbol)).content


@pytest.mark.parametrize("tool", ["lookup", "callers", "deps", "impact"])
def test_a_partial_answer_says_so_and_spoils_no_later_one(repo, monkeypatch, tool):
    repo.write(SHAPES["python-inherited"].files(30))
    request = TOOLS[tool]("C0.f")
    whole, totals = repo.ask(request).data, set()
    monkeypatch.setattr(deadline, "monotonic", count().__next__)
    for ticks in (1, 40, 200):
        # Equal settings share a snapshot and its caches, so only the clock may differ.
        scrooge, settings = Scrooge(repo.root), Settings(request_seconds=ticks)
        answer = scrooge.ask(request, settings)
        assert "incomplete" in answer.content and "request_seconds" in answer.content
        assert "traced to it" not in answer.content
        totals.add(answer.data["total"])
        with monkeypatch.context() as frozen:
            frozen.setattr(deadline, "monotonic", lambda: 0)
            assert scrooge.ask(request, settings).data == whole
    assert min(totals) == 0 < max(totals) < whole["total"]
