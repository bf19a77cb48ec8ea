"""File rank, and the map that is drawn from it."""

import random

import pytest
from support import Repo

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge
from scrooge.query.tools.map import Map

NO_VECTORS = {".scrooge.toml": "vectors = false\n"}


def ranks(repo):
    session = Scrooge(repo.root).session
    snapshot = session.snapshot(load_settings(session.repo), None, [])
    return {file.path: file.rank for file in snapshot.files}


# By extension: a definition of NAME, and a file beside it that uses Core.
LANGUAGES = {
    "py": ("class NAME: pass", "from .Core import Core"),
    "ts": ("export class NAME {}", "import { Core } from './Core.js'"),
    "js": ("module.exports = class NAME {}", "const C = require('./Core')"),
    "java": ("package p; class NAME {}", "package p; class U { Core c; }"),
    "kt": ("class NAME", "fun u() = Core()"),
    "go": ("package p\ntype NAME struct{}", "package p\nvar u Core"),
    "rs": ("pub struct NAME;", "use crate::Core::Core;"),
    "cpp": ("class NAME {};", "void u(Core c) {}"),
    "cs": ("class NAME {}", "class U : Core {}"),
    "rb": ("class NAME\nend", "Core.new"),
    "swift": ("class NAME {}", "let u = Core()"),
    "php": ("<?php class NAME {}", "<?php new Core();"),
    "dart": ("class NAME {}", "var u = Core();"),
}


def test_a_used_file_outranks_its_unused_twin_in_every_language(repo):
    for ext, (definition, use) in LANGUAGES.items():
        repo.write({f"{ext}/{n}.{ext}": definition.replace("NAME", n) for n in ("Core", "Idle")})
        repo.write({f"{ext}/user.{ext}": use})
    repo.commit(NO_VECTORS)
    rank = ranks(repo)
    assert [e for e in LANGUAGES if rank[f"{e}/Core.{e}"] <= rank[f"{e}/Idle.{e}"]] == []


def test_namesakes_earn_nothing(repo):
    user = """
        from datetime import date
        from shop.cart import Cart
        list(Cart().get(date))
    """
    namesakes = {
        "shop/filters.py": "def date(): pass",
        "shop/datetime.py": "def date(): pass",
        "shop/builtin.py": "def list(): pass",
        "shop/verbs.py": "def get(): pass",
        "other/basket.py": "class Cart: pass",
        "shop/cart.ts": "export class Cart {}",
    }
    files = {"shop/cart.py": "class Cart: pass", "tests/cart.py": "class Cart: pass"}
    files |= {"shop/idle.py": "def idle(): pass", **{f"app/u{n}.py": user for n in range(5)}}
    repo.commit(NO_VECTORS | namesakes | files)
    rank = ranks(repo)
    assert {rank[path] for path in namesakes} == {rank["shop/idle.py"]}
    assert rank["tests/cart.py"] < rank["shop/idle.py"] < rank["shop/cart.py"] == 1


def test_ranks_and_map_do_not_depend_on_how_the_index_was_built(repo, tmp_path):
    chance = random.Random(5)

    def module(number):
        used = chance.sample(range(40), 4)
        imports = "".join(f"from p.m{n} import C{n % 25}\n" for n in used)
        return f"{imports}class C{number % 25}(C{used[0] % 25}):\n    def run(self): pass\n"

    repo.commit(NO_VECTORS | {f"p/m{n}.py": module(n) for n in range(40)})
    for _ in range(3):
        ranks(repo)
        repo.commit({f"p/m{n}.py": module(n) for n in chance.sample(range(40), 3)})
    (tmp_path / "fresh").mkdir()
    fresh = Repo(tmp_path / "fresh" / "repo")
    repo.git("clone", "-q", ".", str(fresh.root))
    assert ranks(repo) == ranks(fresh)
    for request in (Map(token_budget=200), Map(focus=["p/m3.py"]), Map(level="modules")):
        assert repo.ask(request).content == fresh.ask(request).content


JAVA = "core/src/main/java/com/x/y"
SHOP = {
    **NO_VECTORS,
    "core/build.gradle": "",
    f"{JAVA}/Ledger.java": """
        package com.x.y;
        /** Keeps the books. */
        public class Ledger {
            public void post(int amount) {}
            public void post(long amount) {}
            public void post(String amount) {}
            private void audit() {}
        }
    """,
    **{
        f"{JAVA}/Client{n}.java": f"""
            package com.x.y;
            public class Client{n} {{ void run(Ledger ledger) {{ ledger.post({n}); }} }}
        """
        for n in range(30)
    },
    "web/package.json": "{}",
    "web/page.ts": "import { paint } from './brush'\nexport function page() { paint() }\n",
    "web/brush.ts": "export function paint() {}\n",
}


def test_levels(repo):
    repo.commit(SHOP)
    index = Scrooge(repo.root)
    body = index.ask(Map(module=":core")).data["content"].partition("\n\n")[2]
    assert body.splitlines()[:4] == [
        f"{JAVA}/",
        " Ledger.java",
        "  class Ledger — Keeps the books.",
        "   post, audit",
    ]
    assert body.count("com/x/y") == 1
    assert "paint" not in body
    files = index.ask(Map(level="files")).content
    assert files.count("void post(") == 1
    assert "void post(int amount) (+2 overloads)" in files
    assert "web/package.json" in files
    modules = index.ask(Map(level="modules")).content
    assert ":core: 32 files (java 31)\n Ledger, " in modules
    assert "web: 3 files (typescript 2)\n paint, page" in modules


def test_focus_brings_a_file_and_what_it_uses_to_the_front(repo):
    repo.commit(SHOP)
    index = Scrooge(repo.root)
    for focus in ("web/page.ts", "page.ts", "page", "web"):
        content = index.ask(Map(focus=[focus])).content
        assert max(content.index("page()"), content.index("paint()")) < content.index("Ledger")
    for request in (Map(focus=["nothing"]), Map(module="nothing")):
        with pytest.raises(ScroogeError, match="nothing"):
            index.ask(request)


def test_every_budget_is_used_and_kept(repo):
    repo.commit(SHOP)
    index = Scrooge(repo.root)
    index.ask(Map())
    for budget in (100, 150, 300):
        for format in ("text", "json"):
            for level in ("repo", "files"):
                content = index.ask(Map(token_budget=budget, format=format, level=level)).content
                assert budget - 25 < count_tokens(content) <= budget
                assert "class Ledger" in content
                assert "larger budget" in content


def test_namespaces_fold_into_names_and_methods_join_their_type(repo):
    ruby = "module Shop\n  class Cart\n    def total\n    end\n  end\nend\n"
    go = "package p\nfunc (t *Till) Open() {}\ntype Till struct{}\n"
    repo.commit(NO_VECTORS | {"cart.rb": ruby, "till.go": go})
    content = repo.ask(Map()).content
    assert "cart.rb\n class Shop.Cart\n  total" in content
    assert "till.go\n type Till struct\n  Open" in content


def test_a_repository_without_code(repo):
    repo.commit()
    assert repo.run("config", "set", "vectors", "false", "--local").returncode == 0
    assert not repo.ask(Map()).found
    repo.commit({"notes/a.md": "# A\n"})
    assert "notes/a.md" in repo.ask(Map()).content


def kotlin_app(folder):
    users = {f"{folder}/Use{n}.kt": f"fun use{n}(cart: Cart) = cart.total()" for n in range(3)}
    return users | {f"{folder}/Cart.kt": "class Cart {\n fun total() = 1\n}"}


SCRIPTS = {
    "release.sh": "publish() { echo; }\n" * 50 + "publish\n",
    "buildSrc/src/main/kotlin/Versions.kt": "object Versions",
    "app/build.gradle.kts": "val versions = Versions\n",
}


@pytest.mark.parametrize(
    "folder",
    [
        "app/src/main/java/com/example/samples/demo",
        "app/src/main/kotlin/acme/test/spec",
        "samples/cart/src/main/kotlin/acme",
    ],
)
def test_a_map_opens_with_the_app_whatever_its_folders_are_called(repo, folder):
    tests = {"app/src/test/kotlin/CartTest.kt": "class CartTest"}
    repo.commit(NO_VECTORS | SCRIPTS | tests | kotlin_app(folder))
    head, _, body = repo.ask(Map()).data["content"].partition("\n\n")
    assert ("modules: :app (6)" in head) == folder.startswith("app/")
    assert f"source: {folder}/ (4)" in head
    assert body.splitlines()[:3] == [f"{folder}/", " Cart.kt", "  class Cart"]
    assert not any(name in body for name in ("publish", "Versions", "CartTest"))
    assert body.endswith("files of tests, examples or scripts; give their folder]")
    assert "CartTest" in repo.ask(Map(module="app/src/test")).content
    assert "publish" in repo.ask(Map(level="files")).content


def test_examples_stay_out_of_a_librarys_map(repo):
    repo.commit(NO_VECTORS | kotlin_app("examples") | {"lib/Shop.kt": "class Shop"})
    content = repo.ask(Map()).content
    assert "class Shop" in content and "other folders: examples/ (4)" in content
    assert "Cart" not in content
    assert "class Cart" in repo.ask(Map(focus=["examples"])).content


def test_a_declared_subpackage_is_source_whatever_its_name(repo):
    rust = {"src/main.rs": "fn main() {}", "src/doc/mod.rs": "", "src/doc/a.rs": "struct Page;"}
    python = {"lab/run.py": "def run(): pass", "lab/samples/__init__.py": "class Vial: pass"}
    repo.commit(NO_VECTORS | rust | python | {"examples/__init__.py": "class Demo: pass"})
    content = repo.ask(Map()).content
    assert "Page" in content and "Vial" in content and "Demo" not in content


def test_modules_of_the_same_name_stay_apart(repo):
    for build in ("chat", "news"):
        repo.write({f"{build}/settings.gradle": "", f"{build}/app/build.gradle": ""})
        repo.write({f"{build}/app/A.kt": f"class {build.title()}"})
    repo.commit(NO_VECTORS)
    assert "modules: chat/app (2), news/app (2)" in repo.ask(Map()).content
    modules = repo.ask(Map(level="modules")).content
    assert "news/app: 2 files" in modules and "\n News\n" in modules
    assert "Chat" not in repo.ask(Map(module="news/app")).content


def test_a_map_spends_its_tokens_on_what_sets_a_definition_apart(repo):
    kotlin = """
        class Till @Inject constructor(
            private val prices: PriceRepository, val clock: Clock, spare: Int = 100_000
        ) {
            override fun toString() = ""
            fun open() {}
        }
        @Preview fun TillPreview() {}
    """
    go = "package p\n// Wide is a type.\ntype Wide struct{}\n"
    go += "".join(f"func (w Wide) M{n}() {{}}\n" for n in range(30))
    repo.commit(NO_VECTORS | {"Till.kt": kotlin, "wide.go": go})
    content = repo.ask(Map()).content
    assert "class Till(prices, clock)\n  open" in content
    assert "type Wide struct — a type." in content and "M23, +6" in content
    assert "toString" not in content and "Preview" not in content
    assert all(each in repo.ask(Map(level="files")).content for each in ("toString", "M29"))


def test_entry_points_are_named_in_any_language(repo):
    starts = {
        "src/main.rs": "fn main() {}\n",
        "cmd/serve.go": "package main\nfunc main() {}\n",
        "App.java": "class App { public static void main(String[] a) {} }\n",
        "shop/cli.py": "def run(): ...\n",
        "ios/Shop.swift": "@main\nstruct Shop {}\n",
        "app/Home.kt": "class Home\n",
    }
    others = {
        "pyproject.toml": '[project.scripts]\nshop = "shop.cli:run"\n',
        "app/AndroidManifest.xml": '<manifest><activity android:name=".Home">'
        '<category android:name="android.intent.category.LAUNCHER"/></activity></manifest>',
        "shop/command.py": "class Command:\n    def main(self): ...\n",
        "examples/demo.go": "package main\nfunc main() {}\n",
    }
    repo.commit(starts | others | NO_VECTORS)
    line = repo.ask(Map()).content.partition("entry points: ")[2].splitlines()[0]
    assert set(line.split(", ")) == starts.keys()


def test_code_for_tests_and_benchmarks_gives_way(repo):
    files = {
        "src/lib.rs": "mod cart;\n#[cfg(test)]\nmod fakes;\n",
        "src/cart.rs": "pub struct Cart;\n",
        "src/fakes.rs": "pub struct FakeTill;\n",
        "internal/testutil/a.go": "package testutil\ntype FakeClock struct{}\n",
        "benchsuite/run.py": "class Stopwatch: ...\n",
    }
    repo.commit(files | NO_VECTORS)
    content = repo.ask(Map()).content
    assert "Cart" in content and "Fake" not in content and "Stopwatch" not in content
    assert "Stopwatch" in repo.ask(Map(module="benchsuite")).content


def test_a_folder_that_is_also_a_module_has_the_modules_inside_it(repo):
    files = {
        "settings.gradle": "include ':shop', ':shop:cart'\n",
        "shop/build.gradle": "",
        "shop/Shop.kt": "class Shop\n",
        "shop/cart/build.gradle": "",
        "shop/cart/Cart.kt": "class Cart\n",
    }
    repo.commit(files | NO_VECTORS)
    assert "class Cart" in repo.ask(Map(module="shop/*")).content
    alone = repo.ask(Map(module=":shop"))
    assert "class Cart" not in alone.content
    assert "other modules in its folder have 2 files; give shop/*" in alone.notes
