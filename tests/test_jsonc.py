"""Edits to JSON text change one value and nothing else."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrooge.indexer.base import jsonc

TRICKY = st.sampled_from(["a", "b", "//", "/* x */", ",]", '"', "\\", "é", "http://x"])
VALUES = st.recursive(
    st.none() | st.integers() | TRICKY,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY, inner, max_size=3),
    max_leaves=8,
)
GAPS = st.sampled_from(["", " ", "\n  ", "\r\n\t", ' // note, "x" }\n', " /* note, ] */ "])


@st.composite
def documents(draw):
    """An object, and its text with comments and trailing commas wherever they may stand."""

    def write(value):
        if not isinstance(value, dict | list):
            return draw(GAPS) + json.dumps(value) + draw(GAPS)
        if isinstance(value, dict):
            items = [f"{write(key)}:{write(each)}" for key, each in value.items()]
        else:
            items = [write(each) for each in value]
        opener, closer = "{}" if isinstance(value, dict) else "[]"
        trailing = "," if items and draw(st.booleans()) else ""
        return draw(GAPS) + opener + ",".join(items) + trailing + draw(GAPS) + closer + draw(GAPS)

    value = draw(st.dictionaries(TRICKY, VALUES, max_size=4))
    return value, write(value)


@given(documents())
def test_adding_then_deleting_keeps_values_and_comments(document):
    value, text = document
    added = jsonc.put(text, ("servers", "new", -1), {"x": [1]})
    assert jsonc.parse(added) == value | {"servers": {"new": [{"x": [1]}]}}
    undone = jsonc.delete(added, ("servers", "new", 0))
    assert jsonc.parse(undone) == value
    assert added.count("note") == undone.count("note") == text.count("note")


@given(documents(), st.data())
def test_any_member_can_be_deleted(document, data):
    value, text = document
    if value:
        key = data.draw(st.sampled_from(list(value)))
        del value[key]
        assert jsonc.parse(jsonc.delete(text, [key])) == value


@given(st.dictionaries(TRICKY, VALUES, min_size=1), st.sampled_from([2, 4, "\t"]))
def test_an_addition_follows_the_indentation(value, indent):
    added = jsonc.put(json.dumps(value, indent=indent), ("new", "inner"), [1])
    assert added == json.dumps(value | {"new": {"inner": [1]}}, indent=indent)
    assert jsonc.delete(added, ("new", "inner")) == json.dumps(value, indent=indent)


@pytest.mark.parametrize("text", ["{,}", '{"a": [1,,]}', '{"a": 1', '{"a": 1} /* open', "{} {}"])
def test_broken_text_is_refused(text):
    with pytest.raises(ValueError):
        jsonc.parse(text)
