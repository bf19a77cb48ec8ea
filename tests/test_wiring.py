"""Callers are found through what manifests say, and through aliases, wrappers and lazy imports."""

import pytest
from test_resolver import callers, expectations
from wiring_cases import CASES

pytestmark = pytest.mark.usefixtures("inline_builder")


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    repo.commit(CASES[case])
    expected = expectations(CASES[case])
    assert expected
    assert {symbol: callers(repo, symbol) for symbol in expected} == expected
