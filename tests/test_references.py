"""Extraction of references and bindings, from one file alone."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from resolver_cases import CASES

from scrooge.indexer.extract.file import extract
from scrooge.indexer.languages import dialect_for

SAMPLES = sorted(
    (path, textwrap.dedent(text))
    for case in CASES.values()
    for path, text in case.items()
    if len(text) > 150
)


def extracted(path, text):
    return extract(textwrap.dedent(text), dialect_for(path))


def uses(path, text):
    return {(ref.name, ref.role, ref.receiver) for ref in extracted(path, text).refs}


def test_locals_are_replaced_by_what_they_hold():
    source = """
        def f(db: Db, plain):
            rows = db.query().all
            for row in rows:
                row.save(plain, key=1)  # not a name
            return "nor this"
    """
    assert uses("a.py", source) == {
        ("Db", "type", ""),
        ("query", "call", "Db !"),
        ("all", "other", "Db ! query ()"),
        ("save", "call", "Db ! query () all []"),
        ("key", "other", "Db ! query () all [] save () ="),
    }


def test_a_quoted_annotation_is_a_type_and_a_literal_is_not():
    source = 'def f(a: "db.Row[int] | None", b: Literal["fast"]): a.save()'
    assert uses("a.py", source) == {
        ("Row", "type", "db"),
        ("Literal", "type", ""),
        ("save", "call", "db Row !"),
    }


def test_this_is_unknown_in_a_function_that_rebinds_it():
    source = """
        class A {
          run() {
            later(() => this.arrow());
            later(function () { this.plain() });
          }
        }
    """
    assert {("arrow", "call", "@"), ("plain", "call", "?")} < uses("a.js", source)


def test_a_variable_holds_any_value_that_a_branch_may_have_given_it():
    source = """
        function f(flag) {
          let x = new A();
          x.first();
          if (flag) {
            x = new B();
            x.second();
          }
          x.third();
          if (flag) x = new C();
          x.fourth();
        }
    """
    found = {name: receiver for name, _, receiver in uses("a.js", source) if receiver}
    assert found == {
        "first": "A !",
        "second": "B !",
        "third": "|(A.!,B.!;)",
        "fourth": "|(A.!,B.!,C.!;)",
    }


@pytest.mark.parametrize(
    "source",
    [
        "a" + ".b()" * 3000,
        "def f():\n" + "".join(f"    x{n + 1} = x{n}.next\n" for n in range(3000)),
        "def f():\n" + "    x = x.next()\n" * 3000,
    ],
    ids=["chain", "variables", "assignments"],
)
def test_long_chains_stay_short(source):
    found = extracted("a.py", source)
    assert found.refs
    assert max(len(ref.receiver) for ref in found.refs) < 300


@settings(max_examples=150)
@given(st.sampled_from(SAMPLES), st.data())
def test_broken_source_gives_references_within_the_file(sample, data):
    path, text = sample
    start = data.draw(st.integers(0, len(text)))
    text = text[:start] + data.draw(st.text("(){}<>.:\"'\né", max_size=3)) + text[start + 9 :]
    found = extracted(path, text)
    assert not found.problem
    for row in (*found.refs, *found.bindings):
        assert 1 <= row.line <= text.count("\n") + 1
    assert all(ref.name for ref in found.refs)
