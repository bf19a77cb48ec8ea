"""The steps that lead out of a scope: calls, overrides, passed functions and callbacks."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from ...indexer.extract.model import DEFINITION
from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import Symbol
from ..resolver.graph import guesses
from ..resolver.outline import Outline
from ..resolver.references import fields_meant, is_use, resolve
from ..resolver.resolver import Resolver
from ..resolver.rules import TYPE_KINDS, is_property
from ..resolver.values import Instance, Named, Super, Type, symbols_of
from .callbacks import Callbacks, is_reference
from .code import Span, code_of
from .dispatch import implementations
from .model import Relation, Scope, Step

_BODIES = CALLABLE_KINDS | TYPE_KINDS
_BARE_CALL = re.compile(r"(?<![\w$.])([\w$]+)\(")
_MEMBER = r"(?:[?!]*\.(?P<member>[\w$]+))?(?P<call>[?!.]*\()?"
_INVOKERS = ("invoke", "Invoke", "call", "apply")


def whole_scope(symbol: Symbol, is_open: bool = False) -> Scope:
    return Scope(symbol.file, symbol, is_open=is_open)


def members_of(symbol: Symbol) -> list[Symbol]:
    """The functions that lie directly in a definition."""
    found, chunks = [], symbol.file.chunks
    for index in range(symbol.index + 1, len(chunks)):
        chunk = chunks[index]
        if chunk.first > symbol.chunk.last:
            break
        is_function = chunk.role == DEFINITION and chunk.kind in CALLABLE_KINDS
        if is_function and chunk.parent == symbol.index:
            found.append(Symbol(symbol.file, index))
    return found


class FlowGraph:
    """Made for one search. A field or a type is a step only if it is among those `sought`."""

    def __init__(self, resolver: Resolver, sought: Collection[Symbol] = ()) -> None:
        self.resolver = resolver
        self._sought = set(sought)
        self._callbacks = Callbacks(resolver)
        self.steps = cache(self._distinct_steps)

    def _distinct_steps(self, scope: Scope) -> list[Step]:
        """One step for each scope that is reached: the first, or the first that is sure."""
        found: dict[Scope, Step] = {}
        for step in sorted(self._steps(scope), key=lambda step: step.certainty != "resolved"):
            found.setdefault(step.to, step)
        return sorted(found.values(), key=lambda step: step.line)

    def _steps(self, scope: Scope) -> Iterator[Step]:
        outline, symbol = self.resolver.outline(scope.file), scope.symbol
        refs = self.refs(scope)
        called = self._lines_of_called_values(scope, refs)
        for ref in refs:
            check_deadline()
            yield from self._from_ref(ref, outline, ref.line in called)
        if scope.is_open:
            yield from self._from_parameters(scope, outline)
        if symbol and not scope.part and symbol.chunk.kind not in TYPE_KINDS:
            for inner in members_of(symbol):
                yield Step(inner.chunk.line, whole_scope(inner), "passed")
            for each in implementations(self.resolver, symbol, None) if scope.is_open else ():
                to = whole_scope(each, is_open=True)
                yield Step(symbol.chunk.line, to, "override", symbol.chunk.qualified)

    def refs(self, scope: Scope) -> list[Ref]:
        """The names that a scope uses, without those of the functions that it defines."""
        outline = self.resolver.outline(scope.file)
        if scope.part:
            code = code_of(scope.file)
            words = {*re.findall(r"[\w$]+", code[scope.part]), model.CALL}
            near = outline.refs_between(*map(code.line_at, scope.part))
            refs = (ref for ref in near if ref.name in words)
        else:
            assert scope.symbol
            chunk = scope.symbol.chunk
            near = outline.refs_between(chunk.first, chunk.last)
            refs = (ref for ref in near if _is_own(ref.line, scope.symbol, outline))
        return [ref for ref in refs if ref.role != "import" and is_use(ref, outline)]

    def _span(self, scope: Scope) -> Span:
        if scope.part:
            return scope.part
        assert scope.symbol
        chunk, code = scope.symbol.chunk, code_of(scope.file)
        return Span(self._callbacks.heading(scope.symbol).end, code.of_lines(1, chunk.last).end)

    def _lines_of_called_values(self, scope: Scope, refs: Sequence[Ref]) -> set[int]:
        """Lines whose values are called under another name, as in `for f in self.hooks: f()`."""
        code, span = code_of(scope.file), self._span(scope)
        if scope.part and is_reference(code[span]):
            return {ref.line for ref in refs}
        named = {ref.name for ref in refs}
        local = set(_BARE_CALL.findall(code[span])) - named
        binding = r"[ \t)]*(?::?=(?![=>])|(?:in|of)\b|:)"
        return {code.line_at(m.start()) for name in local for m in code.find(name, span, binding)}

    def _from_ref(self, ref: Ref, outline: Outline, is_called_later: bool) -> Iterator[Step]:
        value = resolve(self.resolver, ref, outline)
        if value is None:
            for each in guesses(self.resolver, ref, outline):
                yield Step(ref.line, whole_scope(each), "name")
        if not isinstance(value, Named) or ref.role not in ("call", "other"):
            return
        symbols = fields_meant(self.resolver, ref, value) or value.symbols
        functions = [each for each in symbols if each.chunk.kind in CALLABLE_KINDS]
        for each in self._sought.intersection(symbols).difference(functions):
            yield Step(ref.line, whole_scope(each), "call")
        if functions:
            yield from self._to_functions(ref, functions, value)
        elif ref.role == "call" and isinstance(type := self.resolver.content(value), Type):
            constructors = self.resolver.members.constructors(type)
            fitting = self.resolver.fitting(constructors, ref.arguments) or constructors
            for each in fitting or filter(None, [type.symbol]):
                yield Step(ref.line, whole_scope(each), "call")
        else:
            yield from self._to_values(ref, value, ref.role == "call" or is_called_later)

    def _to_functions(self, ref: Ref, functions: Sequence[Symbol], value: Named) -> Iterator[Step]:
        is_one = len({each.chunk.qualified for each in functions}) == 1
        is_call = ref.role == "call" or is_property(functions[0])
        relation: Relation = "passed" if not is_call else "call" if is_one else "name"
        for each in functions:
            yield Step(ref.line, whole_scope(each), relation)
        if isinstance(value.receiver, Super | Type):
            return
        declared = value.receiver.type if isinstance(value.receiver, Instance) else None
        found = implementations(self.resolver, functions[0], declared)
        count = ref.arguments if self.resolver.rules(functions[0]).overloads else -1
        found, name = self.resolver.fitting(found, count), functions[0].chunk.qualified
        rivals = sum("test" not in each.file.tags for each in found)
        yield from (Step(ref.line, whole_scope(each), "override", name, rivals) for each in found)

    def _to_values(self, ref: Ref, value: Named, is_called: bool) -> Iterator[Step]:
        """A variable leads to what it holds."""
        if is_called and value.variable:
            for scope in self._callbacks.stored_in(value.variable):
                yield Step(ref.line, scope, "callback" if scope.is_open else "maker", ref.name)
        for constant in (each for each in value.symbols if each.chunk.kind == "constant"):
            if ref.role == "call":  # such as a wrapped function
                yield Step(ref.line, whole_scope(constant), "call")
                continue
            outline = self.resolver.outline(constant.file)  # such as a table of handlers
            listed = (each for each in self.refs(whole_scope(constant)) if each.role == "other")
            for each in (s for r in listed for s in symbols_of(resolve(self.resolver, r, outline))):
                if each.chunk.kind in CALLABLE_KINDS and not is_property(each):
                    yield Step(ref.line, whole_scope(each), "callback", ref.name)

    def _from_parameters(self, scope: Scope, outline: Outline) -> Iterator[Step]:
        """To what the callers give for the parameters that a scope calls or hands on."""
        if scope.symbol is None:
            return
        code, span = code_of(scope.file), self._span(scope)
        around = outline.around(scope.symbol.chunk.line)
        for function in (each for each in around if each.chunk.kind in CALLABLE_KINDS):
            for parameter in self._callbacks.heading(function).parameters:
                uses: dict[str, int] = {}  # the first line of each, by the name that callers give
                # A parameter's name is no use of it where it labels an argument.
                for use in code.find(parameter.name, span, r"(?!\s*=[^=>])" + _MEMBER):
                    is_member = code.text[use.start() - 1] == "."
                    if not is_member and (use["call"] or not use["member"] or scope.part):
                        uses.setdefault(parameter.name, code.line_at(use.start()))
                    if not is_member and use["member"] and use["member"] not in _INVOKERS:
                        uses.setdefault(use["member"], code.line_at(use.start()))
                for name, line in uses.items():
                    # `props.onSave` is given by its own name.
                    slot = parameter._replace(name=name, position=None)
                    slot = parameter if name == parameter.name else slot
                    for given in self._callbacks.passed_for(function, slot):
                        yield Step(line, given, "callback", name)


def _is_own(line: int, symbol: Symbol, outline: Outline) -> bool:
    """Whether a line of a definition lies in none of its inner functions and types."""
    for each in outline.around(line):
        if each == symbol:
            break
        is_inner = each.chunk.role == DEFINITION and each.chunk.kind in _BODIES
        if is_inner and line != symbol.chunk.line:
            return False
    return True
