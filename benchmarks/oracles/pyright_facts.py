"""Facts from Pyright. Started by run.py, with the language server.

Special methods are left out, as the language calls them under other names. Calling a class counts
as a call of its `__init__`.
"""

import ast
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from language_server import LanguageServer, Spot, utf16_length

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Project:
    def __init__(self, server: LanguageServer, paths: list[str]) -> None:
        self.server = server
        self.lines: dict[str, list[str]] = {}
        self.trees: dict[str, ast.Module] = {}
        for path in paths:
            text = Path(path).read_text(encoding="utf-8", errors="replace")
            try:
                self.trees[path], self.lines[path] = ast.parse(text), text.split("\n")
            except SyntaxError:
                continue
            server.open(path, "python", text)  # the project's settings may leave it out
        self.definitions = {
            self.spot_of(path, node): node
            for path, node in self.nodes()
            if isinstance(node, Function | ast.ClassDef)
        }

    def nodes(self) -> Iterator[tuple[str, ast.AST]]:
        return ((path, node) for path, tree in self.trees.items() for node in ast.walk(tree))

    def spot_of(self, path: str, node: Function | ast.ClassDef) -> Spot:
        before = re.match(r".*?(?:def|class)\s+", self.lines[path][node.lineno - 1])
        return Spot(path, node.lineno, utf16_length(before[0]))

    def meanings(self, path: str, expression: ast.expr) -> list[Spot]:
        """Where the last name of an expression is defined."""
        line = self.lines[path][expression.end_lineno - 1]
        column = utf16_length(line.encode()[: expression.end_col_offset].decode()) - 1
        return self.server.find("definition", Spot(path, expression.end_lineno, column))

    def methods(self, owner: Spot, name: str, below: tuple[Spot, ...] = ()) -> Iterator[Spot]:
        """A class's methods of one name, and then those of its bases."""
        node = self.definitions.get(owner)
        if not isinstance(node, ast.ClassDef) or owner in below:
            return
        for member in reversed(node.body):  # an implementation follows its overloads
            if isinstance(member, Function) and member.name == name:
                yield self.spot_of(owner.path, member)
        for base in node.bases:
            generic = base.value if isinstance(base, ast.Subscript) else base
            for parent in self.meanings(owner.path, generic):
                yield from self.methods(parent, name, (*below, owner))

    def report_functions(self) -> None:
        owners = {
            member: spot
            for spot, node in self.definitions.items()
            if isinstance(node, ast.ClassDef)
            for member in node.body
        }
        for spot, node in self.definitions.items():
            if isinstance(node, Function) and is_called_by_name(node):
                is_virtual = node in owners and node.name != "__init__"
                others = set(self.methods(owners[node], node.name)) if is_virtual else set()
                print("function", spot, node.name, *sorted(others - {spot}), sep="\t")

    def report_calls(self) -> None:
        names = {"cls", *(node.name for node in self.definitions.values())}
        names |= {node.asname for _, node in self.nodes() if isinstance(node, ast.alias)} - {None}
        for path, node in self.nodes():
            callees = [node.func] if isinstance(node, ast.Call) else []
            for callee in callees or getattr(node, "decorator_list", ()):
                name = callee.id if isinstance(callee, ast.Name) else getattr(callee, "attr", None)
                if name in names:
                    self.report_call(
                        f"{path}:{callee.end_lineno}", name, self.meanings(path, callee)
                    )

    def report_call(self, place: str, name: str, meanings: list[Spot]) -> None:
        is_variable = (
            each.path in self.trees and each not in self.definitions for each in meanings
        )
        if not meanings or any(is_variable):  # which may hold any function or class
            print("call", place, name, sep="\t")
            print("call", place, "__init__", sep="\t")
        for meaning in meanings:
            if meaning in self.definitions or meaning.path not in self.trees:
                print(
                    "call", place, name, next(self.methods(meaning, "__init__"), meaning), sep="\t"
                )


def is_called_by_name(function: Function) -> bool:
    decorators = " ".join(map(ast.unparse, function.decorator_list))
    is_special = function.name.startswith("__") and function.name.endswith("__")
    is_property = re.search(r"property|\.(setter|deleter)", decorators)
    return function.name == "__init__" or not (is_special or is_property)


def main(program: str) -> None:
    checker = Path(program).with_name("pyright")
    print("oracle", subprocess.check_output([checker, "--version"], text=True).strip(), sep="\t")
    settings = {
        "python": {"pythonPath": sys.executable},
        "python.analysis": {"autoSearchPaths": True},  # `src` comes before an installed copy
    }
    server = LanguageServer([program, "--stdio"], settings, None)
    try:
        project = Project(server, sys.stdin.read().splitlines())
        for path in project.trees:
            print("read", path, sep="\t")
        project.report_functions()
        project.report_calls()
    finally:
        server.close()


if __name__ == "__main__":
    main(sys.argv[1])
