"""`scrooge eval`."""

import json
from math import log2

import pytest
from index_support import set_personal

from scrooge.indexer.errors import ScroogeError
from scrooge.query.evaluation import evaluate, read_cases, read_variant

FILES = {
    "tax.py": "def levy():\n    pass\n\n\ndef levy_twice():\n    pass\n" + "\n" * 20 + "RATE = 1\n",
    "cart.py": "class Cart:\n    def total(self):\n        return levy()\n",
}


@pytest.fixture
def queries(repo, home, inline_builder, tmp_path):
    set_personal(home)
    repo.commit(FILES)

    def write(*cases, encoding="utf-8", newline="\n"):
        path = tmp_path / "queries.jsonl"
        lines = (each if isinstance(each, str) else json.dumps(each) for each in cases)
        path.write_text("\n".join(lines), encoding=encoding, newline=newline)
        return path

    return write


def test_metrics_overall_and_by_tag(repo, queries):
    path = queries(
        {"query": "levy", "expected": ["cart.py", "gone.py"], "tags": ["third"]},
        {"query": "total", "expected": "./cart.py", "expected_symbols": ["Cart.total"]},
        {"query": "zebra", "repo": "repo", "expected": ["tax.py"], "tags": ["none"]},
    )
    report = evaluate(read_cases(path, repo.root), 5, {})
    ndcg = (1 / log2(4)) / (1 + 1 / log2(3))
    third = {"queries": 1, "mrr": 1 / 3, "ndcg": ndcg, "precision": 0.2, "recall": 0.5}
    assert report["byTag"]["third"] == pytest.approx(third, abs=1e-4)
    assert report["overall"]["ndcg"] == pytest.approx((ndcg + 1 + 0) / 3, abs=1e-4)
    assert report["missed"] == ["zebra"]
    assert "expected gone.py is not in the index" in report["notes"]


def test_a_span_is_hit_only_by_a_result_inside_it(repo, queries):
    span = {"path": "tax.py", "start_line": 5, "end_line": 6}
    path = queries({"query": "levy", "category": "change", "targets": [span]})
    assert evaluate(read_cases(path, repo.root), 5, {})["byTag"]["change"]["mrr"] == 0.5


def test_the_command_compares_settings_and_records_no_usage(repo, queries):
    path = queries({"query": "levy", "expected": ["cart.py"]})
    compare = "eval", path, "--k", 2, "--compare", "{}", '{"max_chunks_per_file": 1}'
    assert [each["overall"]["recall"] for each in repo.json(*compare)] == [0, 1]
    assert repo.run(*compare).stdout.split()[-4:] == ["+0.500", "+0.631", "+0.500", "+1.000"]
    assert repo.json("statistics")["totals"]["totalCalls"] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(repo, queries, encoding):
    case = {"query": "levy", "expected": ["tax.py"]}
    clean = read_cases(queries(case), repo.root)
    assert read_cases(queries(case, "", encoding=encoding, newline="\r\n"), repo.root) == clean


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "holds no queries"),
        ("{'query': 'a'}", "line 2: this is not a JSON object"),
        ({"expected": ["a"]}, "`query` is missing"),
        ({"query": "a"}, "nothing is expected"),
        ({"query": "a", "expected": [1]}, "give a list of strings"),
        ({"query": "a", "targets": [{"path": "a", "start_line": 3}]}, "target is malformed"),
        ({"query": "a", "expected": ["a"], "repo": "nowhere"}, "not a folder"),
    ],
)
def test_a_bad_line_is_named(repo, queries, line, message):
    with pytest.raises(ScroogeError, match=message):
        read_cases(queries("", line), repo.root)


def test_bad_settings_are_refused(repo, queries):
    cases = read_cases(queries({"query": "a", "expected": ["a"]}), repo.root)
    for variant, message in (("{x}", "cannot compare"), ('{"rrfK": 1}', "did you mean rrf_k")):
        with pytest.raises(ScroogeError, match=message):
            evaluate(cases, 5, read_variant(variant))
