"""Evaluates the expressions that extraction stored, across the files of one snapshot."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TypeVar

from ...indexer.extract.references import model
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import unfinished
from ..index.snapshot import File, Snapshot, Symbol
from .ancestry import Ancestry
from .fixtures import find_fixture, yields
from .hierarchy import Types
from .memo import Memo
from .modules import Modules
from .outline import Outline
from .packages import Packages
from .rules import KEEPS_ELEMENTS, TAKES_ELEMENT, TYPE_KINDS, rules_of
from .scopes import Scopes
from .signatures import is_named_constructor, is_property
from .values import (
    Foreign,
    ForeignMember,
    Instance,
    Many,
    Module,
    Named,
    Outside,
    Package,
    Super,
    Type,
    Value,
    outside,
)

T = TypeVar("T")

_KOTLIN_HOLDERS = ("Companion", "INSTANCE")  # how Java reaches the members of Kotlin's objects


class Resolver:
    """Made for one request. What it learns is kept with the snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.remember = Memo(snapshot.memo("resolver.known", dict))
        self.modules = snapshot.memo("resolver.modules", lambda: Modules(snapshot))
        self.scopes = Scopes(self)
        self.packages = Packages(self)
        self.types = Types(self)
        self.ancestry = Ancestry(self)

    def keep_if_whole(self, key: Hashable, search: Callable[[], T]) -> T:
        """The result of a search. One that the time limit cut short is not kept for later."""
        kept = self.snapshot.memo("resolver.searches", dict)
        if key in kept:
            return kept[key]
        found = search()
        if not unfinished():
            kept[key] = found
        return found

    def outline(self, file: File) -> Outline:
        return self.modules.outline_of(file)

    def definitions(self, name: str, family: str) -> list[Symbol]:
        """The definitions of a name in one family of languages."""

        def find() -> list[Symbol]:
            symbols = self.snapshot.definitions(name)
            return [each for each in symbols if rules_of(each.file).family == family]

        return self.remember(("definitions", name, family), find) or []

    def definitions_by(
        self, key: Callable[[Symbol], T], name: str, family: str
    ) -> dict[T, list[Symbol]]:
        """The same, grouped once so that no use of a common name has to go through them all.

        `key` is a function of a module, since it is part of what the groups are kept under.
        """

        def find() -> dict[T, list[Symbol]]:
            found = defaultdict(list)
            for symbol in self.definitions(name, family):
                found[key(symbol)].append(symbol)
            return dict(found)

        return self.remember((key, name, family), find) or {}

    def evaluate(self, expression: str, outline: Outline, line: int, header: bool = False) -> Value:
        """A `header`, such as a list of bases, does not see the members of its own type."""
        if expression == model.UNKNOWN:
            return None

        def find() -> Value:
            first, *steps = expression.split(" ")
            if first == model.MODULE and outline.rules.family == "rust" and steps:
                first = steps.pop(0)  # a path in `use` starts from the names in scope
            if first == model.FIXTURE:
                fixture = find_fixture(self, steps.pop(0), outline, line)
                steps[:0] = [model.ELEMENT] if fixture and yields(fixture) else []
                value = self._call(fixture)
            else:
                value = self._start(first, outline, line, header)
            for step in steps:
                value = self._step(value, step, outline)
            return value

        return self.remember((outline, expression, line, header), find)

    def _start(self, step: str, outline: Outline, line: int, header: bool) -> Value:
        if step == model.MACRO:
            return None
        if step == model.LITERAL:
            return Foreign()
        if step in (model.SELF, model.SELF_TYPE, model.SUPER):
            type = self.types.at(outline, line)
            if type is None:
                return None
            return Super(type) if step == model.SUPER else Instance(type, step == model.SELF_TYPE)
        if step == model.MODULE:
            is_relative = outline.rules.family in ("c", "csharp")
            return Package(tuple(self.packages.around(outline, line)) if is_relative else ("",))
        if step.startswith(model.MODULE):
            return self.modules.find(step[1:], outline)
        return self.scopes.find(step, outline, line, header=header)

    def _step(self, value: Value, step: str, outline: Outline) -> Value:
        if step == model.CALL:
            is_constructor = isinstance(value, Package) and outline.file.language == "kotlin"
            return self._instance(value) if is_constructor else self._call(value)
        if step == model.INSTANCE:
            return self._instance(value)
        if step == model.CLASS:
            type = self.as_type(value)
            return Instance(type, is_class=True) if type else self._instance(value)
        if step == model.MANY:
            return Many(value)
        if step == model.ENTERED:
            enter = self.member(value, "__enter__") or self.member(value, "__aenter__")
            if isinstance(enter, Named):
                return self._call(enter)
        # A generator under `@contextmanager` is declared as a container of what `with` gives.
        if step in (model.ELEMENT, model.ENTERED):
            held = self.content(value)
            return held.element if isinstance(held, Many) else None
        return self.member(value, step, outline)

    def member(
        self, value: Value, name: str, origin: Outline | None = None, arguments: int = -1
    ) -> Value:
        if isinstance(value, Named):
            if isinstance(value.receiver, Module):  # also the name of a Rust module
                return self.member(value.receiver, name, origin)
            named = value
            if attached := self.remember(
                ("attached", value.symbols, name), lambda: self._attached(named, name)
            ):
                return attached
        match value := self.content(value):
            case Type() if name in _KOTLIN_HOLDERS:
                return self.types.member(value, name) or value
            case Type() | Instance() | Super():
                return self.types.member(value, name, arguments)
            case Module():
                return self.scopes.in_module(value, name)
            case Package() if origin:
                return self.packages.member(value, name, origin)
            case Many(element) if name in TAKES_ELEMENT:
                return ForeignMember(result=element)
            case Many():
                return ForeignMember(result=value if name in KEEPS_ELEMENTS else None)
            case Foreign(type):
                return ForeignMember(type)
            case Outside():
                return outside(name)
        return None

    def _attached(self, holder: Named, name: str) -> Named | None:
        """In JavaScript, objects and functions have members without being types."""
        for symbol in holder.symbols:
            is_function = symbol.chunk.kind in CALLABLE_KINDS
            is_script = rules_of(symbol.file).family == "javascript"
            if is_script and (is_function or symbol.chunk.kind == "constant"):
                inner, _ = self.types.declared(self.types.of(symbol), name)
                if is_function:  # what is defined inside it is local
                    inner = tuple(each for each in inner if each.chunk.parent != symbol.index)
                if inner:
                    return Named(inner)
        return None

    def content(self, value: Value) -> Value:
        """What a name holds: a variable's value, a property's result, or the type it defines."""
        if not isinstance(value, Named):
            return value
        return self.remember(("content", value), lambda: self._content(value))

    def _content(self, value: Named) -> Value:
        first = value.symbols[0] if value.symbols else None
        is_ruby_method = first and first.file.language == "ruby" and first.chunk.kind == "method"
        if first and (is_ruby_method or is_property(first)):
            return self._result(value)
        if value.variable:
            outline, binding = value.variable
            if held := self.content(self.evaluate(binding.value, outline, binding.line)):
                return held
        return self._type_among(value) or (value if first else None)

    def _type_among(self, value: Named) -> Type | None:
        def find() -> Type | None:
            types = {self.types.of(s) for s in value.symbols if s.chunk.kind in TYPE_KINDS}
            return types.pop() if len(types) == 1 else None

        return self.remember(("type among", value.symbols), find)

    def default_of(self, value: Value) -> Value:
        """A JavaScript module that is used as a value stands for its default export."""
        if isinstance(value, Module) and value.family == "javascript":
            return self.scopes.in_module(value, model.DEFAULT)
        return value

    def as_type(self, value: Value) -> Type | None:
        found = self._instance(value)
        return found.type if isinstance(found, Instance) else None

    def _instance(self, value: Value) -> Value:
        value = self.default_of(value)
        type = self._type_among(value) if isinstance(value, Named) else None
        if type and type.kind != "type_alias":
            return Instance(type)
        match value := self.content(value):
            case Type():
                return Instance(value)
            case Instance():
                return Instance(value.type)
            case Many(element):
                return Many(self._instance(element))
            case Named((symbol, *_)) if rules_of(symbol.file).family == "javascript":
                # A function that is used as a constructor.
                return Instance(self.types.of(symbol)) if symbol.chunk.kind == "function" else None
            case Package(names):
                name = names[0].rpartition(".")[2]
                if any(each.startswith("std.") for each in names):
                    return Foreign(name)
                # A type of the repository that we failed to find is not known to be foreign.
                is_foreign = outside(name).type and not self.snapshot.definitions(name)
                return Foreign(name) if is_foreign else None
            case Outside(name) if name:
                return Foreign(name)
            case Foreign():
                return value
        return None

    def _call(self, value: Value) -> Value:
        value = self.default_of(value)
        if isinstance(value, Named) and any(s.chunk.kind in CALLABLE_KINDS for s in value.symbols):
            return self._result(value)
        match value := self.content(value):
            case Named():
                return self._result(value)
            case ForeignMember():
                return value.result
            case Type() | Instance(is_class=True) | Outside():
                return self._instance(value)
            case Instance() if invoked := self.invoked(value):
                return self._result(invoked)
        return None

    def invoked(self, value: Value, arguments: int = -1) -> Named | None:
        """The method that runs when a value is called, such as `__call__` or `invoke`."""
        value = self.content(value)
        if not isinstance(value, Instance) or value.is_class:
            return None
        name = value.type.outline.rules.invoke
        found = self.types.member(value, name, arguments) if name else None
        return found if isinstance(found, Named) else None

    def _result(self, function: Named) -> Value:
        """What a call gives, if the overloads that say so agree."""
        return self.remember(("result", function), lambda: self._agreed_result(function))

    def _agreed_result(self, function: Named) -> Value:
        results: set[Value] = set()
        for symbol in function.symbols:
            outline, chunk = self.outline(symbol.file), symbol.chunk
            if is_named_constructor(symbol):
                results.add(self._instance(self.types.owner(symbol)))
            for binding in outline.results.get((chunk.name, chunk.line), ()):
                is_fluent = binding.value.removesuffix(f" {model.INSTANCE}") == model.SELF
                if is_fluent and isinstance(function.receiver, Instance):
                    results.add(Instance(function.receiver.type))
                else:
                    results.add(self.content(self.evaluate(binding.value, outline, binding.line)))
        if len(results) == 1:
            return results.pop()
        # Of types that inherit from one another, the last has all the members.
        types = [each.type for each in results if isinstance(each, Instance)]
        if len(types) < len(results):
            return None
        heirs = set(types) - self.ancestry.ancestors(types)
        return Instance(heirs.pop()) if len(heirs) == 1 else None
