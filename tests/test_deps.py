"""The answers of `deps`."""

import pytest
from navigation_support import FILES, pairs

from scrooge.query.tools.deps import Deps
from scrooge.query.tools.lookup import Lookup

pytestmark = pytest.mark.usefixtures("inline_builder")


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    repo.ask(Lookup(symbol="Stack"))  # so that no answer has a notice of reindexing
    return repo


def test_deps_in_both_directions(shop):
    found = shop.ask(Deps(symbol="Stack.pop")).data
    resolved = [each for each in found["forward"] if each["certainty"] == "resolved"]
    assert pairs(resolved, "symbol", "path", "kind") == {("check", "stack.py", "function")}
    assert pairs(found["reverse"], "symbol", "relation", "certainty") == {
        ("drain", "call", "resolved"),
        ("Bounded.pop", "override", "resolved"),
        ("guess", "call", "possible"),
    }
    found = shop.ask(Deps(symbol="Stack", direction="reverse")).data
    assert found["forward"] == []
    assert {("Bounded", "subtype"), ("Tiny", "subtype")} < pairs(
        found["reverse"], "symbol", "relation"
    )
    forward = shop.ask(Deps(symbol="Bounded.pop", direction="forward")).data["forward"]
    assert pairs(forward, "symbol", "relation") == {("Stack.pop", "override")}
