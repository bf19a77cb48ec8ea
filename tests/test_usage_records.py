"""Writing usage records: many writers, a bounded size, and no failure that reaches a request."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from scrooge.indexer.git.repository import Repository
from scrooge.query.usage.history import Period, read_calls, read_observations
from scrooge.query.usage.log import Log
from scrooge.query.usage.records import CALLS, note_named, observe, record_call, was_named
from scrooge.query.usage.summary import summarize

SHOP = Repository(Path("/projects/shop"))
ALL = Period.named("all")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def record(paths=(), **details):
    record_call(
        SHOP,
        tool="search",
        channel="cli",
        duration_ms=1,
        tokens_sent=10,
        tokens_raw=50,
        paths=paths,
        details=details,
    )


@posix_only
def test_concurrent_writers_lose_nothing_across_rotations(home):
    script = (
        "import sys; from scrooge.query.usage.log import Log\n"
        "log = Log('race', 50_000, 1000)\n"
        "for n in range(300): log.append({'id': f'{sys.argv[1]}-{n}', 'pad': 'x' * (n * 20)})"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, str(n)]) for n in range(8)]
    assert [each.wait() for each in writers] == [0] * 8
    ids = [each["id"] for each in Log("race", 50_000, 1000).records()]
    assert len(ids) == len(set(ids)) == 8 * 300
    assert len(list((home / ".scrooge").iterdir())) > 50


def test_size_is_bounded_and_the_newest_records_stay(home):
    log = Log("small", 1000, 2)
    for number in range(500):
        log.append({"n": number})
    kept = [each["n"] for each in log.records()]
    assert kept == list(range(500 - len(kept), 500))
    assert 2000 <= sum(path.stat().st_size for path in (home / ".scrooge").iterdir()) < 3200


def test_a_long_query_is_cut():
    record(query="x" * 10_000)
    assert CALLS.path.stat().st_size < 1300


@posix_only
def test_only_the_owner_can_read(home):
    record(paths=["a.py"])
    observe({"repo": "/projects/shop"})
    folder = home / ".scrooge"
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0] * 4


def test_an_unusable_home_raises_nothing(home):
    (home / ".scrooge").write_text("a file")
    record(paths=["a.py"])
    observe({"repo": "/projects/shop"})
    assert not was_named(SHOP, "a.py")


@pytest.mark.parametrize(
    "damage",
    [
        b'{"format":1,"time":17',
        b"\0\xff\xfe\n",
        b"[1]\n",
        b'{"time":1e99,"tool":"map","tokensSent":1}\n',
        b'{"time":5,"tool":"map","tokensSent":"many"}\n',
    ],
)
def test_a_damaged_line_costs_no_other_record(damage):
    record()
    with CALLS.path.open("ab") as file:
        file.write(damage)
    record()
    assert [call.sent for call in read_calls(None, ALL)] == [10, 10]


def test_a_file_stays_named_for_half_an_hour_in_its_own_worktree(monkeypatch):
    record(paths=["src/a.py", "caf\udce9.py"])
    note_named(Repository(Path("/projects/other")), ["b.py"])
    assert was_named(SHOP, "caf\udce9.py")
    assert not was_named(SHOP, "a.py")
    assert not was_named(SHOP, "b.py")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 29 * 60)
    assert was_named(SHOP, "src/a.py")
    monkeypatch.setattr(time, "time", lambda: now + 31 * 60)
    assert not was_named(SHOP, "src/a.py")


@posix_only
def test_records_of_format_1_open_whole(home):
    shutil.copytree(Path(__file__).parent / "data/format-1/usage", home / ".scrooge")
    calls, seen = read_calls(SHOP, ALL), read_observations(SHOP, ALL)
    assert (len(calls), len(seen)) == (4, 5)
    assert calls[0] == (
        *(1797400000, "/projects/shop", "search", "mcp", "model-a", 12.5, 400, 4000),
        *("où est le panier", 8, {"lexical": 2, "vector": 1, "both": 5}, "source"),
    )
    summary = summarize(SHOP, ALL, calls, seen)
    assert (summary["measure"], summary["earlier"]) == ("source", None)
    assert summary["totals"] == {
        "totalCalls": 4,
        "tokensDelivered": 1050,
        "rawEquivalent": 5400,
        "tokensSaved": 4350,
        "savingsPct": 80.6,
    }
    assert summary["searchInsights"] == {
        "callCount": 2,
        "avgResults": 5,
        "avgTokens": 300,
        "sourceMixPct": {"lexical": 40, "vector": 10, "both": 50},
    }
    assert summary["coverage"] == {
        "coveragePct": 57.1,
        "scroogeCalls": 4,
        "nativeCalls": 3,
        "codeReads": {"total": 2, "guided": 1, "blind": 1},
        "grepBypasses": [{"selector": "checkout", "count": 1}],
        "bypassReasons": [{"reasonCode": "final_verification", "count": 1}],
    }
