"""The scorer of `benchmarks/callers.py`, on facts written by hand."""

import subprocess
import sys
from pathlib import Path

import pytest
from callers_facts import Facts, Place

SCORER = Path(__file__).parents[1] / "benchmarks" / "callers.py"


def rows(text):
    return ["\t".join(line.split()) for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("place", "text", "verdict"),
    [
        ("a.c:10", "", "true"),
        ("a.c:11", "", "dispatch"),
        ("a.c:12", "", "unjudged"),  # the compiler cannot tell
        ("a.c:13", "", "unjudged"),  # through a macro
        ("a.c:14", "", "false"),
        ("a.c:15", "", "false"),  # what it cannot tell has another name
        ("a.c:21", "draw();", "unjudged"),
        ("a.c:21", "redraw();", "false"),
        ("unread.c:1", "draw();", "unjudged"),
    ],
)
def test_only_what_the_compiler_saw_is_judged(place, text, verdict):
    facts = Facts(
        rows("""
        read a.c
        function a.c:1 draw base
        function a.c:2 uncalled
        call a.c:10 draw a.c:1
        call a.c:11 draw base
        call a.c:12 draw
        hidden a.c:13 a.c:1
        call a.c:14 draw elsewhere
        call a.c:15 paint
        skipped a.c 20 22
        """)
    )
    [function] = facts.called()
    assert facts.verdict(function, Place.parse(place), text) == verdict


def test_a_bad_fact_is_named():
    with pytest.raises(ValueError, match="line 2 is no fact"):
        Facts(["read\ta.c", "call\tnowhere\tdraw"])


def test_each_kind_of_disagreement_is_counted_and_explained(repo, tmp_path):
    source = """
        def draw(): pass
        class Pen:
            def lift(self): pass
        draw()
        draw()
        def use(first, second):
            first.lift()
            second.lift()
            print()
    """
    revision = repo.commit({"a.py": source})
    # These facts are untrue on purpose: line 5 is denied, and line 9 is made up.
    facts = f"""
        revision {revision}
        read a.py
        function a.py:1 draw
        function a.py:3 lift
        call a.py:4 draw a.py:1
        call a.py:7 lift a.py:3
        call a.py:8 lift elsewhere
        call a.py:9 print a.py:1
    """
    (path := tmp_path / "a.facts").write_text("\n".join(rows(facts)))
    command = [sys.executable, SCORER, repo.root, path, "--explain"]
    said = " ".join(subprocess.check_output(command, text=True).split())
    for expected in (
        "precision of resolved 0.5000 (1/2)",
        "recall of resolved 0.3333 (1/3)",
        "true calls listed 0.6667 (2/3)",
        "noise in possible 0.5000 (1/2)",
        "## wrong: f(), no call of that name (1) draw a.py:1 a.py:5 draw()",
        "## missed: by another name (1) draw a.py:1 a.py:9 print()",
        "## unproved: x.f() (1) lift a.py:3 a.py:7 first.lift()",
        "## noise: x.f(), calls a dependency or a variable (1) lift a.py:3 a.py:8 second.lift()",
    ):
        assert expected in said
    assert not (repo.root / ".scrooge").exists()
