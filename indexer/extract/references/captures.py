"""Sorts what `references.scm` captures. See docs/internals/adding-a-language.md."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from tree_sitter import Node, Query, Tree

from ..queries import query_matches
from . import compounds, model
from .scopes import Scope, Variable
from .syntax import MAX_DEPTH, Call, ReferenceMatch, Syntax, children, first

ATOMS = {
    "self": model.SELF,
    "self.type": model.SELF_TYPE,
    "super": model.SUPER,
    "literal": model.LITERAL,
    "nothing": model.NOTHING,
    "macro": model.MACRO,
    "root": model.MODULE,
    "unknown": model.UNKNOWN,
}
WRAPPERS = {
    "same": "",
    "cast": model.INSTANCE,
    "class": model.CLASS,
    "many": model.MANY,
    "element": model.ELEMENT,
    "nullable": model.NULLABLE,
    "matched": model.UNLESS_NULL,
}


def read_syntax(query: Query, tree: Tree) -> Syntax:
    syntax = Syntax()
    matches = query_matches(query, tree.root_node)
    matches.sort(key=itemgetter(0))  # by pattern, so that the later of two overwrites the other
    for _, group in groupby(matches, itemgetter(0)):
        found = [match for _, match in group if match]
        for capture in found[0] if found else ():
            if reader := READERS.get(capture) or READERS.get(capture.partition(".")[0] + ".*"):
                reader(syntax, capture, found)
    _qualify(syntax)
    if syntax.patterns:
        _find_sources(syntax)
    _lift_type_arguments(syntax)
    for match in syntax.matches("declares"):
        if name := syntax.head(match["declares"][0]):
            syntax.declared.add(name.id)
    return syntax


def _find_sources(syntax: Syntax) -> None:
    """In `let (a, b) = split(a)`, the second `a` is not yet the first."""
    waiting = sorted(syntax.variables.values(), key=lambda each: each.node.start_byte)
    starts = [each.node.start_byte for each in waiting]
    for pattern in syntax.patterns.values():
        start, end = pattern.node.byte_range
        if pattern.value and pattern.value.start_byte >= end:
            for each in waiting[bisect_left(starts, start) : bisect_left(starts, end)]:
                each.source = pattern.value


def _qualify(syntax: Syntax) -> None:
    """Hands each qualifier to the first name after it, for trees that nest to the right."""
    matches = syntax.statements.get("qualified", ())
    for match in sorted(matches, key=lambda match: -match["qualified"][0].start_byte):
        node = match["qualified"][0]
        syntax.links.setdefault(match["member"][0].id, (node, ""))
        for _ in range(MAX_DEPTH):
            link = syntax.links.get(node.id)
            inner = link[0] if link else syntax.receivers.get(node.id)
            if inner is None:
                break
            node = inner
        if node.start_byte == match["qualified"][0].start_byte or node.type == "identifier":
            syntax.receivers[node.id] = match["qualifier"][0]


def _lift_type_arguments(syntax: Syntax) -> None:
    """Those that are written as a part of the callee's name are the call's."""
    for call in syntax.calls.values() if syntax.type_arguments else ():
        key = call.callee.id
        while key not in syntax.type_arguments and (link := syntax.links.get(key)) and not link[1]:
            key = link[0].id
        if key in syntax.type_arguments and key not in syntax.composites:
            call.types = syntax.type_arguments.pop(key)


def _names(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    found = {match[capture][0].id: match[capture][0] for match in matches}
    syntax.names.update(found)
    if capture == "unshadowed":
        syntax.unshadowed.update(found)
    elif capture != "name":
        syntax.roles.update(dict.fromkeys(found, capture.removeprefix("name.")))


def _members(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    names, receivers, links = syntax.names, syntax.receivers, syntax.links
    for match in matches:
        name = match[capture][0]
        key = name.id
        names[key] = name
        syntax.declared.discard(key)
        receivers[key] = match["receiver"][0] if "receiver" in match else None
        if "member" in match:
            links[match["member"][0].id] = (name, "")
        elif suffix := first(match, "member.suffix"):
            links[suffix.id] = (name, "")
            receivers[key] = _previous(suffix)


def _calls(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    step = model.INSTANCE if capture == "new" else model.CALL
    for match in matches:
        node = match[capture][0]
        callee = match["callee"][0] if "callee" in match else _previous(node)
        if callee is None:
            continue
        key = node.id
        if callee.id != key:
            syntax.links[key] = (callee, step)
        call = syntax.calls[key] = Call(node, callee, capture == "new")
        if "arguments" in match:
            call.arguments = children(match["arguments"][0])
        elif "operand" in match:
            call.arguments = match["operand"]
        if "receiver" in match:
            syntax.receivers[callee.id] = match["receiver"][0]


def _references(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    """A reference to a function is a lambda that calls it."""
    for match in matches:
        node = match[capture][0]
        syntax.calls[node.id] = Call(node, match["callee"][0], capture != "reference", True)
        scope = syntax.scopes[node.id] = Scope("block", node.start_byte, node.end_byte, node)
        scope.is_lambda = True


def _additions(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    """More about a call or a type that an earlier pattern has captured."""
    for match in matches:
        key, node = match["of"][0].id, match[capture][0]
        if capture == "dimensions":
            syntax.dimensions[key] = list({*syntax.dimensions.get(key, ()), *match[capture]})
        elif capture == "bound":
            syntax.bounds.setdefault(key, []).append(node)
        elif capture == "takes":
            syntax.takes[key] = node
        elif capture == "unpassed":
            call = syntax.calls[key]
            call.arguments = [each for each in call.arguments or () if each != node]
        elif capture == "variant":
            syntax.variants[key] = node
        elif key not in syntax.calls:
            syntax.type_arguments[key] = node
        elif capture == "trailing":
            syntax.calls[key].trailing = node
        else:
            syntax.calls[key].types = node


def _composites(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    for match in matches:
        key = match[capture][0].id
        syntax.composites[key] = capture, match
        if capture.startswith(("either", "arithmetic", "all")):
            syntax.operands.setdefault(key, set()).update(match["operand"])


def _literals(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    if not matches[0].keys().isdisjoint(("inner", "operand", "each")):
        return _composites(syntax, capture, matches)
    atom = compounds.compound(compounds.STANDARD, [capture.partition(".")[2]])
    for match in matches:
        key = match[capture][0].id
        syntax.atoms[key] = atom
        syntax.composites.pop(key, None)


def _standard(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    for match in matches:
        node = match[capture][0]
        syntax.atoms[node.id] = compounds.compound(
            compounds.STANDARD, [(node.text or b"").decode()]
        )


def _flags(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    sets = {
        "parameter": syntax.parameter_names,
        "optional": syntax.optional,
        "variadic": syntax.variadic,
    }
    sets.get(capture, syntax.inferred).update(match[capture][0].id for match in matches)


def _patterns(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    for match in matches:
        node, steps = match[capture][0], model.ELEMENT if "each" in match else ""
        steps = model.ENTERED if "entered" in match else steps
        value = first(match, "each") or first(match, "entered") or first(match, "value")
        syntax.patterns[node.id] = Variable(node, first(match, "type"), value, steps)


def _wrappers(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    step = WRAPPERS[capture.removesuffix(".suffix")]
    for match in matches:
        node = match[capture][0]
        if inner := first(match, "inner") or _previous(node):
            syntax.atoms.pop(node.id, None)
            if inner != node:
                syntax.links[node.id] = (inner, step)


def _atoms(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    syntax.atoms.update((match[capture][0].id, ATOMS[capture]) for match in matches)


def _scopes(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    kind = capture.removeprefix("scope.")
    for match in matches:
        node = match[capture][0]
        if kind == "ignore" and not node.child_count:
            syntax.declared.add(node.id)
            continue
        scope = syntax.scopes.get(node.id)
        if scope is None:
            scope = syntax.scopes[node.id] = Scope(kind, node.start_byte, node.end_byte, node)
        scope.kind = kind
        scope.name = first(match, "definition") or first(match, "owner") or scope.name
        scope.type = first(match, "type") or scope.type
        scope.parameters = first(match, "parameters") or scope.parameters
        scope.extends = first(match, "extends") or scope.extends
        scope.is_lambda |= "lambda" in match
        syntax.has_receiver_lambdas |= "lambda" in match and "rebinds" in match
        scope.binds_self |= kind == "type" or "rebinds" in match
        if "body" in match:  # where the grammar puts it beside the signature
            scope.end = match["body"][0].end_byte


def _variables(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    for match in matches:
        if capture not in match:  # an optional name, as of an anonymous function
            continue
        node = match[capture][0]
        variable = Variable(node)
        if capture != "definition":
            variable.type, variable.value = first(match, "type"), first(match, "value")
        if "each" in match:
            variable.value, variable.steps = match["each"][0], model.ELEMENT
        elif "entered" in match:
            variable.value, variable.steps = match["entered"][0], model.ENTERED
        if capture == "variable.it":
            syntax.implicit.add(node.id)
        if capture != "assigned" and node.id not in syntax.receivers and "used" not in match:
            syntax.declared.add(node.id)
        if key := first(match, "key"):
            syntax.names[key.id], syntax.receivers[key.id] = key, variable.value
            syntax.declared.discard(key.id)
            syntax.roles[key.id] = "key"
            variable.value = key
        syntax.variables[capture, node.id] = variable


def _groups(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    syntax.prefixes.update((match[capture][0].id, match["prefix"][0]) for match in matches)


def _statements(syntax: Syntax, capture: str, matches: list[ReferenceMatch]) -> None:
    found = syntax.statements.setdefault(capture, [])
    for match in matches:
        found += _each_specifier(match) if "specifiers" in match else [match]


def _previous(node: Node) -> Node | None:
    """The sibling that a suffix applies to. A comment may stand between them."""
    found = node.prev_named_sibling
    while found and found.is_extra:
        found = found.prev_named_sibling
    return found


def _each_specifier(match: ReferenceMatch) -> Iterator[ReferenceMatch]:
    """A match for each `name as alias` in the list that an import captured as `@specifiers`."""
    for specifier in match["specifiers"][0].named_children:
        if path := specifier.child_by_field_name("name"):
            yield {**match, "path": [path], "alias": specifier.children_by_field_name("alias")}


IMPORTS = ("import", "import.all", "import.default", "export", "export.all")
DELEGATES = ("delegate.own", "delegate.base", "delegate.method")
LABELS = {"label.argument": model.ARGUMENT, "label.key": model.KEY}
READERS: dict[str, Callable[[Syntax, str, list[ReferenceMatch]], None]] = {
    capture: reader
    for reader, captures in (
        (_names, ("name", "name.type", "name.call", "name.import", "unshadowed")),
        (_members, ("property",)),
        (_calls, ("call", "call.suffix", "new")),
        (_wrappers, (*WRAPPERS, "same.suffix", "element.suffix")),
        (_atoms, ATOMS),
        (_scopes, ("scope.block", "scope.function", "scope.type", "scope.annotation")),
        (_scopes, ("ignore",)),
        (_variables, ("variable", "variable.it", "fixture", "assigned", "field", "generic")),
        (_variables, ("definition",)),
        (_references, ("reference", "reference.new")),
        (_additions, ("type_arguments", "trailing", "dimensions", "bound", "takes")),
        (_additions, ("variant", "unpassed")),
        (
            _composites,
            ("either", "either.type", "arithmetic", "operator.*", "self.labelled"),
        ),
        (_composites, ("function_type", "function_value", "tuple", "tuple.type", "all.type")),
        (_literals, ("literal.*",)),
        (_flags, ("parameter", "optional", "variadic", "inferred")),
        (_standard, ("standard",)),
        (_patterns, ("pattern",)),
        (_statements, ("narrowed", "holds", "spread", "passed")),
        (_statements, ("new.inferred", "target", "returned", "filled", "inferred.later")),
        (_groups, ("group",)),
        (_statements, ("outer", "outer.file", "shape")),
        (_statements, (*IMPORTS, "require", "namespace", "package", "base", "result")),
        (_statements, ("qualified", "declares", "unparsed", "quoted")),
        (_statements, (*DELEGATES, *LABELS, "symbol", "setter")),
    )
    for capture in captures
}
