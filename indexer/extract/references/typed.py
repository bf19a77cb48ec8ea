"""Expressions of a typed language, which keep arguments, type arguments and lambdas."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node

from ...languages import Spec
from ..model import Chunk
from . import compounds, model
from .compounds import compound, groups_of
from .expected import Expected
from .expressions import MAX_LENGTH, Expressions, then
from .imports import words
from .later import LaterUses
from .model import NOTHING, UNKNOWN, Binding
from .scopes import Scope, Variable
from .syntax import Call, ReferenceMatch, Syntax, children

MAX_INLINE = 72  # characters; a longer expression is stored once, and named by its id
MAX_ARGUMENTS = 64  # of a call whose arguments are kept
MAX_OPERANDS = 8  # that differ, in a sum or a conditional
MAX_PATTERN_DEPTH = 8  # of nodes between a variable and the pattern or list that it stands in
_UNNESTABLE = re.compile(r'["`]')  # specifiers and quoted names may hold any character
_PLAIN_TYPES = re.compile(r"\w[\w.]*\??(?:, *\w[\w.]*\??)*")  # with no arguments of their own
_FUNCTIONS = (f"{compounds.FUNCTION}(", f"{compounds.LAMBDA}(")
_COMBINING = {"either": compounds.EITHER, "arithmetic": compounds.ARITHMETIC, "all": compounds.ALL}


def id_of(node: Node) -> str:
    start, end = node.byte_range
    return f"{start:x}_{end - start:x}"


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def _slots(node: Node) -> list[Node]:
    """The items of a pattern or of a lambda's parameters. A grammar may give `_` no name."""
    items = (each for each in node.children if not each.is_extra)
    return [each for each in items if each.is_named or each.type == "_"]


class TypedExpressions(Expressions):
    def __init__(
        self, syntax: Syntax, root: Node, source: bytes, chunks: Sequence[Chunk], spec: Spec
    ) -> None:
        super().__init__(syntax, root, source, chunks)
        self._null_changes_types = spec.null_changes_types
        self.skips_variables = spec.calls_skip_variables
        self.expected = Expected(self, self._wanted)
        self._later = LaterUses(self) if syntax.matches("inferred.later") else None
        self.shared: list[Binding] = []
        self.lambdas: list[Scope] = []  # those that a stored expression looks into
        self.hidden_parameters: dict[str, dict[Scope, Variable]] = {}  # by name and type
        self._used: set[Scope] = set()
        self._steps: dict[int, str] = {}
        self._narrowings: dict[bytes, list[tuple[int, int, Node]]] = {}
        self._subjects = {match["narrowed"][0].type for match in syntax.matches("narrowed")}
        for match in self._with_regions(syntax.matches("narrowed")):
            self._narrow(match)
        for scope in self.scopes.ordered:
            is_frame = scope.is_lambda or scope.is_anonymous or scope.kind == "block"
            if not scope.binds_self and scope.parent:
                scope.frame = scope.parent.frame
            elif is_frame:
                scope.frame = scope

    def is_local(self, scope: Scope) -> bool:
        return scope.is_anonymous or super().is_local(scope)

    def _shadows(self, variable: Variable) -> bool:
        return not variable.type and variable.node.id in self.syntax.declared

    def use(self, scope: Scope | None) -> str:
        """The id of a lambda or an anonymous class, which will now get a binding."""
        if scope is None:
            return ""
        if not scope.is_anonymous and scope not in self._used:
            self._used.add(scope)
            self.lambdas.append(scope)
        return id_of(scope.node)

    def instances(self, types: Iterable[Node], depth: int = 0) -> list[str]:
        return [self.nested(then(self.of(each, depth), model.INSTANCE), each) for each in types]

    def nested(self, expression: str, node: Node) -> str:
        """The expression in a form that may stand inside a compound."""
        return self._share(expression, node) if _UNNESTABLE.search(expression) else expression

    def _share(self, expression: str, node: Node) -> str:
        name = f"{id_of(node)}_{len(expression):x}"
        self.shared.append(Binding(line_of(node), name, model.SHARED, expression))
        return compound(compounds.SHARED, [name])

    def _read(self, node: Node, key: int, depth: int) -> str:
        found = self._plain(node, key, depth)
        if self._subjects and node.type in self._subjects:
            found = self._narrowed(found, node, depth)
        # An expression that ends in a name may yet be called, so it has to stay as it is.
        return self._share(found, node) if len(found) > MAX_INLINE and found[-1] == ")" else found

    def _plain(self, node: Node, key: int, depth: int) -> str:
        syntax = self.syntax
        is_inferred = key in self.expected.inferred
        if is_inferred and (expected := self.expected.of(node, depth, in_calls=False)) != UNKNOWN:
            return expected
        if key in syntax.composites:
            return self._composite(node, *syntax.composites[key], depth)
        if (scope := syntax.scopes.get(key)) and (scope.is_lambda or scope.is_anonymous):
            if scope.is_anonymous:
                return compound(compounds.THIS, [self.use(scope)])
            count = -1
            if listed := scope.parameters:  # a single name needs no list
                count = len(_slots(listed)) if listed.child_count else 1
            return compound(compounds.LAMBDA, [self.use(scope), str(count)])
        if key in syntax.atoms:
            return self._atom(syntax.atoms[key], node)
        if key in syntax.links:
            inner, step = syntax.links[key]
            found = self.of(inner, depth)
            if found == UNKNOWN and step != model.MANY:
                return found
            if step and key in syntax.calls:
                return f"{found} {self.call_step(syntax.calls[key], depth)}"
            if key in syntax.type_arguments:
                types = self.instances(self._items(syntax.type_arguments[key]), depth)
                return then(found, compound(compounds.APPLY, types) if types else "")
            return then(found, " ".join([step] * self.dimensions(key)))
        if key not in syntax.names:
            return UNKNOWN
        name, scope = self.text(node), self.scopes.at(node.start_byte)
        if key in syntax.receivers:
            receiver = self.of(syntax.receivers[key], depth)
            if receiver == NOTHING or len(receiver) > 4 * MAX_INLINE:
                return UNKNOWN
            if (holder := syntax.receivers[key]) and holder.id in syntax.optional:
                receiver = then(receiver, model.UNLESS_NULL)
            return f"{receiver} {self._framed(name, key, scope)}"
        variables = scope.find(name, node.start_byte)
        if not variables and name in self.hidden_parameters:
            variables = self._hidden_parameter(name, scope)
        if not variables or (key in syntax.unshadowed and not variables[0].imported):
            return self._framed(name, key, scope) or UNKNOWN
        held = self.value_at(variables, node, depth)
        if key in syntax.callees and self.may_be_data(variables, held):
            return f"{held} {model.UNLESS_CALLABLE} {self._framed(name, key, scope)}"
        return held

    def _items(self, node: Node) -> list[Node]:
        """Of a list, without those that are ignored, as a lifetime among type arguments is."""
        scopes = self.syntax.scopes
        found = ((each, scopes.get(each.id)) for each in children(node))
        return [each for each, scope in found if scope is None or scope.kind != "ignore"]

    def _hidden_parameter(self, name: str, scope: Scope) -> list[Variable] | None:
        """Outside the methods, a constructor's parameter comes before the field of its name."""
        while scope.parent and not scope.name:
            scope = scope.parent
        found = self.hidden_parameters[name].get(scope)
        return [found] if found else None

    def may_be_data(self, variables: Sequence[Variable], held: str) -> bool:
        """Whether a call of a variable's name may mean a function of that name instead."""
        is_value = not variables[0].imported and not variables[0].is_generic
        return self.skips_variables and is_value and not held.startswith(_FUNCTIONS)

    def dimensions(self, key: int) -> int:
        nodes = self.syntax.dimensions.get(key, ())
        return sum(child.type == "[" for each in nodes for child in each.children) or 1

    def frame_of(self, name: str, key: int, scope: Scope) -> str:
        """The frame that a name stands in, unless the name is surely no member of it."""
        frame = scope.frame
        if frame is None or self.syntax.roles.get(key) == "type":
            return ""
        if key in self.syntax.receivers:
            return self.use(frame) if self.syntax.has_receiver_lambdas else ""
        is_type = not frame.is_anonymous and name[:1].isupper() and key not in self.syntax.callees
        return "" if is_type else self.use(frame)

    def _framed(self, name: str, key: int, scope: Scope) -> str:
        frame = scope.frame and self.frame_of(name, key, scope)
        if " " in name or "(" in name or "," in name:
            name = f"`{name}`".replace(" ", "\t")
        return f"{compounds.FRAME}({frame}) {name}" if frame else name

    def _atom(self, atom: str, node: Node) -> str:
        if atom not in (model.SELF, model.SELF_TYPE, model.SUPER):
            return atom
        scope = self.scopes.at(node.start_byte)
        if atom == model.SELF and scope.frame:
            return compound(compounds.THIS, [self.use(scope.frame)])
        type = scope.enclosing("type")
        if type.is_anonymous:
            return f"{compounds.THIS}({self.use(type)}) {atom}"
        # A block that adds to `Box<T>` says for itself what the type arguments are.
        if atom == model.SELF and type.name and type.name.id in self.syntax.type_arguments:
            return then(self.of(type.name), model.INSTANCE)
        return atom if not type.parent or self._is_indexed(type) else UNKNOWN

    def _composite(self, node: Node, capture: str, match: dict[str, list[Node]], depth: int) -> str:
        kind, _, name = capture.partition(".")
        if kind == "literal":
            types = self.instances(match.get("inner", ()), depth)
            types += self.values(match.get("operand", ()), depth)
            types += (
                then(each, model.ELEMENT) for each in self.values(match.get("each", ()), depth)
            )
            standard = compound(compounds.STANDARD, [name])
            return f"{standard} {compound(compounds.APPLY, types)}" if types else standard
        if kind == "operator":
            operands = self.values(match.get("operand", ()), depth)
            call = compound(compounds.INVOKE, (), operands)
            return then(self.of(match["receiver"][0], depth), f"{name} {call}")
        if kind == "function_type":
            parameters = children(match["parameters"][0]) if "parameters" in match else ()
            parameters = [each for each in parameters if each not in match.get("type", ())]
            groups = match.get("receiver", ()), parameters, match.get("type", ())
            return compound(compounds.FUNCTION, *(self.instances(each, depth) for each in groups))
        if kind == "function_value":
            result = self.nested(then(self.of(match["callee"][0], depth), model.CALL), node)
            return compound(compounds.FUNCTION, (), (), [result])
        read = self.instances if name == "type" else self.values
        if kind == "tuple":
            return compound(compounds.TUPLE, read(self._items(node), depth))
        if kind == "self":
            return self._labelled_self(self.text(match["inner"][0]), node)
        operands = sorted(self.syntax.operands.get(node.id, ()), key=lambda each: each.start_byte)
        return self.combined(_COMBINING[kind], read(operands, depth))

    def values(self, nodes: Iterable[Node], depth: int = 0) -> list[str]:
        return [self.nested(self.of(each, depth), each) for each in nodes]

    def combined(self, head: str, values: Iterable[str]) -> str:
        found: dict[str, None] = {}
        for value in values:
            is_alike = value.startswith(f"{head}(") and " " not in value
            found.update(dict.fromkeys(groups_of(value)[0] if is_alike else [value]))
        if not (self._null_changes_types and head == compounds.EITHER and len(found) > 1):
            found.pop(NOTHING, None)
        if head == compounds.EITHER and (len(found) == 1 or UNKNOWN in found):
            return UNKNOWN if UNKNOWN in found else next(iter(found))
        return compound(head, found) if 0 < len(found) <= MAX_OPERANDS else UNKNOWN

    def _labelled_self(self, label: str, node: Node) -> str:
        """A lambda goes by the name of the function that it is passed to."""
        frame = self.scopes.at(node.start_byte).frame
        while frame and frame.parent:
            call = self.syntax.passed_to.get(frame.node.id)
            callee = call and self.syntax.head(call[0].callee)
            if callee and self.text(callee) == label:
                return compound(compounds.THIS, [self.use(frame)])
            frame = frame.parent.frame
        return compound(compounds.THIS, ["", label]) if label.isidentifier() else UNKNOWN

    def _wanted(self, call: Call, position: int) -> str:
        """It is stored apart, since no step can follow it."""
        step = compound(compounds.EXPECTED, [str(position)])
        node = (call.passed or ())[position]
        return self._share(f"{self.of(call.callee)} {self.call_step(call)} {step}", node)

    def call_step(self, call: Call, depth: int = 0) -> str:
        key = call.node.id
        if key not in self._steps:
            self._steps[key] = self._call_step(call, depth)
        return self._steps[key]

    def _call_step(self, call: Call, depth: int) -> str:
        head = compounds.CONSTRUCT if call.is_new else compounds.INVOKE
        if call.is_reference:
            scope = self.syntax.scopes[call.node.id]
            forwarded = compound(compounds.LAMBDA, [self.use(scope), "-1"])
            return compound(head, (), [forwarded], [compounds.FORWARDED])
        arguments = call.passed
        if arguments is None or len(arguments) > MAX_ARGUMENTS:
            return model.INSTANCE if call.is_new else model.CALL
        groups = [self.type_arguments(call, depth), self.values(arguments, depth)]
        if (self.syntax.labels or call.trailing) and any(labels := self.labels(call, arguments)):
            groups.append(labels)
        return compound(head, *groups)

    def type_arguments(self, call: Call, depth: int = 0) -> list[str]:
        """Where a repair hid them from the grammar, they are read from the text."""
        node = call.types
        if node is None or node.child_count:
            return self.instances(children(node), depth) if node else []
        text, scope = self.text(node)[1:-1], self.scopes.at(node.start_byte)
        if not _PLAIN_TYPES.fullmatch(text):
            return []
        found = []
        for names in map(words, text.split(",")):
            is_local = scope.find(names[0], node.start_byte)
            found.append(UNKNOWN if is_local else " ".join([*names, model.INSTANCE]))
        return found

    def labels(self, call: Call, arguments: Sequence[Node]) -> list[str]:
        found = []
        for each in arguments:
            label = self.syntax.labels.get(each.start_byte)
            name = self.text(label) if isinstance(label, Node) else label or ""
            found.append(name if name.isidentifier() or name == compounds.SPREAD else "")
        return [*found[:-1], compounds.TRAILING] if call.trailing else found

    def _value(self, variable: Variable, depth: int) -> str:
        if variable.is_generic:
            return variable.steps
        key = variable.node.id
        if variable.type or variable.value or variable.steps:
            found = super()._value(variable, depth)
            if key in self.syntax.variadic or key in self.syntax.dimensions:
                return then(found, " ".join([model.MANY] * self.dimensions(key)))
        else:
            found = self._unpacked(variable.node, depth)
        return found if variable.type else self._with_later_uses(found, variable, depth)

    def _with_later_uses(self, value: str, variable: Variable, depth: int) -> str:
        is_computed = value.endswith((")", model.ELEMENT)) and not value.startswith(_FUNCTIONS)
        if self._later is None or not is_computed or variable.node.id not in self.syntax.declared:
            return value
        return then(value, self._later.step(variable, lambda node: self.values([node], depth)[0]))

    def _unpacked(self, node: Node, depth: int) -> str:
        """What a variable without a type gets from its place in a pattern, or in a lambda."""
        scope = self.scopes.at(node.start_byte)
        if node.id in self.syntax.implicit and scope.parent:
            outer = scope.parent.find(model.IMPLICIT_PARAMETER, node.start_byte)
            other = [self.nested(self.value_at(outer, node, depth), node)] if outer else []
            return compound(compounds.LAMBDA_PARAMETER, [self.use(scope), "0"], other)
        if scope.is_lambda and node == scope.parameters:
            return compound(compounds.LAMBDA_PARAMETER, [self.use(scope), "0"])
        for _ in range(MAX_PATTERN_DEPTH):
            parent = node.parent
            if parent is None or parent == scope.node:
                break
            if scope.is_lambda and parent == scope.parameters:
                position = str(_slots(parent).index(node))
                return compound(compounds.LAMBDA_PARAMETER, [self.use(scope), position])
            if pattern := self.syntax.patterns.get(parent.id):
                return self._part(pattern, _slots(parent).index(node), depth)
            node = parent
        return UNKNOWN

    def _part(self, pattern: Variable, position: int, depth: int) -> str:
        whole, variant = self._value(pattern, depth), self.syntax.variants.get(pattern.node.id)
        name = variant and self.syntax.head(variant)
        if variant is None:
            return then(whole, compound(compounds.PART, [str(position)]))
        # A variant says what it holds, even if the whole is unknown.
        written = [self.text(name) if name else UNKNOWN, *self.values([variant], depth)]
        whole = whole if len(whole) <= MAX_LENGTH and whole != NOTHING else UNKNOWN
        return f"{whole} {compound(compounds.PART, [str(position)], written)}"

    def _with_regions(self, tests: Iterable[ReferenceMatch]) -> Iterator[ReferenceMatch]:
        """A test that is kept in a variable counts wherever that variable is known to hold."""
        kept: dict[str, list[ReferenceMatch]] = {}
        for match in tests:
            if "kept" in match:
                kept.setdefault(self.text(match["kept"][0]), []).append(match)
            else:
                yield match
        for use in self.syntax.matches("holds") if kept else ():
            name = use["holds"][0]
            for match in kept.get(self.text(name), ())[:MAX_ARGUMENTS]:
                declared = match["kept"][0]
                if declared.end_byte <= name.start_byte < self.scopes.at(declared.start_byte).end:
                    yield {**match, "region": use["region"]}

    def _narrow(self, match: dict[str, list[Node]]) -> None:
        subject = match["narrowed"][0]
        if "after" in match:
            start = match["after"][0].end_byte
            end = self.scopes.at(match["after"][0].start_byte).end
        else:
            start, end = match["region"][0].byte_range
            block = self.syntax.scopes.get(match["region"][0].id)
            if block and self.syntax.atoms.get(subject.id) == model.SELF:
                block.binds_self, block.type = True, match["type"][0]  # for its unwritten uses
        text = self.source[subject.start_byte : subject.end_byte]
        self._narrowings.setdefault(text, []).append((start, end, match["type"][0]))

    def _narrowed(self, expression: str, node: Node, depth: int) -> str:
        start, end = node.byte_range
        known = self._narrowings.get(self.source[start:end])
        is_name = node.id in self.syntax.receivers or node.id in self.syntax.callees
        if not known or is_name or len(known) > MAX_ARGUMENTS * MAX_OPERANDS:
            return expression
        holding = [each for each in known if each[0] <= start < each[1]]
        if not holding:
            return expression
        type = self.instances([max(holding, key=lambda each: each[0])[2]], depth)
        return compound(compounds.NARROWED, [*type, self.nested(expression, node)])
