"""The resolver's parts depend on each other one way, and only its families know a language."""

import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from imports import ROOT, SOURCES, code_of, imported_by, name_of

from scrooge.indexer.languages import LANGUAGES, OTHER, family_of
from scrooge.query.resolver import resolver
from scrooge.query.resolver.family import Family
from scrooge.query.resolver.languages import FileModules, family_class
from scrooge.query.tools.lookup import Lookup

RESOLVER = ROOT / "query/resolver"
MODULES = [path for path in SOURCES if path.is_relative_to(RESOLVER)]
FAMILIES = [p for p in MODULES if p.parent.name == "languages" and p.stem != "__init__"]
BASES = RESOLVER / "languages/hosts", RESOLVER / "languages/parts"  # base classes of families
CORE = [path for path in MODULES if path not in FAMILIES and path.parent not in BASES]
CORE += [path for path in SOURCES if path.parent == ROOT / "query/impact"]


def test_no_modules_import_each_other():
    """Imports inside functions and under `TYPE_CHECKING` count too."""
    needs = {name_of(path): set(map(name_of, imported_by(path))) for path in MODULES}
    TopologicalSorter(needs).prepare()  # which raises on a cycle, and names it


@pytest.mark.parametrize("path", CORE, ids=name_of)
def test_the_core_names_no_language(path):
    known = {*LANGUAGES, *map(family_of, LANGUAGES)} - {OTHER, ""}
    strings, names = code_of(path)
    words = {word for text in strings for word in text.lower().split()}
    words |= {word for name in names for word in name.lower().split("_")}
    assert words & known == set()
    assert imported_by(path).isdisjoint(FAMILIES)


@pytest.mark.parametrize("path", FAMILIES, ids=name_of)
def test_a_family_module_is_found_and_stands_alone(path):
    """A language may have a module of its own, which builds on its family's and on no other."""
    modules = {each.stem for each in FAMILIES}
    homes = {each: each if each in modules else family_of(each) for each in LANGUAGES}
    classes = [family_class(each) for each, home in homes.items() if home == path.stem]
    assert {each.__module__.rpartition(".")[2] for each in classes} == {path.stem}
    own_family = family_of(path.stem) if path.stem in LANGUAGES else path.stem
    others = [each for each in FAMILIES if each.stem != own_family]
    assert imported_by(path).isdisjoint([*others, RESOLVER / "resolver.py"])
    # A misspelt rule or method would silently leave the default in place.
    public = {name for each in classes for name in dir(each) if not name.startswith("_")}
    assert public - set(dir(Family)) == set()


@pytest.mark.usefixtures("inline_builder")
def test_without_a_module_imports_name_files_by_relative_path(repo, monkeypatch):
    monkeypatch.setattr(resolver, "family_class", lambda language: FileModules)
    repo.commit(
        {
            "lib/cart.js": "export function total() {}\n",
            "cart.js": "export function total() {}\n",
            "app/main.js": (
                'import * as cart from "../lib/cart.js";\n'
                'import { total as sum } from "../lib/cart";\n'
                'import * as other from "../cart.js";\n'
                'import * as unknown from "cart";\n'
                "cart.total();\nsum();\nother.total();\nunknown.total();\n"
            ),
        }
    )
    usages = repo.ask(Lookup(symbol="lib/cart.js:total", role="call")).data["usages"]
    found = [(each["line"], each["certainty"]) for each in usages]
    assert found == [(5, "resolved"), (6, "resolved"), (8, "possible")]


def test_a_request_loads_only_the_families_that_it_needs(repo):
    repo.commit({"a.py": "def add(): ...\nadd()\n", "b.js": "add();\n", "c.rb": "add(1)\n"})
    assert repo.run("build").returncode == 0
    script = (
        "import sys; from scrooge.query.cli.app import app\n"
        "app.main(['callers', 'add'], standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-P", "-c", script]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert "add: 1 call\n" in done.stdout, done.stderr
    loaded = [name for name in done.stderr.split() if ".resolver.languages." in name]
    assert loaded == ["scrooge.query.resolver.languages.python"]
