"""What each part may import."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ORDER = ["templates", "indexer", "githooks", "query"]


def imported_folders(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level > len(package):
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (name.split(".")[0] for name in names)
        elif isinstance(node, ast.ImportFrom | ast.Import):
            names = [getattr(node, "module", None) or alias.name for alias in node.names]
            assert not any(
                name.startswith("scrooge") for name in names if not getattr(node, "level", 0)
            )


@pytest.mark.parametrize("folder", ORDER)
def test_imports_run_one_way(folder):
    allowed = set(ORDER[: ORDER.index(folder) + 1])
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        assert set(imported_folders(path)) <= allowed, path


def test_only_the_server_knows_mcp():
    users = [
        path.relative_to(ROOT).as_posix()
        for folder in ORDER
        for path in (ROOT / folder).rglob("*.py")
        if "from mcp" in path.read_text(encoding="utf-8")
    ]
    assert users == ["query/server.py"]


@pytest.mark.parametrize(
    "command",
    [
        ["query", "add two numbers"],
        ["source", "add"],
        ["lookup", "add"],
        ["skeleton"],
        ["map"],
        ["grep", "add"],
    ],
    ids=lambda command: command[0],
)
def test_a_fresh_index_answers_without_the_builder(repo, command):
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
    assert not modules & {
        "tree_sitter",
        "pygit2",
        "mcp",
        "huggingface_hub",
        "scrooge.indexer.build",
    }
