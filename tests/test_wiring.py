"""Callers are found through what manifests say, and through aliases, wrappers and lazy imports."""

import random

import pytest
from test_resolver import callers, expectations
from wiring_cases import CASES

from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge
from scrooge.query.resolver.references import resolve
from scrooge.query.resolver.resolver import Resolver
from scrooge.query.resolver.values import symbols_of

pytestmark = pytest.mark.usefixtures("inline_builder")


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    repo.commit(CASES[case])
    expected = expectations(CASES[case])
    assert expected
    assert {symbol: callers(repo, symbol) for symbol in expected} == expected


@pytest.mark.parametrize("case", ["c++ constructors", "rust module paths", "rust editions"])
def test_meanings_do_not_depend_on_the_order_of_questions(repo, case):
    repo.commit(CASES[case])

    def meanings(seed):
        session = Scrooge(repo.root).session
        resolver = Resolver(session.snapshot(load_settings(session.repo), None, []))
        refs = [(file, ref) for file in resolver.snapshot.files for ref in file.refs]
        random.Random(seed).shuffle(refs)
        values = {(f.path, ref): resolve(resolver, ref, resolver.outline(f)) for f, ref in refs}
        return {key: [each.id for each in symbols_of(value)] for key, value in values.items()}

    first = meanings(0)
    assert any(first.values())
    assert all(meanings(seed) == first for seed in range(1, 8))
