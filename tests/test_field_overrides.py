"""The edges of `deps` to and from fields."""

import pytest

from scrooge.query.api import Deps

pytestmark = pytest.mark.usefixtures("inline_builder")

OVERRIDING = {
    "a.py": "class Cart:\n    limit = 3\n\nclass Big(Cart):\n    limit = 9\n",
    "a.kt": "interface Cart { val limit: Int }\nclass Big : Cart {\n  override val limit = 9\n}",
    "a.ts": "class Cart {\n  limit = 3;\n}\nclass Big extends Cart {\n  limit = 9;\n}\n",
}


def edges(repo, symbol, direction):
    found = repo.ask(Deps(symbol=symbol)).data[direction]
    return [(each["symbol"], each["relation"]) for each in found]


@pytest.mark.parametrize("path", OVERRIDING)
def test_a_field_overrides_that_of_its_base(repo, path):
    repo.commit({path: OVERRIDING[path]})
    assert edges(repo, "Cart.limit", "reverse") == [("Big.limit", "override")]
    assert edges(repo, "Big.limit", "forward") == [("Cart.limit", "override")]


def test_a_field_that_only_hides_another_overrides_nothing(repo):
    text = "class Cart {\n  int limit;\n}\nclass Big extends Cart {\n  int limit;\n}\n"
    repo.commit({"Cart.java": text})
    assert edges(repo, "Cart.limit", "reverse") == edges(repo, "Big.limit", "forward") == []


def test_a_function_uses_the_fields_that_it_reads(repo):
    repo.commit({"a.py": OVERRIDING["a.py"] + "\ndef room(cart: Cart):\n    return cart.limit\n"})
    assert "Cart.limit" in dict(edges(repo, "room", "forward"))


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ("open val limit = 3", "fun limit() = 9"),
        ("private val limit = 3", "val limit = 9"),
        ("open fun limit() = 3", "fun limit(n: Int) = 9"),
    ],
)
def test_a_shared_name_makes_no_override(repo, upper, lower):
    repo.commit({"a.kt": f"open class Cart {{\n{upper}\n}}\nclass Big : Cart() {{\n{lower}\n}}"})
    assert edges(repo, "Cart.limit", "reverse") == edges(repo, "Big.limit", "forward") == []


def test_a_static_method_overrides_only_that_of_an_interface(repo):
    text = """
        interface IMade { static abstract int Make(); }
        class Cart : IMade { public static int Make() => 1; }
        class Big : Cart { public static new int Make() => 2; }
    """
    repo.commit({"A.cs": text})
    assert edges(repo, "Cart.Make", "forward") == [("IMade.Make", "override")]
    assert edges(repo, "Cart.Make", "reverse") == []
