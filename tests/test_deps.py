"""The answers of `deps`."""

import pytest
from navigation_support import pairs

from scrooge.query.tools.deps import Deps

pytestmark = pytest.mark.usefixtures("inline_builder")


def test_deps_in_both_directions(shop):
    found = shop.ask(Deps(symbol="Stack.pop")).data
    resolved = [each for each in found["forward"] if each["certainty"] == "resolved"]
    assert pairs(resolved, "symbol", "path", "kind") == {
        ("check", "stack.py", "function"),
        ("Stack.items", "stack.py", "field"),
    }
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


def test_the_text_has_a_line_for_each_file(shop):
    assert shop.ask(Deps(symbol="Stack.pop", direction="reverse")).content.splitlines() == [
        "Stack.pop stack.py:7-8",
        "used by 3 symbols; ? is possible",
        "used by:",
        "app.py:5 drain, 15? guess",
        "stack.py:15 Bounded.pop (override)",
    ]


def test_depth_goes_further_and_names_the_way(shop):
    def further(**arguments):
        data = shop.ask(Deps(**arguments)).data
        nodes = [each for each in data["forward"] + data["reverse"] if "via" in each]
        return pairs(nodes, "symbol", "distance", "via")

    assert further(symbol="check", direction="reverse") == set()
    found = further(symbol="check", direction="reverse", depth=2)
    assert {("drain", 2, "Stack.pop"), ("test_pop", 2, "main")} <= found
    assert further(symbol="drain", direction="forward", depth=3) == {
        ("check", 2, "Stack.pop"),
        ("Stack.items", 2, "Stack.pop"),
        ("Bounded.pop", 2, "Stack.pop"),
    }


def test_no_users_never_stands_alone_while_a_string_or_template_has_the_name(shop):
    assert "named in" not in shop.ask(Deps(symbol="peek")).content
    shop.commit({"page.html": "<p>{{ stack.peek() }}</p>\n", "run.py": "getattr(s, 'peek')\n"})
    answer = shop.ask(Deps(symbol="peek", direction="reverse"))
    assert answer.content.endswith("on 2 lines:\nrun.py:1\npage.html:1")
    assert pairs(answer.data["mentions"], "path", "kind") == {
        ("run.py", "string"),
        ("page.html", "text"),
    }


def test_fields_and_constants_are_symbols_too(shop):
    limit = "LIMIT = 3\nclass Box:\n    size = LIMIT\ndef full(box: Box):\n    return box.size\n"
    shop.commit({"box.py": limit + "def main(box):\n    full(box)\n"})
    assert ("Box.size", "field") in pairs(
        shop.ask(Deps(symbol="full")).data["forward"], "symbol", "kind"
    )
    found = shop.ask(Deps(symbol="Box.size", depth=2)).data
    assert pairs(found["forward"], "symbol") == {("LIMIT",)}
    assert pairs(found["reverse"], "symbol") == {("full",), ("main",)}
    (path,) = shop.ask(Deps(symbol="main", to="Box.size")).data["paths"]
    assert [stop["symbol"] for stop in path["stops"]] == ["main", "full", "Box.size"]
