"""The answers of lookup, refs and callers."""

import json
import os

import pytest
from navigation_support import pairs

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge, load_settings
from scrooge.query.tools.deps import Deps
from scrooge.query.tools.impact import Impact
from scrooge.query.tools.lookup import Lookup, Refs

pytestmark = pytest.mark.usefixtures("inline_builder")


def test_callers_are_grouped_by_file_with_the_possible_last(shop):
    assert shop.run("callers", "Stack.pop").stdout.splitlines() == [
        "Stack.pop: 3 calls, 2 possible (?)",
        "stack.py def 7",
        "16 Bounded.pop: return super().pop()",
        "8? Stack.pop: return check(self.items).pop()",
        "app.py",
        "5,6 drain: stack.pop()",
        "15? guess: thing.pop()",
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
    assert "no call traced" in callers("peek")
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


def test_callers_say_when_the_function_is_also_passed_as_a_value(repo):
    repo.commit({"a.py": "def tidy(): ...\ntidy()\non_exit(tidy)\n"})
    answer = repo.ask(Lookup(symbol="tidy", role="call")).content
    assert "1 call; refs has 1 use as a value" in answer


def test_naming_a_callable_instance_does_not_use_its_method(repo):
    source = "class App:\n    def __call__(self): ...\napp = App()\nprint(app)\napp()\n"
    repo.commit({"a.py": source, "b.py": "def run(context):\n    return context.app\n"})
    usages = repo.ask(Lookup(symbol="App.__call__")).data["usages"]
    assert pairs(usages, "path", "line") == {("a.py", 5)}


def test_callers_of_an_interface_point_to_the_calls_of_its_implementations(repo):
    source = "interface Log { void put(int a); }\nclass Disk implements Log {\n"
    repo.commit({"A.java": source + "  public void put(int a) {}\n  void f() { put(1); }\n}\n"})
    answer = repo.ask(Refs(symbol="Log.put(int)", role="call"))
    assert [each["symbol"] for each in answer.data["definitions"]] == ["Log.put"]
    assert "refs adds any calls of its implementations" in answer.content


def test_callers_of_a_method_point_to_the_calls_of_its_overrides(repo):
    classes = "class Log:\n  def put(self): ...\nclass Disk(Log):\n  def put(self): ...\n"
    repo.commit({"a.py": classes + "Log().put()\nDisk().put()\n"})
    hint = "refs adds any calls of its overrides"
    assert hint in repo.ask(Refs(symbol="Log.put", role="call")).content
    assert hint not in repo.ask(Refs(symbol="Disk.put", role="call")).content


def test_a_rename_takes_in_the_static_member_of_an_interface(repo):
    lines = [
        "interface IMade { static abstract int Make(); }",
        "class Cart : IMade { public static int Make() => 1; }",
        "class Till { public static int Make() => 2; }",
        "class Big : Till { public static new int Make() => 3; }",
    ]
    repo.commit({"A.cs": "\n".join(lines)})
    assert [each["line"] for each in repo.ask(Refs(symbol="Cart.Make")).data["usages"]] == [1]
    assert repo.ask(Refs(symbol="Big.Make")).data["usages"] == []


def test_an_alias_leads_to_its_definition(repo):
    repo.commit({"a.py": "def levy(): ...\n", "b.py": "from a import levy as tax\ntax()\n"})
    assert "tax is another name for a.py:levy" in repo.ask(Refs(symbol="tax")).notes


def test_a_path_for_a_symbol_is_its_component_or_else_the_files_name(repo):
    repo.commit(
        {
            "ui/UserCard.vue": "<template>\n<p/>\n</template>\n",
            "ui/Page.vue": "<template>\n<UserCard/>\n</template>\n<script setup>\n"
            "import UserCard from './UserCard.vue'\n</script>\n",
            "pages/base.html": "<p>hello</p>\n",
            "views.py": "def show(html):\n    return html('base.html')\n\nKIND = 'html'\n",
        }
    )
    found = repo.ask(Refs(symbol="ui/UserCard.vue")).data
    assert pairs(found["usages"], "path", "line") == {("ui/Page.vue", 2), ("ui/Page.vue", 5)}
    for path in ("pages/base.html", "base.html", "deleted/base.html"):
        answer = repo.ask(Refs(symbol=path))
        assert answer.found and not answer.data["usages"]
        assert pairs(answer.data["mentions"], "path", "line") == {("views.py", 2)}


@pytest.mark.parametrize(
    ("path", "users"),
    [
        ("lib/keys.py", {"a.py": "from lib.keys import make", "b.py": "from lib import keys"}),
        ("lib/keys.py", {"a.py": "import lib.keys", "b.py": "from lib.keys import *"}),
        ("lib/keys.py", {"a.py": "def f(): from lib.keys import make"}),
        ("lib/keys.ts", {"a.ts": "import {make} from './lib/keys'", "b.ts": "import './lib/keys'"}),
        ("lib/keys.js", {"a.js": "const all = require('./lib/keys')"}),
        ("lib/keys.js", {"a.js": "const keys = require('./lib/keys')"}),
        ("lib/keys.ts", {"a.ts": "import keys from './lib/keys'", "b.ts": "mock('./lib/keys')"}),
        ("lib/keys.ts", {"a.ts": "import './lib/keys' // for its effects"}),
        ("lib/keys/index.ts", {"lib/keys/a.ts": "import {make} from '.'"}),
        ("lib/keys/index.ts", {"lib/keys/in/a.ts": "import {make} from '../index'"}),
        ("lib/keys/__init__.py", {"lib/keys/a.py": "from . import make"}),
        ("lib/keys.json", {"a.js": "const keys = require('./lib/keys')"}),
        ("lib/keys.py", {"a.py": "import lib.keys  # noqa", "b.py": "import os, lib.keys"}),
        ("lib/keys.py", {"a.py": "patch('lib.keys.make')", "b.py": "APPS = ['lib.keys']"}),
        ("lib/keys.ts", {"a.ts": "const m = () => import('./lib/keys.js')"}),
        ("lib/keys.ts", {"a.ts": "import './lib/keys.js' // why", "b.ts": "mock('@/lib/keys')"}),
        ("lib/keys/index.ts", {"lib/keys/a.ts": "import '.'"}),
        ("lib/keys.rs", {"a.rs": "fn f() { crate::lib::keys::make() }"}),
        ("lib/keys.py", {"Procfile": "web: serve lib.keys:app", "a.py": "lib.keys.make()"}),
        ("lib/[id].ts", {"a.ts": "mock('./lib/[id]')"}),
        ("lib/My Keys/+page.server.ts", {"a.ts": "mock('./lib/My Keys/+page.server')"}),
        ("lib/keys.rb", {"lib/a.rb": "require_relative 'keys' # why"}),
        ("lib/keys.lua", {"a.lua": 'require("lib.keys").make()', "b.lua": 'require "lib.keys"'}),
        ("lib/_keys.scss", {"lib/a.scss": "@import 'keys';", "b.scss": "@use './lib/keys';"}),
    ],
)
def test_a_files_importers(repo, path, users):
    is_python = path.endswith(".py")
    source = "def make(): ...\n" if is_python else "export function make() {}\n"
    stranger = "from other.keys import make" if is_python else "import {make} from './other/keys'"
    others = {path.replace("lib", "other"): source, f"c{os.path.splitext(path)[1]}": stranger}
    repo.commit({path: source, **users, **others})
    found = repo.ask(Refs(symbol=path)).data
    assert {each["path"] for each in found["usages"]} == set(users)


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("db.css", {"db.ts": "export const a = 1", "a.ts": "import {\n a\n} from './db'"}),
        ("lib/keys.py", {"other/keys.py": "", "a.py": "def f():\n    import other.keys"}),
        ("lib/keys.py", {"lib/__init__.py": "", "a.py": "f('keys', '/api/keys', 'keys/')"}),
        ("web/user.ts", {"web/user.service.ts": "", "a.ts": "mock('@/web/user.service')"}),
        ("web/user.view.ts", {"web/user.service.ts": "", "a.ts": "mock('@/web/user.service')"}),
        ("a/db/query.py", {"b/db/query.py": "", "use.py": "patch('b.db.query.run')"}),
        ("lib/keys/__init__.py", {"lib/keys/old.py": "", "a.py": "patch('lib.keys.old.make')"}),
    ],
)
def test_what_leads_elsewhere_is_no_importer(repo, path, files):
    repo.commit({path: "\n", **files})
    assert not repo.ask(Refs(symbol=path)).data["usages"]


def test_a_file_of_the_same_name_elsewhere_hides_no_import(repo):
    repo.commit({"t/setup.ts": "go()\n", "bin/setup": "#!/bin/sh\n", "t/a.ts": "import './setup'"})
    assert pairs(repo.ask(Refs(symbol="t/setup.ts")).data["usages"], "path") == {("t/a.ts",)}


def test_an_answer_about_a_file_says_what_it_cannot_list(repo):
    user = 'package main\nimport "x.io/app/conv"\nfunc main() { conv.Do() }\n'
    repo.commit({"conv/conv.go": "package conv\nfunc Do() {}\n", "main.go": user})
    content = repo.ask(Refs(symbol="conv/conv.go")).content
    assert "can be used without naming the file" in content
    assert "finds conv on 2 more lines" in content


def test_a_files_name_counts_inside_longer_text(repo):
    lines = 'cat "${CONF:-config.yml}"', "load App.Data.config.yml", "echo 请修改config.yml文件"
    repo.commit({"config.yml": "a: 1\n", "run.sh": "\n".join(lines)})
    found = repo.ask(Refs(symbol="./config.yml")).data
    assert pairs([*found["usages"], *found["mentions"]], "line") == {(1,), (2,), (3,)}


def test_the_last_file_of_its_kind_is_sought_by_name_once_deleted(repo):
    repo.commit({"views.py": "A = 'mail/welcome.j2'\nB = 'base.j2'\n"})
    assert pairs(repo.ask(Refs(symbol="mail/welcome.j2")).data["mentions"], "line") == {(1,)}


def test_a_name_that_is_also_a_file_says_how_to_ask_for_the_file(repo):
    repo.commit({"size.h": "int n;\n", "a.c": '#include "size.h"\nint f() { return size.h; }\n'})
    assert "for the file, give ./size.h" in " ".join(repo.ask(Refs(symbol="size.h")).notes)
    assert ("a.c", 1) in pairs(repo.ask(Refs(symbol="./size.h")).data["usages"], "path", "line")


@pytest.mark.parametrize("name", ["configure", "response.json", "net/http.Get"])
def test_a_name_that_looks_like_a_file_stays_a_name(repo, name):
    code = "import sub\nsub.configure(response.json(), sub.Get())\n"
    repo.commit({"configure": "#!/bin/sh\n", "data/response.json": "{}\n", "a.py": code})
    assert pairs(repo.ask(Refs(symbol=name)).data["usages"], "path", "line") == {("a.py", 2)}


def test_other_files_names_are_not_a_files_own(repo):
    names = "base.html", "admin/base.html", "admin-base.html", "base.html.j2"
    repo.commit(dict.fromkeys(names, "<p/>\n") | {"a.py": "".join(f"x = {n!r}\n" for n in names)})
    assert pairs(repo.ask(Refs(symbol="base.html")).data["mentions"], "line") == {(1,)}


def test_subtypes_are_sought_only_where_one_can_be(repo):
    repo.commit(
        {
            "base.py": "class Base:\n    pass\n",
            "maker.py": "from base import Base\n\nmade = Base()\n",
            "renamer.py": "from base import Base as Parent\n",
            "child.py": "from renamer import Parent\n\nclass Child(Parent):\n    pass\n",
        }
    )
    found = repo.ask(Deps(symbol="Base", direction="reverse")).data["reverse"]
    assert ("Child", "subtype") in pairs(found, "symbol", "relation")
    snapshot = Scrooge(repo.root).session.snapshot(load_settings(None), None, [])
    assert [file.path for file in snapshot.extenders("Base")] == ["renamer.py"]
