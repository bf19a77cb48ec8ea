"""`statistics` as text, JSON and a page, and `export`."""

import csv
import html
import io
import json
import re
import subprocess
import time
from unittest import mock

import pytest
from support import Repo, program

from scrooge.indexer.git.repository import find_repository
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.statistics import Statistics
from scrooge.query.usage.records import observe, record_call

SCRIPT = "<script>alert(1)</script>"


def record(repo, tool="search", sent=100, raw=1000, days_ago=0, channel="mcp", **details):
    with mock.patch("time.time", return_value=time.time() - days_ago * 86400):
        record_call(
            find_repository(repo.root),
            tool=tool,
            channel=channel,
            duration_ms=5,
            tokens_sent=sent,
            tokens_raw=raw,
            paths=[],
            details=details,
        )


def test_real_calls_are_counted_by_channel_and_model(repo, monkeypatch):
    repo.commit({".scrooge.toml": "vectors = false", "a.py": "def total(): pass\n"})
    sent = repo.run("grep", "total").stdout
    monkeypatch.setenv("SCROOGE_MODEL", "model-a")
    repo.ask(Grep(pattern="total"))
    data = repo.json("statistics")
    assert [row["channel"] for row in data["channels"]] == ["api", "cli"]
    assert data["channels"][1]["tokensSent"] == pytest.approx(len(sent) / 4, abs=1)
    assert [row["model"] for row in data["models"]] == ["model-a", "unknown"]
    assert [(row["tool"], row["callCount"]) for row in data["usageByTool"]] == [("grep", 2)]


@pytest.mark.parametrize(("period", "calls"), [("today", 1), ("week", 2), ("month", 3), ("all", 4)])
def test_periods(repo, period, calls):
    for days_ago in (0, 3, 20, 400):
        record(repo, days_ago=days_ago)
    assert repo.ask(Statistics(period=period)).data["totals"]["totalCalls"] == calls


def test_worktrees_share_their_figures_and_repositories_do_not(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    record(Repo(tmp_path / "linked"))
    record(Repo.create(tmp_path / "repo2"))
    assert repo.ask(Statistics()).data["totals"]["totalCalls"] == 1


def test_a_loss_is_shown_as_one(repo):
    record(repo, "source", sent=1500, raw=1000)
    assert "Saved -500 tokens (-50.0%)" in repo.ask(Statistics()).content


def test_nothing_recorded_claims_nothing_and_builds_nothing(repo):
    answer = repo.ask(Statistics())
    assert "no calls recorded" in answer.content
    assert answer.data["coverage"]["coveragePct"] is None
    assert not (repo.root / ".scrooge" / "segments").exists()


def test_the_smallest_budget_keeps_the_total(repo):
    for tool in ("search", "source", "lookup", "deps", "impact", "skeleton"):
        record(repo, tool)
    content = repo.ask(Statistics(token_budget=100)).content
    assert len(content) <= 400
    assert "Saved 5,400 tokens" in content
    assert content.endswith("more lines: give a larger budget]")
    assert repo.ask(Statistics()).data["totals"]["totalCalls"] == 6


def test_export_filters_and_anonymizes(repo, tmp_path):
    record(repo, query="secret plan", results=3)
    record(repo, "map", raw=None)
    record(repo, days_ago=10)
    record(Repo.create(tmp_path / "other"))

    def export(*options):
        return [json.loads(line) for line in repo.run("export", *options).stdout.splitlines()]

    (row,) = export("--period", "week", "--tool", "scrooge_search")
    assert (row["query"], row["results"], row["tokensSaved"]) == ("secret plan", 3, 900)
    rows = export("--anonymize", "--all-repos")
    assert [row["repo"] for row in rows] == ["repo-1", "repo-1", "repo-1", "repo-2"]
    assert "secret" not in str(rows)
    assert repo.run("export", "--tool", "deps").returncode == 1


def test_csv_cells_are_never_formulas(repo):
    formulas = ["=SUM(A1)", "+1", "-1+2", "@cmd", " =1", "\t=1"]
    plain = ['a,"b"\n=c', "x;=1"]
    for query in formulas + plain:
        record(repo, sent=1200, query=query)
    rows = list(csv.DictReader(io.StringIO(repo.run("export", "--format", "csv").stdout)))
    assert [row["query"] for row in rows] == [f"'{each}" for each in formulas] + plain
    assert rows[0]["tokensSaved"] == "-200"


def test_a_page_that_cannot_be_written_is_one_line(repo):
    done = repo.run("statistics", "--html", "missing/page.html")
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "cannot write" in done.stderr


MEASURE = """
<iframe style="width: %dpx" srcdoc="%s" onload="
  const page = this.contentDocument;
  const boxes = selector => [...page.querySelectorAll(selector)].map(
    each => each.getBoundingClientRect().toJSON());
  document.querySelector('pre').textContent = JSON.stringify({
    text: page.body.innerText,
    active: page.querySelectorAll('script, [src], [href]').length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    days: boxes('#days .bar'),
    tools: boxes('#tools .bar'),
  })"></iframe>
"""


def open_in_browser(page, width):
    """What Chromium lays out for the page in a frame of this width."""
    frame = page.with_name("frame.html")
    source = html.escape(page.read_text(encoding="utf-8"))
    frame.write_text("<meta charset=utf-8><pre></pre>" + MEASURE % (width, source), "utf-8")
    command = [
        program("chromium", "chromium-browser", "google-chrome"),
        *("--headless", "--no-sandbox", "--disable-background-networking"),
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={page.with_name('profile')}",
        *("--dump-dom", frame.as_uri()),
    ]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", done.stdout, re.DOTALL)[1]))


@pytest.mark.parametrize("width", [360, 1100])
def test_the_page_in_a_browser(tmp_path, monkeypatch, width):
    repo = Repo.create(tmp_path / "R&D café")
    monkeypatch.setenv("SCROOGE_MODEL", f"<img src=x>{SCRIPT}")
    record(repo, raw=4100, days_ago=4)
    record(repo, "lookup", raw=2100, days_ago=2)
    record(repo, "source", sent=2000)
    observe({"repo": str(repo.root), "action": "grep", "selector": SCRIPT + "x" * 200})
    assert repo.run("statistics", "--html", tmp_path / "page.html").returncode == 0

    page = open_in_browser(tmp_path / "page.html", width)
    assert (page["active"], page["overflow"]) == (0, 0)
    assert page["text"].count(SCRIPT) == 2
    assert "R&D café" in page["text"]
    assert "Tokens saved\n5,000" in page["text"]
    for chart, size in (("days", "height"), ("tools", "width")):
        big, middle, loss = (bar[size] for bar in page[chart])
        assert loss > 10
        assert [big / loss, middle / loss] == pytest.approx([4, 2], rel=0.02)
    gain, _, loss = page["days"]
    assert loss["top"] == pytest.approx(gain["bottom"], abs=0.5)
