"""A pattern or a module means the same files to every tool."""

import pytest

from scrooge.query.retrieval.filters import Filters
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.map import Map
from scrooge.query.tools.search import Search

SOURCES = {"top.py", "ui/a.py", "ui/Big.py", "ui/kit/b.py", "net/deep/c.py", "feature/auth/d.py"}


@pytest.fixture
def project(repo):
    manifests = ("ui/package.json", "ui/kit/package.json", "feature/auth/build.gradle")
    repo.commit(
        {".scrooge.toml": "vectors = false\n"}
        | dict.fromkeys(manifests, "{}")
        | dict.fromkeys(SOURCES, "def levy(): ...\n")
    )
    return repo


def searched(project, **filters):
    data = project.ask(Search(query="levy", filters=Filters(**filters), max_results=20)).data
    return {each["path"] for each in data["results"]}


def test_search_and_grep_read_a_pattern_alike(project):
    for pattern, expected in {
        "ui/*.py": {"ui/a.py", "ui/Big.py"},
        "**/{a,c}.py": {"ui/a.py", "net/deep/c.py"},
        "b*.py": {"ui/Big.py", "ui/kit/b.py"},
        "./*.py": {"top.py"},
        f"{project.root}/*.py": {"top.py"},
        "net/*": {"net/deep/c.py"},
        "DEEP": {"net/deep/c.py"},
        "!ui/": {"top.py", "net/deep/c.py", "feature/auth/d.py"},
    }.items():
        files = project.ask(Grep(pattern="levy", file_pattern=pattern)).data["files"]
        assert searched(project, path=pattern) == {each["path"] for each in files} == expected


def test_a_filter_that_matches_nothing_else_lets_a_star_cross_folders(project):
    assert (
        searched(project, path="net/*.py") == searched(project, path="n*c.py") == {"net/deep/c.py"}
    )


def test_search_and_map_read_a_module_alike(project):
    for modules, expected in {
        ("ui", "./ui/", f"{project.root}/ui"): {"ui/a.py", "ui/Big.py"},
        (":feature:auth", "feature:auth", "feature/auth", "feature"): {"feature/auth/d.py"},
        ("net", "net/deep/c.py"): {"net/deep/c.py"},
        (".",): SOURCES,
    }.items():
        for module in modules:
            text = project.ask(Map(module=module, level="files")).content.partition("\n")[2]
            mapped = {path for path in SOURCES if path.rpartition("/")[2] in text}
            assert searched(project, module=module) == mapped == expected, module
