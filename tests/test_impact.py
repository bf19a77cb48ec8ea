"""What `impact` says of a change."""

import pytest
from navigation_support import APP, STACK, pairs

from scrooge.indexer.errors import ScroogeError
from scrooge.query.tools.impact import Impact

pytestmark = pytest.mark.usefixtures("inline_builder")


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
    repo.commit({"A.java": source, "test/ATest.java": "class ATest {\n  @Test void runs() {}\n}\n"})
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
            "test/BuyTest.java": "class BuyTest {\n@Test void buys() { new Shop().buy(s); }\n}",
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


def test_a_field_may_stand_in_place_of_the_base(repo):
    repo.commit({"m.py": "class Cart:\n    items: list\n\ndef f(c: Cart):\n    return c.items\n"})
    affected = repo.ask(Impact(base="Cart.items")).data["affected"]
    assert [each["symbol"] for each in affected] == ["f"]
