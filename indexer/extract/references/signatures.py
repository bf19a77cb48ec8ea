"""The bindings that only a typed language has: parameters, type parameters and lambdas."""

from collections.abc import Iterator, Mapping

from tree_sitter import Node

from . import compounds, model
from .compounds import compound
from .expressions import then
from .model import Binding
from .scopes import Scope, Variable
from .syntax import Call
from .typed import MAX_OPERANDS, TypedExpressions, id_of, line_of


class Signatures:
    def __init__(
        self, expressions: TypedExpressions, defined: Mapping[tuple[int, str], str]
    ) -> None:
        self._expressions, self._syntax = expressions, expressions.syntax
        self._defined = defined
        self._generics: list[tuple[Node, Node]] = []  # each name, and that of its definition

    def declare_generic(self, variable: Variable, scope: Scope) -> None:
        """Makes its name stand for itself, and not for its bound."""
        owner = self._name_of(scope) or scope.node
        name = self._expressions.text(variable.node)
        variable.is_generic = True
        variable.steps = compound(compounds.TYPE_PARAMETER, [name, str(line_of(owner))])
        self._generics.append((variable.node, owner))

    def _name_of(self, scope: Scope) -> Node | None:
        return scope.name and (self._syntax.head(scope.name) or scope.name)

    def bindings(self) -> Iterator[Binding]:
        """Ask last, since only the lambdas and the expressions that were used are stored."""
        expressions = self._expressions
        for name, owner in self._generics:
            bounds = compound("", expressions.instances(self._syntax.bounds.get(name.id, ())))
            holder = expressions.text(owner) if not owner.child_count else ""
            line, place = line_of(owner), name.start_byte
            yield Binding(line, expressions.text(name), model.GENERIC, bounds, holder, place)
        parameters: dict[Scope, list[Variable]] = {}
        for variable in sorted(self._syntax.parameters(), key=lambda each: each.node.start_byte):
            scope = expressions.scopes.at(variable.node.start_byte).enclosing("function", "type")
            parameters.setdefault(scope, []).append(variable)
        for scope in expressions.scopes.ordered:
            if scope.is_anonymous:
                yield from self._anonymous(scope)
            elif scope.kind == "function" or scope.parameters or scope.extends:
                yield from self._signature(scope, parameters.get(scope, []))
        for scope in expressions.lambdas:  # the list grows meanwhile
            yield from self._lambda(scope)
        yield from expressions.shared

    def _signature(self, scope: Scope, parameters: list[Variable]) -> Iterator[Binding]:
        expressions, syntax, head = self._expressions, self._syntax, self._name_of(scope)
        if head is None or (line_of(head), expressions.text(head)) not in self._defined:
            return
        types, names = [], []
        for each in parameters:
            key, name = each.node.id, expressions.text(each.node)
            if each.type and each.type == scope.extends:
                continue
            taken = syntax.takes.get(key, each.type)
            type = expressions.instances([taken])[0] if taken else model.UNKNOWN
            if key in syntax.dimensions:
                type = then(type, " ".join([model.MANY] * expressions.dimensions(key)))
            ending = compounds.OPTIONAL if key in syntax.optional else ""
            ending = compounds.SPREAD if key in syntax.variadic else ending
            types.append(type)
            names.append((name if name.isidentifier() else "_") + ending)
        receiver = expressions.instances([scope.extends] if scope.extends else [])
        holder = scope.parent.enclosing("function", "type") if scope.parent else scope
        yield Binding(
            line_of(head),
            self._defined[line_of(head), expressions.text(head)],
            model.SIGNATURE,
            compound("", receiver, types, names),
            id_of(holder.node) if holder.is_anonymous else "",
            head.start_byte,
        )

    def _anonymous(self, scope: Scope) -> Iterator[Binding]:
        line, name = line_of(scope.node), id_of(scope.node)
        outer = self._expressions.use(scope.parent and scope.parent.frame)
        yield Binding(line, name, model.ANONYMOUS, owner=outer)
        if scope.type:
            head = self._syntax.head(scope.type)
            base = self._expressions.text(head) if head else ""
            yield Binding(line, base, model.BASE, self._expressions.of(scope.type), name)

    def _wanted_of(self, call: Call) -> list[str]:
        """In `sort(comparing(a -> a.size))`, only the outer call tells what `a` is."""
        expressions = self._expressions
        outer, position = self._syntax.passed_to.get(call.node.id, (None, 0))
        if outer is None:
            declared = expressions.expected.of(call.node, in_calls=False)
            return [] if declared == model.UNKNOWN else [expressions.nested(declared, call.node)]
        if len(outer.passed or ()) > MAX_OPERANDS:
            return []
        others = [self._without_arguments(self._syntax.unwrapped(e)) for e in outer.passed or ()]
        types = expressions.type_arguments(outer)
        head = compounds.CONSTRUCT if outer.is_new else compounds.INVOKE
        step = compound(head, types, others, expressions.labels(outer, outer.passed or ()))
        wanted = f"{expressions.of(outer.callee)} {step} {compounds.EXPECTED}({position})"
        return [expressions.nested(wanted, call.node)]

    def _without_arguments(self, node: Node) -> str:
        """The arguments of a call are left out, since its lambdas would ask the same in turn."""
        expressions, call = self._expressions, self._syntax.calls.get(node.id)
        if call is None:
            return expressions.nested(expressions.of(node), node)
        if call.is_new or call.is_reference:
            return model.UNKNOWN
        return expressions.nested(then(expressions.of(call.callee), model.CALL), node)

    def _lambda(self, scope: Scope) -> Iterator[Binding]:
        expressions, node = self._expressions, scope.node
        line, name = line_of(node), id_of(node)
        passed = self._syntax.passed_to.get(node.id) if scope.is_lambda else None
        if not scope.is_lambda and scope.type:  # `this` is narrowed in it
            expected = compound(compounds.FUNCTION, expressions.instances([scope.type]), (), ())
        elif passed:
            call, position = passed
            step = compound(compounds.EXPECTED, [str(position)], self._wanted_of(call))
            expected = f"{expressions.of(call.callee)} {expressions.call_step(call)} {step}"
        elif scope.type:
            expected = then(expressions.of(scope.type), model.INSTANCE)
        else:
            expected = expressions.expected.of(node)
        outer = expressions.use(scope.parent and scope.parent.frame)
        yield Binding(line, name, model.LAMBDA, expected, outer)
        if reference := self._syntax.calls.get(node.id):
            result = f"{expressions.of(reference.callee)} {expressions.call_step(reference)}"
        else:
            result = expressions.combined(compounds.EITHER, expressions.values(scope.results))
        if result != model.UNKNOWN:
            yield Binding(line, name, model.LAMBDA_RESULT, result)
