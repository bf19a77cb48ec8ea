"""The descriptions of standard libraries, and the notation of typed expressions."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrooge.indexer.extract.references.compounds import compound, groups_of
from scrooge.indexer.languages import LANGUAGES, family_of
from scrooge.query.resolver.library import described, library_of

FAMILIES = sorted({each for each in map(family_of, LANGUAGES) if library_of(each).types})


@pytest.mark.parametrize("family", FAMILIES)
def test_every_line_of_a_library_is_read(family):
    library = library_of(family)
    for type in (*library.types.values(), library.functions):
        assert all(map(described, type.parents)), f"{type.name} has an undescribed supertype"
        lines = type.body.splitlines()
        names = set(re.findall(r"\w+", type.body))
        assert sum(len(type.members(name)) for name in names) >= len(lines), type.name


def test_a_library_tells_types_of_one_name_apart():
    library = library_of("jvm")
    assert library.find("java.util.List") is library.find("List") is not None
    assert library.find("Map.Entry") is not None
    assert library.find("java.awt.List") is None
    assert library.instance("MutableList").type == "List"


STEPS = st.recursive(
    st.sampled_from(["a", "B", "!", "?", "()", "[]", "<", "*"]),
    lambda inner: st.builds(
        lambda head, groups: compound(head, *groups),
        st.sampled_from(["", "!", "<", "|"]),
        st.lists(st.lists(st.lists(inner, min_size=1).map(" ".join), max_size=3), max_size=3),
    ),
    max_leaves=8,
)


@given(st.lists(st.lists(st.lists(STEPS, min_size=1).map(" ".join), max_size=3), max_size=3))
def test_a_compound_is_one_step_that_gives_back_its_items(groups):
    step = compound("!", *groups)
    assert " " not in step
    assert groups_of(step, len(groups)) == tuple(map(tuple, groups))
