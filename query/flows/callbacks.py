"""Where the function that a parameter or a field holds may come from."""

import re
from collections.abc import Iterator
from functools import cache

from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import Symbol
from ..resolver.outline import Outline
from ..resolver.references import refs_named, resolve
from ..resolver.resolver import Resolver
from ..resolver.usages import usages_of
from ..resolver.values import FileBinding, Named, symbols_of
from .code import Argument, Span, code_of
from .model import Scope
from .parameters import Heading, Parameter, given_for, read_heading

MOST_ALIASES = 4  # between a variable's type and a function type
_FUNCTION_TYPE = re.compile(r"->|=>|\b(?:func|fn|Fn\w*|Callable|Function|delegate)\b|\(\s*\*")
_LAMBDA = re.compile(
    r"\s*(?:(?:async|move|suspend|remember\w*)\b\s*)?"
    r"(?:(?:lambda|func|function|fun)\b|\||\[[&=\w, ]*\]\s*\(|\{(?!\s*(?:\w*\s*:(?!:)|\.\.\.))"
    r"|(?:\([^()]*\)[^=(){}]*|[\w$]+\s*)(?:[-=]>|\{))"
)
_RETURNED = re.compile(r"\b(?:lambda|func|function|fun|def)\b|=>|->.*\}|\|\s*\{|return\s*\{")
_REFERENCE = re.compile(r"\s*[&*]?(?:[\w$]|\.|::|->|\?|!|\[\w*\])+\s*")
# What follows a variable that is given a value, or one more.
_STORED = (
    r"(?:\[[^\]\n]*\])?[ \t]*(?:\+?=(?![=>])|:(?![:=])"
    r"|\.(?:append|add|Add|push|put|insert|setdefault|set)\w*(?P<call>\())"
)


def is_reference(text: str) -> bool:
    """Whether an expression only names something, as `save`, `this.save` and `store::save` do."""
    return bool(_REFERENCE.fullmatch(text))


class Callbacks:
    """Made for one request."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.heading = cache(self._heading)
        self.stored_in = cache(lambda variable: list(self._stored_in(variable)))
        self._calls = cache(lambda function: list(self._calls_of(function)))
        self._of_type = cache(lambda alias: list(self._values_of(alias)))

    def _heading(self, symbol: Symbol) -> Heading:
        return read_heading(symbol, self._resolver.outline(symbol.file), code_of(symbol.file))

    def passed_for(self, function: Symbol, parameter: Parameter) -> Iterator[Scope]:
        """The arguments that may be functions, in all the calls of `function`."""
        for outline, arguments in self._calls(function):
            check_deadline()
            for span in given_for(parameter, arguments, code_of(outline.file)):
                yield from self._value(outline, span)

    def _calls_of(self, function: Symbol) -> Iterator[tuple[Outline, list[Argument]]]:
        for usage in usages_of(self._resolver, [function]).found:
            check_deadline()
            if usage.role != "import" and (usage.certainty == "resolved" or usage.is_dispatched):
                calls = code_of(usage.outline.file).calls(usage.name, usage.line)
                yield from ((usage.outline, arguments) for arguments in calls)

    def _value(self, outline: Outline, span: Span) -> Iterator[Scope]:
        """An expression as a scope, unless it is computed before it is handed over."""
        code = code_of(outline.file)
        text = code[span]
        if is_reference(text) or _LAMBDA.match(text):
            line = code.line_at(span.end - len(text.lstrip()))
            yield Scope(outline.file, outline.within(line), span, is_open=True)

    def _stored_in(self, variable: FileBinding) -> Iterator[Scope]:
        """What is assigned or added to it, given to its constructor, or of its function type."""
        resolver, (home, binding) = self._resolver, variable
        places = {(home, binding.line): None}
        for outline, ref in refs_named(resolver, binding.name):
            value = resolve(resolver, ref, outline)
            if isinstance(value, Named) and value.variable == variable:
                places[outline, ref.line] = None
        for outline, line in places:
            code = code_of(outline.file)
            for found in code.find(binding.name, code.of_lines(line, line), _STORED):
                at = found.end()
                spans = code.items(code.inside(at - 1)) if found["call"] else [code.expression(at)]
                yield from (scope for span in spans for scope in self._value(outline, span))
        for owner in home.around(binding.line):  # as in `class Row(val onClick: () -> Unit)`
            for parameter in self.heading(owner).parameters if owner.chunk.name else ():
                if parameter.name == binding.name:
                    yield from self.passed_for(owner, parameter)
        if alias := self._function_type(home, binding.line, binding.value):
            yield from self._of_type(alias)

    def _function_type(self, outline: Outline, line: int, expression: str) -> Symbol | None:
        """The named function type that a variable holds one or many of."""
        named = re.sub(r"(?: [!*])+$", "", expression)
        aliases = symbols_of(self._resolver.evaluate(named, outline, line) if named else None)
        for _ in range(MOST_ALIASES):
            alias = next((each for each in aliases if each.chunk.kind == "type_alias"), None)
            if alias is None or _FUNCTION_TYPE.search(alias.chunk.signature):
                return alias
            outline = self._resolver.outline(alias.file)
            refs = outline.refs_between(alias.chunk.line, alias.chunk.last)
            aliases = [s for ref in refs for s in symbols_of(resolve(self._resolver, ref, outline))]
        return None

    def _values_of(self, alias: Symbol) -> Iterator[Scope]:
        """The arguments of this type, and the functions that return it.

        Of those, only one that holds a closure is open: the others just hand a value on.
        """
        for usage in usages_of(self._resolver, [alias]).found:
            function = usage.within
            is_traced = usage.certainty == "resolved"
            if not (is_traced and function and function.chunk.kind in CALLABLE_KINDS):
                continue
            chunk, code = function.chunk, code_of(function.file)
            results = usage.outline.results.get((chunk.name, chunk.line), ())
            if any(usage.name in each.value.split(" ") for each in results):
                body = Span(self.heading(function).end, code.of_lines(1, chunk.last).end)
                yield Scope(function.file, function, is_open=bool(_RETURNED.search(code[body])))
            for parameter in self.heading(function).parameters:
                if any(code.find(usage.name, parameter.span)):
                    yield from self.passed_for(function, parameter)
