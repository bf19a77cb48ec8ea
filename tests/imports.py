"""Which of Scrooge's modules imports which, read from the source."""

import ast
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ["templates", "indexer", "githooks", "query"]
SOURCES = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py"))


def name_of(path):
    return path.relative_to(ROOT).as_posix()


@cache
def imported_by(path):
    """The files that a module imports, wherever in it the import stands."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            found.update(_file_of(module / alias.name) or _file_of(module) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.module.startswith("scrooge"), f"{path} has an absolute import"
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith("scrooge") for alias in node.names), path
    return found


def code_of(path):
    """The strings and the identifiers of a module, without its comments and docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant)]
    strings = {n.value for n in constants if isinstance(n.value, str) and n not in docstrings}
    names = {
        getattr(node, field, None) for node in nodes for field in ("id", "attr", "name", "arg")
    }
    return strings, names - {None}


def _file_of(module):
    paths = module / "__init__.py", module.with_suffix(".py")
    return next((path for path in paths if path in SOURCES), None)
