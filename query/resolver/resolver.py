"""Evaluates the expressions that extraction stored, across the files of one snapshot."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ...indexer.extract import usage_model as model
from ...indexer.extract.usage_model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..snapshot import File, Snapshot, Symbol
from .hierarchy import Types
from .modules import Modules
from .outline import Outline
from .rules import KEEPS_ELEMENTS, TAKES_ELEMENT, TYPE_KINDS, VAGUE_TYPES
from .scopes import Scopes
from .signatures import fitting, is_property
from .values import (
    BuiltinMethod,
    Instance,
    Many,
    Module,
    Named,
    Outside,
    Package,
    Super,
    Type,
    Value,
)

T = TypeVar("T")

MAX_DEPTH = 48  # questions that wait on each other; the answer to one more is "unknown"


class Resolver:
    """Made for one request. What it learns is kept with the snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.modules = snapshot.memo("resolver.modules", lambda: Modules(snapshot))
        self.scopes = Scopes(self)
        self.types = Types(self)
        self._known: dict[Hashable, Any] = snapshot.memo("resolver.known", dict)
        self._open: dict[Hashable, int] = {}  # the questions being answered, by depth
        self._shallowest_cycle = MAX_DEPTH
        self._provisional: dict[Hashable, Any] = {}

    def outline(self, file: File) -> Outline:
        outline = self.modules.outline(file.path)
        assert outline is not None
        return outline

    def remember(self, key: Hashable, find: Callable[[], T]) -> T:
        """`find()`, once for each key; `None` if the answer depends on itself.

        An answer that was cut short by a question still open holds only while that is open.
        Keeping it would make later answers depend on the order of the questions.
        """
        if key in self._known:
            return self._known[key]
        depth = len(self._open)
        if key in self._open or key in self._provisional or depth >= MAX_DEPTH:
            self._shallowest_cycle = min(self._shallowest_cycle, self._open.get(key, 0))
            return self._provisional.get(key)  # pyright: ignore[reportReturnType]
        outer, self._shallowest_cycle = self._shallowest_cycle, MAX_DEPTH
        self._open[key] = depth
        try:
            found = find()
        finally:
            del self._open[key]
        if self._shallowest_cycle >= depth:
            self._known[key] = found
            self._shallowest_cycle = outer
        else:
            self._provisional[key] = found
            self._shallowest_cycle = min(outer, self._shallowest_cycle)
        if not depth:
            self._provisional.clear()
        return found

    def resolve(self, ref: Ref, outline: Outline) -> Value:
        """What a reference means."""
        return self.remember((outline, ref), lambda: self._resolve(ref, outline))

    def _resolve(self, ref: Ref, outline: Outline) -> Value:
        if not ref.receiver:
            if ref.role == "inherit":
                found = self.evaluate(ref.name, outline, ref.line, True)
            else:
                found = self.scopes.find(ref.name, outline, ref.line, ref.arguments)
        elif ref.receiver == model.MODULE:
            found = self.evaluate(f"{ref.receiver} {ref.name}", outline, ref.line)
        else:
            receiver = self.evaluate(ref.receiver, outline, ref.line)
            found = self.member(receiver, ref.name, outline, ref.arguments)
            if found is None and isinstance(receiver, Module):
                found = self._default_named(receiver, ref.name)
        if isinstance(found, Module) and outline.rules.family == "javascript":
            found = self.scopes.in_module(found, model.DEFAULT, "javascript")
        if outline.file.language == "kotlin" and not (isinstance(found, Named) and found.receiver):
            if ref.receiver or not isinstance(found, Named):
                found = self._extension(ref, outline, found)
        if isinstance(found, Named) and len(found.symbols) > 1:
            found = Named(
                self._narrowed(found.symbols, ref, outline), found.variable, found.receiver
            )
        return found

    def _default_named(self, module: Module, name: str) -> Value:
        """For `const name = require(...)` inside a function."""
        found = self.scopes.in_module(module, model.DEFAULT, "javascript")
        is_named = isinstance(found, Named) and any(s.chunk.name == name for s in found.symbols)
        return found if is_named else None

    def _extension(self, ref: Ref, outline: Outline, found: Value) -> Value:
        """A visible Kotlin extension, if the receiver's own type cannot have such a member."""
        if isinstance(found, Named):
            return found
        is_certain = ref.role == "import" or not any(
            symbol.chunk.parent >= 0 for symbol in self.snapshot.definitions(ref.name)
        )
        is_foreign = isinstance(found, Outside | BuiltinMethod)
        visible = self.scopes.extensions(ref.name, outline)
        if visible and is_foreign:
            symbols = tuple(each for each in visible.symbols if self.types.owner(each) is None)
            return Named(symbols) if symbols else found
        return visible if visible and is_certain else found

    def _narrowed(
        self, symbols: tuple[Symbol, ...], ref: Ref, outline: Outline
    ) -> tuple[Symbol, ...]:
        """Of several definitions of a name, those that suit the way it is used."""
        if ref.role in ("type", "inherit"):
            return tuple(each for each in symbols if each.chunk.kind in TYPE_KINDS) or symbols
        if ref.role == "call":
            callable_ = [
                each for each in symbols if each.chunk.kind not in ("interface", "type_alias")
            ]
            symbols = tuple(callable_) or symbols
        return (fitting(symbols, ref.arguments) if outline.rules.overloads else ()) or symbols

    def evaluate(
        self, expression: str, outline: Outline, line: int, outside: bool = False
    ) -> Value:
        """With `outside`, the line is a header: it does not see the members of its own type."""
        if expression == model.UNKNOWN:
            return None
        key = (outline, expression, line, outside)
        return self.remember(
            key, lambda: self._evaluate(expression.split(" "), outline, line, outside)
        )

    def _evaluate(self, steps: list[str], outline: Outline, line: int, outside: bool) -> Value:
        first = steps.pop(0)
        if first == model.MODULE and outline.rules.family == "rust" and steps:
            first = steps.pop(0)  # a path in `use` starts from the names in scope
        value = self._start(first, outline, line, outside)
        for step in steps:
            if value is None:
                break
            value = self._step(value, step, outline)
        return value

    def _start(self, step: str, outline: Outline, line: int, outside: bool) -> Value:
        if step == model.LITERAL:
            return Outside.VALUE
        if step in (model.SELF, model.SELF_TYPE, model.SUPER):
            type = self.types.at(outline, line)
            if type is None:
                return None
            return Super(type) if step == model.SUPER else Instance(type, step == model.SELF_TYPE)
        if step == model.MODULE:
            spaces = outline.package(line).split(".") if outline.rules.family != "php" else []
            spaces = spaces if outline.rules.nested_packages else []
            return Package(tuple(".".join(spaces[:end]) for end in range(len(spaces) + 1)))
        if step.startswith(model.MODULE):
            return self.modules.find(step[1:], outline)
        return self.scopes.find(step, outline, line, skips_own=outside)

    def _step(self, value: Value, step: str, outline: Outline) -> Value:
        if step == model.CALL:
            return self._call(value)
        if step == model.INSTANCE:
            return self._instance(value)
        if step == model.MANY:
            return Many(value)
        if step == model.ELEMENT:
            held = self.content(value)
            return held.element if isinstance(held, Many) else None
        if step == model.ENTERED:
            enter = self.member(value, "__enter__") or self.member(value, "__aenter__")
            if isinstance(enter, Named):
                return self._call(enter)
            held = self.content(value)  # a generator under `@contextmanager`
            return held.element if isinstance(held, Many) else None
        return self.member(value, step, outline)

    def member(
        self, value: Value, name: str, origin: Outline | None = None, arguments: int = -1
    ) -> Value:
        if isinstance(value, Named):
            if isinstance(value.receiver, Module):  # also the name of a Rust module
                return self.member(value.receiver, name, origin)
            # Objects and functions have members too, without being types.
            holders = (each for each in value.symbols if each.file.language.endswith("script"))
            for symbol in holders:
                inner, _ = self.types.declared(self.types.of(symbol), name)
                is_function = symbol.chunk.kind in CALLABLE_KINDS
                is_holder = is_function or symbol.chunk.kind == "constant"
                inner = tuple(s for s in inner if not is_function or s.chunk.parent != symbol.index)
                if inner and is_holder:
                    return Named(inner)
        value = self.content(value)
        if isinstance(value, Type | Instance | Super):
            if name in ("Companion", "INSTANCE") and value.__class__ is Type:
                return self.types.member(value, name) or value  # Kotlin, as Java spells it
            return self.types.member(value, name, arguments)
        if isinstance(value, Module):
            family = value.outline.rules.family if value.outline else "python"
            return self.scopes.in_module(value, name, family)
        if isinstance(value, Package):
            return self.scopes.in_package(value, name, origin) if origin else None
        if isinstance(value, Many):
            kept = value if name in KEEPS_ELEMENTS else None
            return BuiltinMethod(value.element if name in TAKES_ELEMENT else kept)
        if value is Outside.VALUE:
            return BuiltinMethod(None)
        if isinstance(value, Outside):
            is_class = name[0].isupper() and name not in VAGUE_TYPES
            return Outside.TYPE if is_class else Outside.NAME
        return None

    def content(self, value: Value) -> Value:
        """What a name holds: a variable's value, a property's result, or the type it defines."""
        if not isinstance(value, Named):
            return value
        return self.remember(("content", value), lambda: self._content(value))

    def _content(self, value: Named) -> Value:
        if value.symbols and is_property(value.symbols[0]):
            return self._result(value)
        if value.variable:
            outline, binding = value.variable
            if held := self.content(self.evaluate(binding.value, outline, binding.line)):
                return held
        if value.symbols and value.symbols[0].file.language == "ruby":
            if value.symbols[0].chunk.kind in CALLABLE_KINDS:
                return self._result(value)
        return self._type_among(value) or (value if value.symbols else None)

    def _type_among(self, value: Named) -> Type | None:
        types = {self.types.of(each) for each in value.symbols if each.chunk.kind in TYPE_KINDS}
        return types.pop() if len(types) == 1 else None

    def as_type(self, value: Value) -> Type | None:
        found = self._instance(value)
        return found.type if isinstance(found, Instance) else None

    def _instance(self, value: Value) -> Value:
        if isinstance(value, Named):
            type = self._type_among(value)
            is_alias = type and type.symbol and type.symbol.chunk.kind == "type_alias"
            value = type if type and not is_alias else self.content(value)
        if (
            isinstance(value, Module)
            and value.outline
            and value.outline.rules.family == "javascript"
        ):
            value = self.content(self.scopes.in_module(value, model.DEFAULT, "javascript"))
        if isinstance(value, Named):  # a function that is used as a constructor
            is_script = value.symbols[0].file.language.endswith("script")
            is_function = value.symbols[0].chunk.kind == "function"
            return Instance(self.types.of(value.symbols[0])) if is_script and is_function else None
        if isinstance(value, Type):
            return Instance(value)
        if isinstance(value, Instance):
            return Instance(value.type)
        if isinstance(value, Many):
            return Many(self._instance(value.element))
        if isinstance(value, Package):
            name = value.names[0].rpartition(".")[2]
            # A type of the repository that we failed to find is not known to be foreign.
            is_class = len(name) > 2 and name[0].isupper() and name not in VAGUE_TYPES
            is_foreign = is_class or any(each.startswith("std.") for each in value.names)
            return Outside.VALUE if is_foreign and not self.snapshot.definitions(name) else None
        return Outside.VALUE if value in (Outside.TYPE, Outside.VALUE) else None

    def _call(self, value: Value) -> Value:
        if (
            isinstance(value, Module)
            and value.outline
            and value.outline.rules.family == "javascript"
        ):
            value = self.scopes.in_module(value, model.DEFAULT, "javascript")
        is_function = isinstance(value, Named) and any(
            each.chunk.kind in CALLABLE_KINDS for each in value.symbols
        )
        held = value if is_function else self.content(value)
        if isinstance(held, Named):
            return self._result(held)
        if isinstance(held, BuiltinMethod):
            return held.result
        if isinstance(held, Type) or (isinstance(held, Instance) and held.is_class):
            return self._instance(held)
        return Outside.VALUE if held is Outside.TYPE else None

    def _result(self, function: Named) -> Value:
        """What a call gives, if the overloads that say so agree."""
        results = set()
        for symbol in function.symbols:
            outline, chunk = self.outline(symbol.file), symbol.chunk
            if chunk.qualified.endswith(f"{chunk.name}.{chunk.name}") or (
                symbol.file.language == "dart" and _is_named_constructor(symbol)
            ):
                results.add(self._instance(self.types.owner(symbol)))
            for binding in outline.bound(model.RETURNS, chunk.name):
                if binding.line == chunk.line:
                    result = self.content(self.evaluate(binding.value, outline, binding.line))
                    is_self = binding.value in (model.SELF, f"{model.SELF} {model.INSTANCE}")
                    is_fluent = is_self and isinstance(function.receiver, Instance)
                    results.add(function.receiver if is_fluent else result)
        return results.pop() if len(results) == 1 else None


def _is_named_constructor(symbol: Symbol) -> bool:
    return f"{symbol.chunk.qualified}(" in symbol.chunk.signature and symbol.chunk.parent >= 0
