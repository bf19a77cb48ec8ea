"""Runs a language's `.refs.scm` query and sorts what it captures.

docs/navigation.md lists the captures. Where two patterns describe one node, the later one wins.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from itertools import groupby
from operator import itemgetter

from tree_sitter import Language, Node, Query, QueryCursor, Tree

from . import usage_model as model
from .usage_scopes import Scope, Variable

Match = dict[str, list[Node]]

# Grammars that build on another's query. The rest have the one query of their own name.
QUERY_FILES = {
    "typescript": ("ecmascript", "typescript"),
    "tsx": ("ecmascript", "typescript", "jsx"),
    "javascript": ("ecmascript", "javascript", "jsx"),
    "cpp": ("c", "cpp"),
}
NOTHING = "-"  # null and its like, which say nothing about a variable's type
ATOMS = {
    "self": model.SELF,
    "self.type": model.SELF_TYPE,
    "super": model.SUPER,
    "literal": model.LITERAL,
    "nothing": NOTHING,
    "unknown": model.UNKNOWN,
}
WRAPPERS = {"same": "", "cast": model.INSTANCE, "many": model.MANY, "element": model.ELEMENT}


@cache
def load_query(grammar: str, language: Language) -> Query | None:
    folder = files(__name__.rsplit(".", 2)[0]) / "languages"
    paths = [folder / f"{name}.refs.scm" for name in QUERY_FILES.get(grammar, (grammar,))]
    if not all(path.is_file() for path in paths):
        return None
    return Query(language, "\n".join(path.read_text("utf-8") for path in paths))


def first(match: Match, capture: str) -> Node | None:
    nodes = match.get(capture)
    return nodes[0] if nodes else None


class Syntax:
    """What the query found in one tree. Tables are keyed by node id."""

    def __init__(self, query: Query, tree: Tree) -> None:
        self.names: dict[int, Node] = {}
        self.types: set[int] = set()  # names that the grammar knows to be types
        self.declared: set[int] = set()  # names that are not uses
        self.receivers: dict[int, Node | None] = {}  # of the names that are members
        self.links: dict[int, tuple[Node, str]] = {}  # a node is an inner node, then a step
        self.atoms: dict[int, str] = {}
        self.calls: list[tuple[Node, Node | None]] = []  # callee and arguments
        self.scopes: dict[int, Scope] = {}
        self.variables: dict[tuple[str, int], Variable] = {}
        self.prefixes: dict[int, Node] = {}  # of the import groups
        self.statements: dict[str, list[Match]] = {}  # the rarer matches, by leading capture

        matches = QueryCursor(query).matches(tree.root_node)
        matches.sort(key=itemgetter(0))
        for _, group in groupby(matches, itemgetter(0)):
            found = [match for _, match in group if match]
            for capture in found[0] if found else ():
                if capture in READERS:
                    READERS[capture](self, capture, found)

    def _names(self, capture: str, matches: list[Match]) -> None:
        found = {(node := match[capture][0]).id: node for match in matches}
        self.names.update(found)
        if capture == "name.type":
            self.types.update(found)

    def _members(self, capture: str, matches: list[Match]) -> None:
        names, receivers, links = self.names, self.receivers, self.links
        for match in matches:
            node, name = match[capture][0], match["property"][0]
            names[name.id] = name
            links[node.id] = (name, "")
            suffix = capture == "member.suffix"
            receivers[name.id] = node.prev_named_sibling if suffix else first(match, "receiver")

    def _calls(self, capture: str, matches: list[Match]) -> None:
        step = model.INSTANCE if capture == "new" else model.CALL
        for match in matches:
            node = match[capture][0]
            callee = node.prev_named_sibling if capture == "call.suffix" else match["callee"][0]
            if callee is None:
                continue
            if callee.id != node.id:
                self.links[node.id] = (callee, step)
            self.calls.append((callee, first(match, "arguments")))
            if "receiver" in match:
                self.receivers[callee.id] = match["receiver"][0]

    def _wrappers(self, capture: str, matches: list[Match]) -> None:
        for match in matches:
            self.links[match[capture][0].id] = (match["inner"][0], WRAPPERS[capture])

    def _atoms(self, capture: str, matches: list[Match]) -> None:
        self.atoms.update((match[capture][0].id, ATOMS[capture]) for match in matches)

    def _scopes(self, capture: str, matches: list[Match]) -> None:
        kind = capture.removeprefix("scope.")
        for match in matches:
            node = match[capture][0]
            if kind == "ignore" and not node.child_count:
                self.declared.add(node.id)
                continue
            scope = self.scopes.get(node.id)
            if scope is None:
                scope = self.scopes[node.id] = Scope(kind, node.start_byte, node.end_byte, node)
            scope.kind = kind
            scope.name = first(match, "definition") or first(match, "owner") or scope.name
            scope.type = first(match, "type") or scope.type
            if "body" in match:  # where the grammar puts it beside the signature
                scope.end = match["body"][0].end_byte

    def _variables(self, capture: str, matches: list[Match]) -> None:
        for match in matches:
            node = match[capture][0]
            variable = Variable(node)
            if capture != "definition":
                variable.type, variable.value = first(match, "type"), first(match, "value")
            if "each" in match:
                variable.value, variable.steps = match["each"][0], model.ELEMENT
            elif "entered" in match:
                variable.value, variable.steps = match["entered"][0], model.ENTERED
            elif "key" in match:
                key = match["key"][0]
                self.names[key.id], self.receivers[key.id] = key, variable.value
                variable.value = key
            if capture != "field" or node.id not in self.receivers:
                self.declared.add(node.id)
            self.variables[capture, node.id] = variable

    def _groups(self, capture: str, matches: list[Match]) -> None:
        self.prefixes.update((match[capture][0].id, match["prefix"][0]) for match in matches)

    def _statements(self, capture: str, matches: list[Match]) -> None:
        self.statements.setdefault(capture, []).extend(matches)


IMPORTS = ("import", "import.all", "import.default", "export", "export.all", "export.default")
READERS: dict[str, Callable[[Syntax, str, list[Match]], None]] = {
    capture: reader
    for reader, captures in (
        (Syntax._names, ("name", "name.type")),
        (Syntax._members, ("member", "member.suffix")),
        (Syntax._calls, ("call", "call.suffix", "new")),
        (Syntax._wrappers, WRAPPERS),
        (Syntax._atoms, ATOMS),
        (Syntax._scopes, ("scope.block", "scope.function", "scope.type", "scope.annotation")),
        (Syntax._scopes, ("ignore",)),
        (Syntax._variables, ("variable", "field", "generic", "definition")),
        (Syntax._groups, ("group",)),
        (Syntax._statements, (*IMPORTS, "require", "namespace", "package", "base", "result")),
    )
    for capture in captures
}
