"""Sketches, and the tools that show code without its bodies."""

import pytest

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.display.sketch import sketch
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.extract.file import extract
from scrooge.query.render.skeleton import skeleton
from scrooge.query.tools.context import Context
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.skeleton import Skeleton

CART = '''\
import os
from typing import Any
from typing import Self

@dataclass
class Cart:
    """Holds items. In order."""

    size: int = 0

    def _check(self):
        pass

    def add(self, item: Any) -> Self:
        def local():
            return "body"
'''
LARGE = "class Large:\n" + "".join(
    f"    def step_{n}(self, first, second):\n        pass\n" for n in range(80)
)


def view_model(name, extra=""):
    return f"""
        import androidx.lifecycle.ViewModel
        import com.shop.{name}Repository

        @HiltViewModel {extra}
        class {name}ViewModel : ViewModel() {{
            fun load() {{}}
        }}
    """


@pytest.fixture
def shop(repo):
    repo.commit(
        {
            ".scrooge.toml": "vectors = false\n",
            "shop/cart.py": CART,
            "shop/large.py": LARGE,
            "shop/notes.txt": "Nothing is defined here.\n",
            "README.md": "# Shop\n## Cart\nHow to use it.\n",
            "app/build.gradle": "",
            "app/A.kt": view_model("Cart", '@Suppress("unused")'),
            "app/B.kt": view_model("Pay"),
            "auth/build.gradle": "",
            "auth/C.kt": view_model("Login"),
            "auth/test/D.kt": "class FakeViewModel : ViewModel()\n",
        }
    )
    return repo


def sketched(text, dialect, name, tokens):
    chunks = extract(text, dialect).chunks
    index = next(at for at, chunk in enumerate(chunks) if chunk.name == name)
    found = sketch(chunks, index, dialect, tokens)
    return found.text, [chunks[at].name for at in found.shown]


def test_a_sketch_has_all_but_the_bodies():
    text, shown = sketched(CART, "python", "Cart", 200)
    assert text.split("\n") == [
        "@dataclass",
        "class Cart",
        "  # Holds items.",
        "  size: int = 0",
        "  def _check(self)",
        "  def add(self, item: Any) -> Self",
    ]
    assert shown == ["_check", "add"]
    assert sketched(CART, "python", "add", 200) == ("def add(self, item: Any) -> Self", [])


def test_a_cut_sketch_counts_and_names_what_it_leaves_out():
    text, shown = sketched(LARGE, "python", "Large", 60)
    assert shown == [f"step_{n}" for n in range(len(shown))] and shown
    assert f"… {80 - len(shown)} more: step_{len(shown)}, " in text


def test_a_sketch_has_the_methods_that_stand_outside_their_type():
    go = "package a\ntype A struct{}\nfunc (a *A) Run() {}\nfunc (b B) Stop() {}\n"
    rust = "struct A;\nimpl A { fn run() {} }\nimpl B { fn stop() {} }\n"
    assert sketched(go, "go", "A", 200)[1] == ["Run"]
    assert sketched(rust, "rust", "A", 200)[1] == ["run"]


def test_the_skeleton_of_a_file(shop):
    done = shop.run("skeleton", "shop/cart.py")
    assert done.stdout.split("shop/cart.py\n")[1].splitlines() == [
        "import os; from typing import Any, Self",
        "5-16 @dataclass class Cart",
        " size: int = 0",
        " 11-12 def _check(self)",
        " 14-16 def add(self, item: Any) -> Self",
    ]
    assert shop.run("skeleton", "shop/notes.txt").returncode == 1
    with pytest.raises(ScroogeError, match="No such file"):
        shop.ask(Skeleton(path="shop/none.py"))


def test_imports_from_one_package_are_folded():
    imports = ["import a.B", "import c.D", "import a.E", "import a.F as G"]
    assert skeleton([], imports) == ["import a.{B, E}; import c.D; import a.F as G"]


def pages(repo, **arguments):
    offset = 0
    while offset is not None:
        answer = repo.ask(Skeleton(offset=offset, **arguments))
        assert count_tokens(answer.content) <= arguments["token_budget"]
        yield from answer.data["files"]
        offset = answer.data["nextOffset"]


@pytest.mark.parametrize("format", ["text", "json"])
def test_skeletons_page_within_a_small_budget(shop, format):
    [whole] = pages(shop, path="shop/large.py", token_budget=3000)
    parts = pages(shop, path="shop/large.py", token_budget=200, format=format)
    assert "\n".join(part["skeleton"] for part in parts) == whole["skeleton"]

    files = {
        each["path"]: each["skeleton"] for each in pages(shop, token_budget=100, format=format)
    }
    code = {"app/A.kt", "app/B.kt", "auth/C.kt", "shop/cart.py", "shop/large.py"}
    assert set(list(files)[:5]) == code and list(files)[5:] == ["auth/test/D.kt", "README.md"]
    assert files["shop/large.py"].startswith("1-161 class Large\n[members and constants left out")
    in_folder = pages(shop, path="shop", token_budget=3000)
    assert {each["path"] for each in in_folder} == {"shop/cart.py", "shop/large.py"}


def test_context_gives_what_is_usual(shop):
    found = shop.json("context", "viewmodel")
    assert found["sampleCount"] == 3
    assert found["commonAnnotations"] == ["@HiltViewModel"]
    assert found["commonTags"] == ["di", "hilt", "viewmodel"]
    assert found["commonImports"] == ["import androidx.lifecycle.ViewModel"]
    assert (
        "class CartViewModel : ViewModel()\n  fun load()" in found["exampleSketches"][0]["sketch"]
    )

    in_module = shop.ask(Context(kind="viewmodel", module=":auth")).data
    assert [each["path"] for each in in_module["exampleSketches"]] == ["auth/C.kt"]
    for format in ("text", "json"):
        small = shop.ask(Context(kind="class", token_budget=100, format=format))
        assert count_tokens(small.content) <= 100 and "class Large" in small.content


def test_context_lists_the_kinds_present(shop):
    absent = shop.ask(Context(kind="dao"))
    assert not absent.found and "viewmodel" in absent.content
    with pytest.raises(ScroogeError, match=r"unknown kind 'widget'.*viewmodel"):
        shop.ask(Context(kind="widget"))


def test_a_heading_does_not_compete_with_the_code_it_describes(shop):
    def kinds(name):
        return [each["kind"] for each in shop.ask(Lookup(symbol=name)).data["definitions"]]

    assert (kinds("Cart"), kinds("Shop")) == (["dataclass"], ["section"])


def test_a_small_budget_still_shows_part_of_a_file_of_constants(repo):
    repo.commit({"a.py": "".join(f"LIMIT_{n} = {n}\n" for n in range(100))})
    assert "LIMIT_0 = 0" in repo.ask(Skeleton(token_budget=100)).content


def test_plain_imports_share_their_keyword():
    imports = ['import "fmt"', 'import alias "a/b"', 'import "net/http"']
    assert skeleton([], imports) == ['import "fmt", "net/http"; import alias "a/b"']
