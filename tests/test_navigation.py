"""The answers of lookup, refs, callers, deps and impact."""

import json

import pytest

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.query.tools.deps import Deps
from scrooge.query.tools.impact import Impact
from scrooge.query.tools.lookup import Lookup, Refs

pytestmark = pytest.mark.usefixtures("inline_builder")

STACK = '''
class Stack:
    """Last in, first out."""

    def __init__(self):
        self.items = []

    def pop(self):
        return check(self.items).pop()

    def peek(self):
        return self.items[-1]


class Bounded(Stack):
    def pop(self):
        return super().pop()


class Tiny(Bounded):
    pass


def check(items):
    return items
'''
APP = """
from stack import Stack, check


def drain(stack: Stack):
    stack.pop()
    stack.pop()


def main():
    drain(Stack())
    return map(check, [])


def guess(thing):
    thing.pop()
"""
FILES = {
    "stack.py": STACK,
    "app.py": APP,
    "tests/test_main.py": "from app import main\n\ndef test_pop():\n    main()\n",
    "tests/test_other.py": "def test_nothing():\n    pass\n",
}


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    repo.ask(Lookup(symbol="Stack"))  # so that no answer has a notice of reindexing
    return repo


def pairs(rows, *keys):
    return {tuple(row[key] for key in keys) for row in rows}


def test_callers_are_grouped_with_the_possible_last(shop):
    assert shop.run("callers", "Stack.pop").stdout.splitlines() == [
        "Stack.pop stack.py:7",
        "3 resolved calls, 2 possible:",
        "app.py",
        " 5 drain: stack.pop()",
        "   6: stack.pop()",
        "stack.py:16 Bounded.pop: return super().pop()",
        "possible:",
        "app.py:15 guess: thing.pop()",
        "stack.py:8 Stack.pop: return check(self.items).pop()",
    ]


def test_lookup_has_exact_definitions_and_usages_by_role(shop):
    found = shop.ask(Lookup(symbol="pop")).data
    assert [each["symbol"] for each in found["definitions"]] == ["Stack.pop", "Bounded.pop"]
    assert found["usages"][0].get("target") == "Stack.pop"
    found = shop.ask(Lookup(symbol="Stack")).data
    assert "Last in, first out." in found["definitions"][0]["sketch"]
    assert pairs(found["usages"], "within", "role") == {
        ("", "import"),
        ("drain", "type"),
        ("main", "call"),
        ("Bounded", "inherit"),
    }
    assert shop.ask(Lookup(symbol="Stack", include_usages=False)).data["usages"] == []


def test_inherited_members_and_fields(shop):
    inherited = shop.ask(Lookup(symbol="Tiny.peek"))
    assert [each["symbol"] for each in inherited.data["definitions"]] == ["Stack.peek"]
    assert "Tiny inherits Stack.peek" in inherited.content
    field = shop.ask(Refs(symbol="Stack.items")).data["usages"]
    assert pairs(field, "line", "certainty") == {(5, "resolved"), (8, "resolved"), (11, "resolved")}


def test_an_empty_answer_says_what_is_known_of_the_name(shop):
    def callers(symbol):
        answer = shop.ask(Refs(symbol=symbol, role="call"))
        assert not answer.found
        return answer.content

    shop.write({"more.py": "def run(): ...\ndef get(): ...\nregister(run)\n{}.get(1)\n"})
    assert "1 other use: see refs" in callers("run")
    assert "means something else on 1 line" in callers("get")
    assert "grep also sees strings" in callers("peek")
    assert "No definition of drai is indexed. Similar: drain." in callers("drai")
    with pytest.raises(ScroogeError, match="lies in no definition"):
        callers("app.py:1")


def test_a_name_from_a_dependency_is_listed_by_name(shop):
    assert pairs(shop.ask(Refs(symbol="map")).data["usages"], "line", "certainty") == {
        (11, "possible")
    }


@pytest.mark.parametrize(("format", "budget"), [("text", 100), ("text", 300), ("json", 300)])
def test_pages_fit_the_budget_and_miss_nothing(shop, format, budget):
    callers = "".join(f"def user_{n}():\n    check({'1, ' * n})\n" for n in range(60))
    shop.commit({"many.py": f"from stack import check\n{callers}"})
    for request, field in ((Lookup, "usages"), (Deps, "reverse"), (Impact, "affected")):
        whole = shop.ask(request(symbol="check", token_budget=50_000)).data[field]
        seen, offset = [], 0
        while offset is not None:
            page = shop.ask(
                request(symbol="check", token_budget=budget, format=format, offset=offset)
            )
            assert count_tokens(page.content) <= budget
            assert format == "text" or json.loads(page.content)[field] == page.data[field]
            seen += page.data[field]
            offset = page.data["nextOffset"]
        assert seen == whole
        assert len(seen) > 60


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


def test_impact_of_a_symbol_by_distance(shop):
    found = shop.ask(Impact(symbol="Stack.pop", depth=3)).data
    assert {("drain", 1), ("main", 2), ("test_pop", 3)} < pairs(
        found["affected"], "symbol", "distance"
    )
    assert found["tests"] == ["tests/test_main.py"]
    near = shop.ask(Impact(symbol="Stack.pop", depth=1)).data["affected"]
    assert {each["distance"] for each in near} == {1}
    assert shop.json("impact", "Stack.pop", "--depth", 3)["affected"] == found["affected"]


def test_impact_of_uncommitted_work(shop):
    assert "Nothing has changed since HEAD" in shop.ask(Impact()).content
    edited = STACK.replace("def check(", "def verify(").replace("[-1]", "[0]")
    edited = edited.replace("(self):\n        return super", "(self, n):\n        return super")
    shop.write({"stack.py": f"# moved down\n\n{edited}", "notes.txt": "text\n"})
    found = shop.ask(Impact(depth=1)).data
    assert pairs(found["changed"], "symbol", "change") == {
        ("check", "removed"),
        ("verify", "added"),
        ("Bounded.pop", "signature"),
        ("Stack.peek", "body"),
    }
    assert {("Stack.pop", "resolved"), ("main", "resolved"), ("drain", "possible")} < pairs(
        found["affected"], "symbol", "certainty"
    )
    assert found["otherFiles"] == ["notes.txt"]


def test_impact_keeps_calls_that_no_longer_fit_a_signature(repo):
    source = "class A {\n  void put(int a) {}\n  void run() {\n    put(1);\n  }\n}\n"
    repo.commit({"A.java": source, "test/ATest.java": "class ATest {}\n"})
    repo.write({"A.java": source.replace("int a", "int a, int b")})
    found = repo.ask(Impact()).data
    assert pairs(found["affected"], "symbol", "line", "certainty") == {("A.run", 4, "resolved")}
    assert found["tests"] == ["test/ATest.java"]


def test_impact_follows_a_change_of_imports_alone(repo):
    core = "import json\nfrom fast import parse\ndef load(): parse()\ndef dump(): json.dumps()\n"
    repo.commit(
        {
            "fast.py": "def parse(): ...\n",
            "slow.py": "def parse(): ...\n",
            "core.py": core,
            "direct.py": "from fast import parse\ndef direct(): parse()\n",
            "test_through.py": "from core import parse\ndef test_it(): parse()\n",
        }
    )
    repo.write({"core.py": core.replace("fast", "slow")})
    found = repo.ask(Impact()).data
    assert {each["symbol"] for each in found["affected"]} == {"load", "test_it", "(top level)"}
    assert found["tests"] == ["test_through.py"]
    repo.write({"core.py": core.replace("import json", "import ujson as json")})
    assert pairs(repo.ask(Impact()).data["affected"], "symbol", "distance") == {("dump", 1)}


def test_impact_follows_a_changed_wildcard(repo):
    app = "import a.*\nfun main() {\n    run()\n}\nfun idle() {\n    main()\n}\n"
    repo.commit(
        {f"{name}.kt": f"package {name}\nfun run() {{}}\n" for name in "ab"} | {"App.kt": app}
    )
    repo.write({"App.kt": app.replace("a.*", "b.*")})
    affected = repo.ask(Impact()).data["affected"]
    assert pairs(affected, "symbol", "distance") == {("main", 1), ("idle", 2)}


def test_impact_reaches_tests_through_an_interface(repo):
    repo.commit(
        {
            "Store.java": "interface Store {\n  void put();\n}\n",
            "Disk.java": "class Disk implements Store {\n  public void put() {}\n}\n",
            "Shop.java": "class Shop {\n  void buy(Store store) { store.put(); }\n}\n",
            "test/BuyTest.java": "class BuyTest {\n  void buys() { new Shop().buy(null); }\n}\n",
        }
    )
    found = repo.ask(Impact(symbol="Disk.put")).data
    assert pairs(found["affected"], "symbol", "distance", "certainty") == {
        ("Shop.buy", 1, "possible"),
        ("BuyTest.buys", 2, "possible"),
    }
    assert found["tests"] == ["test/BuyTest.java"]


def test_impact_reaches_tests_through_special_methods_and_fixtures(repo):
    repo.commit(
        {
            "bag.py": "class Bag:\n    def __len__(self): ...\n    def unused(self): ...\n",
            "make.py": "from bag import Bag\ndef make(): return Bag()\n",
            "tests/conftest.py": "from make import make\n@fixture\ndef full(): return make()\n",
            "tests/test_size.py": "def test_size(full): assert len(full)\n",
        }
    )
    found = repo.ask(Impact(symbol="Bag.__len__")).data
    assert pairs(found["affected"], "symbol", "distance") == {("make", 1), ("full", 2)}
    assert found["tests"] == ["tests/test_size.py"]
    assert not repo.ask(Impact(symbol="Bag.unused")).data["affected"]


def test_callers_say_when_the_function_is_also_passed_as_a_value(repo):
    repo.commit({"a.py": "def tidy(): ...\ntidy()\non_exit(tidy)\n"})
    answer = repo.ask(Lookup(symbol="tidy", role="call")).content
    assert "1 resolved call (refs has 1 use as a value):" in answer


def test_naming_a_callable_instance_does_not_use_its_method(repo):
    source = "class App:\n    def __call__(self): ...\napp = App()\nprint(app)\napp()\n"
    repo.commit({"a.py": source, "b.py": "def run(context):\n    return context.app\n"})
    usages = repo.ask(Lookup(symbol="App.__call__")).data["usages"]
    assert pairs(usages, "path", "line") == {("a.py", 5)}


def test_impact_looks_past_the_depth_for_the_nearest_tests(repo):
    chain = "def f0(): ...\n" + "".join(f"def f{n + 1}(): f{n}()\n" for n in range(3))
    repo.commit({"chain.py": chain, "test_end.py": "from chain import f3\ndef test_it(): f3()\n"})
    found = repo.ask(Impact(symbol="f0")).data
    assert pairs(found["affected"], "symbol", "distance") == {("f1", 1), ("f2", 2)}
    assert found["tests"] == ["test_end.py"]


def test_impact_leaves_out_what_the_base_gained_since_the_fork(shop):
    shop.git("branch", "topic")
    shop.commit({"later.py": "def later(): ...\n"})
    shop.git("checkout", "-q", "topic")
    shop.commit({"app.py": APP.replace("thing.pop()", "pass")})
    changed = shop.ask(Impact(base="main")).data["changed"]
    assert pairs(changed, "symbol", "change") == {("guess", "body")}
    assert shop.ask(Impact(rev="topic")).data["changed"] == changed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"base": "nowhere"}, "unknown revision"),
        ({"depth": 0}, "give 1 to 10"),
        ({"base": "HEAD", "symbol": "check"}, "give one of them"),
    ],
)
def test_impact_refuses_bad_arguments(shop, arguments, message):
    with pytest.raises(ScroogeError, match=message):
        shop.ask(Impact(**arguments))
