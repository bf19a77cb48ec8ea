"""What each part may import."""

import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from imports import FOLDERS, ROOT, SOURCES, imported_by, name_of

# A part may import only from those before it. docs/internals/design.md says what each is for.
ORDER = """
    templates
    indexer/errors indexer/base indexer/git indexer/languages indexer/settings indexer/fingerprint
    indexer/source indexer/extract indexer/languages/*
    indexer/embedding indexer/artifacts
    indexer/rank indexer/display indexer/build indexer/bundle
    githooks/ci githooks/builder githooks/scripts githooks/install githooks/trigger
    query/deadline query/config query/index query/manifests query/structure
    query/arguments query/render
    query/resolver
    query/impact query/flows query/retrieval query/explore query/browse
    query/usage query/tools query/api
    query/evaluation query/resident query/agents query/serve query/doctor query/cli
"""


def part_of(path):
    top, *rest = name_of(path).removesuffix(".py").split("/")
    if rest[:1] == ["languages"] and len(rest) > 2:
        return "indexer/languages/*"  # a language's folder may use the tools of extraction
    return top if top == "templates" else f"{top}/{rest[0]}"


@pytest.mark.parametrize("folder", FOLDERS)
def test_imports_run_one_way(folder):
    place = ORDER.split().index
    paths = [path for path in SOURCES if path.is_relative_to(ROOT / folder)]
    assert paths
    upwards = [
        f"{name_of(path)} imports {name_of(other)}"
        for path in paths
        for other in imported_by(path)
        if place(part_of(other)) > place(part_of(path))
    ]
    assert upwards == []


def test_no_two_packages_import_each_other():
    """At any depth, apart from a package and those inside it."""
    needs = defaultdict(set)
    for path in SOURCES:
        for other in imported_by(path):
            if other.parent != path.parent and not (
                other.is_relative_to(path.parent) or path.is_relative_to(other.parent)
            ):
                needs[name_of(path.parent)].add(name_of(other.parent))
    TopologicalSorter(needs).prepare()  # which raises on a cycle, and names it


@pytest.mark.parametrize("folder", ["indexer", "query"])
def test_few_modules_lie_loose(folder):
    assert len([path for path in (ROOT / folder).glob("*.py") if path.stem != "__init__"]) <= 4


def test_only_the_server_knows_mcp():
    users = [name_of(path) for path in SOURCES if "from mcp" in path.read_text(encoding="utf-8")]
    assert users == ["query/serve/server.py"]


@pytest.mark.parametrize(
    "command",
    [
        ["query", "add two numbers"],
        ["explore", "add two numbers"],
        ["source", "add"],
        ["lookup", "add"],
        ["skeleton"],
        ["map"],
        ["grep", "add"],
    ],
    ids=lambda command: command[0],
)
def test_a_fresh_index_answers_without_the_parsers(repo, command):
    repo.commit({"sums.py": "def add(a, b):\n    return a + b\n"})
    assert repo.run("build").returncode == 0
    script = (
        "import sys; from scrooge.query.cli.app import app\n"
        "assert not app.main(sys.argv[1:], standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-P", "-c", script, *command],
        cwd=repo.root,
        capture_output=True,
        text=True,
    )
    assert "sums.py" in done.stdout, done.stderr
    modules = set(done.stderr.split())
    assert "scrooge.query.api" in modules
    assert not modules & {"tree_sitter", "pygit2", "mcp", "huggingface_hub"}
