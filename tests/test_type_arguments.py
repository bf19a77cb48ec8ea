"""A symbol may be written with its type arguments, as the source has it."""

import pytest

from scrooge.query.arguments.syntax import name_parts
from scrooge.query.tools.impact import Impact


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("Map<String, List<a.Row>>.save", ["Map", "save"]),
        ("Vec::<u8>::new", ["Vec", "new"]),
        ("Box<() -> Unit>.run<T>()", ["Box", "run"]),
        ("Set[T].Add", ["Set", "Add"]),
        ("String?.trim", ["String", "trim"]),
        ("Point::operator<=>", ["Point", "operator<=>"]),
        ("Point#<=>", ["Point", "<=>"]),
        ("Cart#empty?", ["Cart", "empty?"]),
    ],
)
def test_type_arguments_are_no_part_of_a_name(written, parts):
    assert name_parts(written) == parts


def test_they_choose_among_extensions(repo, inline_builder):
    source = "class Row\nclass Cell\nfun List<Row>.save() {}\nfun List<Cell>.save() {}\n"
    repo.commit({"a.kt": source})
    assert "List.save a.kt:4" in repo.ask(Impact(symbol="List<Cell>.save")).content
    assert "(2 definitions)" in repo.ask(Impact(symbol="List<T>.save")).content
