"""What independent resolvers say each call means: Jedi, and the TypeScript compiler."""

import ast
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import jedi

Place = tuple[str, int]  # a path in the corpus, and a line


class Function(NamedTuple):
    path: str
    line: int
    name: str
    places: frozenset[Place]  # with its overloads


class Site(NamedTuple):
    """A call, and the definitions that the oracle gives it: none if it has no answer."""

    place: Place
    meanings: frozenset[Place]


class TypeScript:
    def __init__(self, root: Path, compiler: Path) -> None:
        script = Path(__file__).with_name("callers_typescript.cjs")
        output = json.loads(subprocess.check_output(["node", script, compiler, root]))
        self.functions = [
            Function(path, line, name, frozenset({(path, line), *map(tuple, places)}))
            for path, line, name, places in output["functions"]
        ]
        self._sites = defaultdict(list)
        self._by_meaning = defaultdict(list)
        for path, line, name, places in output["calls"]:
            site = Site((path, line), frozenset(map(tuple, places)))
            self._sites[name].append(site)
            for place in site.meanings:
                self._by_meaning[place].append(site)

    def sites(self, function: Function) -> list[Site]:
        """The calls written with the function's name, and those that reach it by another."""
        renamed = (site for place in function.places for site in self._by_meaning[place])
        return [*self._sites[function.name], *renamed]


class Jedi:
    def __init__(self, root: Path) -> None:
        self.root = root
        # A corpus may be a package's own folder, or keep its packages in `src`.
        home = root.parent if (root / "__init__.py").exists() else root
        standard = [
            each
            for each in jedi.get_default_environment().get_sys_path()
            if "-packages" not in each
        ]
        self._project = jedi.Project(home, sys_path=[str(home), str(root / "src"), *standard])
        self.functions: list[Function] = []
        self._calls: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._sites: dict[str, list[Site]] = {}
        self._scripts: dict[str, jedi.Script] = {}
        for file in sorted(root.rglob("*.py")):
            try:
                self._read(file.relative_to(root).as_posix(), file.read_bytes())
            except SyntaxError:
                continue

    def _read(self, path: str, source: bytes) -> None:
        lines = source.splitlines()
        for node in ast.walk(ast.parse(source)):
            overloads = defaultdict(list)
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
                    overloads[child.name].append((path, child.lineno))
            for name, places in overloads.items():
                self.functions.append(Function(*places[-1], name, frozenset(places)))
            if isinstance(node, ast.alias) and node.asname:
                self._aliases[node.name].add(node.asname)
            for callee in _callees(node):
                name = callee.id if isinstance(callee, ast.Name) else callee.attr
                line = callee.end_lineno or callee.lineno
                column = len(lines[line - 1][: callee.end_col_offset].decode(errors="replace"))
                self._calls[name].append((path, line, column - 1))

    def sites(self, function: Function) -> list[Site]:
        found = []
        for name in {function.name, *self._aliases[function.name]}:
            if name not in self._sites:
                self._sites[name] = [self._site(*call) for call in self._calls[name]]
            found += self._sites[name]
        return found

    def _site(self, path: str, line: int, column: int) -> Site:
        if path not in self._scripts:
            self._scripts[path] = jedi.Script(path=self.root / path, project=self._project)
        try:
            names = self._scripts[path].goto(line, column, follow_imports=True)
        except Exception:  # Jedi fails on some code, which is no answer either
            names = []
        meanings = set()
        for name in names:
            file = name.module_path
            is_ours = file is not None and file.is_relative_to(self.root)
            meanings.add((file.relative_to(self.root).as_posix() if is_ours else "", name.line))
        return Site((path, line), frozenset(meanings))


def _callees(node: ast.AST) -> Iterator[ast.Name | ast.Attribute]:
    """A decorator is a call too."""
    callees = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
    return (each for each in callees if isinstance(each, ast.Name | ast.Attribute))
