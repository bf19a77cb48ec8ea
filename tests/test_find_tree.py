"""`find` and `tree`."""

import pytest

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.arguments.globs import PathPattern
from scrooge.query.tools.find import Find
from scrooge.query.tools.tree import Tree

FILES = {
    ".scrooge.toml": "vectors = false\n",
    "README.md": "# Shop\n",
    "shop/cart.py": "from shop.zcart.store import Store\n",
    "shop/zcart/store.py": "class Store: pass\n",
    "src/main/java/com/x/A.java": "class A {}\n",
    "tests/test_cart.py": "from shop.zcart.store import Store\n",
}


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("CART", "shop/cart.py", True),
        ("p/ca", "shop/cart.py", True),
        ("./cart", "shop/cart.py", False),
        ("*.py", "a/b/Main.PY", True),
        ("[A-Z]*.py", "main.py", False),
        ("b/*.py", "a/b/c.py", True),
        ("a/*.py", "a/b/c.py", False),
        ("a/**/*.py", "a/c.py", True),
        ("./b/*.py", "a/b/c.py", False),
        ("./a/**/*.{ts,py}", "a/b/c.py", True),
        ("[id].tsx", "pages/[id].tsx", True),
        (r"./\[id]/**/*", "[id]/page.tsx", True),
        ("?.py", "語.py", True),
        ("*a" * 20 + "b", "a" * 200, False),
    ],
)
def test_patterns(pattern, path, matches):
    assert PathPattern(pattern).matches(path) == matches


def test_a_glob_of_too_many_alternatives_is_refused():
    with pytest.raises(ScroogeError, match="alternatives"):
        PathPattern("{a,b}" * 40)


def test_find_lists_files_by_rank_and_then_folders(repo):
    repo.commit(FILES)
    index = Scrooge(repo.root)
    files = ["shop/zcart/store.py", "shop/cart.py", "tests/test_cart.py"]
    assert index.ask(Find(pattern="cart", type="f")).data["paths"] == files
    assert index.ask(Find(pattern="cart", type="d")).data["paths"] == ["shop/zcart"]
    assert index.ask(Find(pattern="cart")).content.split() == [*files, "shop/zcart/"]
    assert "1 of the other" in index.ask(Find(pattern="*.java", type="d")).content
    assert repo.run("find", "nothing").returncode == 1


def test_tree(repo):
    repo.commit(FILES)
    index = Scrooge(repo.root)
    assert index.ask(Tree()).data["content"].splitlines() == [
        "./ (6) .scrooge.toml, README.md",
        "  shop/ (2) cart.py",
        "    zcart/ (1) store.py",
        "  src/main/java/com/x/ (1) A.java",
        "  tests/ (1) test_cart.py",
    ]
    assert index.ask(Tree(path="shop/", depth=1)).content == "shop/ (2) cart.py, zcart/ (1)"
    assert index.ask(Tree(path="src", depth=2)).content == "src/ (1) main/java/ (1)"
    assert index.ask(Tree(path="shop/cart.py")).content == "shop/cart.py"
    with pytest.raises(ScroogeError, match="No such file"):
        index.ask(Tree(path="missing"))


def test_small_budgets_say_what_is_left_out(repo):
    many = {f"data/file_{n}.txt": "" for n in range(200)}
    repo.commit(FILES | many)
    index = Scrooge(repo.root)
    found, offset = [], 0
    while offset is not None:
        data = index.ask(Find(pattern="*.txt", token_budget=100, offset=offset)).data
        found, offset = found + data["paths"], data["nextOffset"]
    assert sorted(found) == sorted(many)
    tree = index.ask(Tree(token_budget=100)).content
    assert "store.py" in tree
    assert "data/ (200)" in tree
    assert tree.endswith("more entries: give a path or a larger budget]")


def test_find_takes_an_absolute_glob(repo):
    repo.commit({"src/a.py": "", "lib/src/b.py": ""})
    assert repo.ask(Find(pattern=f"{repo.root.as_posix()}/src/*.py")).data["paths"] == ["src/a.py"]
