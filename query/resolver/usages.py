"""Finds the places that use some definitions, and says how sure each one is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ...indexer.extract import usage_model as model
from ...indexer.extract.usage_model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..snapshot import File, Symbol
from .outline import Outline, owner_of
from .resolver import Resolver
from .rules import INTERFACE_KINDS, TYPE_KINDS
from .signatures import accepts, fitting, is_extension_method, is_property
from .values import BuiltinMethod, Instance, Named, Outside, Package, Type, Value

Certainty = Literal["resolved", "possible"]
ROLES = ("call", "inherit", "import", "type", "other")  # of several on a line, the first is kept
MAX_SUBTYPES = 2000


class Usage(NamedTuple):
    outline: Outline
    line: int
    name: str  # as written, which may be an alias
    role: str
    certainty: Certainty
    target: Symbol | None = None  # of a resolved usage

    @property
    def within(self) -> Symbol | None:
        return self.outline.within(self.line)


class Usages(NamedTuple):
    found: list[Usage]  # the resolved ones first; in each group, tests last
    unrelated: int  # lines on which the name means something else


def usages_of(resolver: Resolver, targets: Sequence[Symbol]) -> Usages:
    return _Search(resolver, targets).run()


def usages_of_name(resolver: Resolver, name: str) -> Usages:
    """Every use of a name that has no definition: a field, or something from a dependency."""
    found = [
        Usage(outline, ref.line, name, ref.role, "possible")
        for outline, ref in refs_named(resolver, name)
    ]
    return Usages(_ordered(found), 0)


def refs_named(resolver: Resolver, name: str) -> Iterator[tuple[Outline, Ref]]:
    for file in resolver.snapshot.users(name):
        outline = resolver.outline(file)
        for ref in outline.refs(name):
            if ref.receiver != model.WHOLE_MODULE and not is_declaration(outline, ref):
                yield outline, ref


def is_declaration(outline: Outline, ref: Ref) -> bool:
    """Whether the name is that of a definition on the same line, as in `a.f = function () {}`."""
    within = outline.within(ref.line) if ref.role == "other" else None
    return within is not None and (within.chunk.line, within.chunk.name) == (ref.line, ref.name)


def subtypes(resolver: Resolver, type: Type) -> list[Symbol]:
    """What inherits from a type or implements it, the nearest first."""
    found: dict[Type, Symbol] = {}
    queue = [type]
    for base in queue:
        if base.symbol is None or len(found) >= MAX_SUBTYPES:
            continue
        for usage in _Search(resolver, [base.symbol], only="inherit").run().found:
            if usage.certainty == "resolved":
                around = usage.outline.around(usage.line)
                sub = next(filter(None, map(resolver.types.opened_by, around)), None)
                if sub and sub.symbol and sub != type and sub not in found:
                    found[sub] = sub.symbol
                    queue.append(sub)
    return list(found.values())


def overrides(resolver: Resolver, method: Symbol) -> list[Symbol]:
    """The methods that take the place of this one in subtypes."""
    types = resolver.types
    owner = types.owner(method) if method.chunk.kind in CALLABLE_KINDS else None
    if owner is None or len(resolver.snapshot.definitions(method.chunk.name)) < 2:
        return []
    below = (types.of(symbol) for symbol in subtypes(resolver, owner))
    return [each for type in below for each in types.declared(type, method.chunk.name)[0]]


def overridden(resolver: Resolver, method: Symbol) -> list[Symbol]:
    types = resolver.types
    owner = types.owner(method) if method.chunk.kind in CALLABLE_KINDS else None
    above = types.lineage(owner)[1:] if owner else []
    return [each for type in above for each in types.declared(type, method.chunk.name)[0]]


def _ordered(usages: Iterable[Usage]) -> list[Usage]:
    """One usage for each line and role."""
    best: dict[tuple[str, int], Usage] = {}
    ranked = sorted(usages, key=lambda each: (ROLES.index(each.role), each.certainty != "resolved"))
    for usage in ranked:
        best.setdefault((usage.outline.path, usage.line), usage)
    return sorted(
        best.values(),
        key=lambda each: (
            each.certainty != "resolved",
            "test" in each.outline.file.tags,
            each.outline.path,
            each.line,
        ),
    )


class _Search:
    def __init__(self, resolver: Resolver, targets: Sequence[Symbol], only: str = "") -> None:
        self.resolver = resolver
        self.types = resolver.types
        self.only = only
        self.targets = dict.fromkeys(twin for each in targets for twin in self._twins(each))
        self.names = dict.fromkeys(symbol.chunk.name for symbol in self.targets)
        self.families = {resolver.outline(symbol.file).rules.family for symbol in self.targets}
        self.constructors = {each for each in self.targets if self._is_constructor(each)}

    def _twins(self, symbol: Symbol) -> Sequence[Symbol]:
        """A definition, and the others that are the same thing: signatures, prototypes, parts."""
        outline, chunk = self.resolver.outline(symbol.file), symbol.chunk
        if outline.rules.family == "c" or (
            outline.rules.partial_types and chunk.kind in TYPE_KINDS
        ):
            return [symbol] + [
                each
                for each in self.resolver.snapshot.definitions(chunk.name)
                if each.chunk.qualified == chunk.qualified
                and (chunk.kind in TYPE_KINDS or "declaration" in (*each.chunk.tags, *chunk.tags))
                and self.resolver.outline(each.file).package(each.chunk.line)
                == outline.package(chunk.line)
                and (
                    each.file.path == symbol.file.path
                    or not each.chunk.signature.startswith("static")
                )
            ]
        if outline.rules.overloads or outline.rules.family in ("ruby", "rust"):
            return [symbol]
        same = outline.defined(chunk.qualified)
        return [symbol, *(each for each in same if each.chunk.parent == chunk.parent)]

    def _is_constructor(self, symbol: Symbol) -> bool:
        owner = owner_of(symbol).rpartition(".")[2]
        rules = self.resolver.outline(symbol.file).rules
        name = rules.constructor or (owner if rules.implicit_self else "")
        return bool(owner) and symbol.chunk.name == name

    def run(self) -> Usages:
        found: list[Usage] = []
        seen: set[tuple[str, int]] = set()
        queue = [*self.names, *self._constructed_names(), *self._default_aliases()]
        done = set()
        for name in queue:
            if name in done:
                continue
            done.add(name)
            for outline, ref in refs_named(self.resolver, name):
                if self.only and ref.role != self.only and ref.role not in ("import", "other"):
                    continue
                if name in self.names:
                    seen.add((outline.path, ref.line))
                if outline.rules.family not in self.families:
                    continue
                if self.only and ref.role != self.only:
                    queue += self._aliases(outline, name)
                elif usage := self._usage(outline, ref):
                    found.append(usage)
                    if usage.certainty == "resolved" and ref.role in ("import", "other"):
                        queue += self._aliases(outline, name)
        ordered = _ordered(found)
        return Usages(ordered, len(seen - {(each.outline.path, each.line) for each in ordered}))

    def _constructed_names(self) -> Iterator[str]:
        """The classes that run a target when they are called."""
        for constructor in self.constructors:
            if (owner := self.types.owner(constructor)) and not self.only:
                yield owner.name
                if owner.outline.rules.constructor and len(self.constructors) == 1:
                    yield from (each.chunk.name for each in subtypes(self.resolver, owner))

    def _aliases(self, outline: Outline, name: str) -> Iterator[str]:
        """The other names under which a file imports or exports a name."""
        for binding in outline.file.bindings:
            is_alias = binding.kind in (model.IMPORT, model.EXPORT) and binding.name != name
            if is_alias and binding.value.rpartition(" ")[2] == name:
                if binding.name == model.DEFAULT:
                    yield from self._importers(outline.file, set())
                else:
                    yield binding.name

    def _default_aliases(self) -> Iterator[str]:
        for symbol in self.targets:
            outline = self.resolver.outline(symbol.file)
            if outline.rules.family == "javascript" and symbol.chunk.parent < 0:
                value = self.resolver.evaluate(
                    f'"./{symbol.file.path.rpartition("/")[2]} default', outline, 1
                )
                if isinstance(value, Named) and symbol in value.symbols:
                    yield from self._importers(symbol.file, set())

    def _importers(self, file: File, visited: set[str]) -> Iterator[str]:
        """The names under which other files import the default export of this one."""
        visited.add(file.path)
        for stem in dict.fromkeys((model.module_stem(file.path), "index")):
            for user in self.resolver.snapshot.users(stem):
                outline = self.resolver.outline(user)
                for binding in user.bindings:
                    module, _, member = binding.value.partition(" ")
                    if not module.startswith(model.MODULE) or member not in ("", model.DEFAULT):
                        continue
                    if (
                        model.module_stem(module[1:]) != stem
                        or outline.rules.family != "javascript"
                    ):
                        continue
                    if binding.name != model.DEFAULT:
                        yield binding.name
                    elif user.path not in visited:
                        yield from self._importers(user, visited)

    def _usage(self, outline: Outline, ref: Ref) -> Usage | None:
        value = self.resolver.resolve(ref, outline)
        meant = value.symbols if isinstance(value, Named) else ()
        if self.constructors and ref.role == "call" and not any(s in self.targets for s in meant):
            type = self.resolver.content(value)
            if isinstance(type, Type):
                meant = self.types.constructors(type)
                meant = fitting(meant, ref.arguments) or meant
        hits = [symbol for symbol in meant if symbol in self.targets]
        role = ref.role
        if role == "other" and self._are_properties:
            role = "call"
        if hits:
            if len(hits) == len(meant):
                return Usage(outline, ref.line, ref.name, role, "resolved", hits[0])
        elif ref.name not in self.names or not self._may_reach(value, ref, outline):
            return None
        return Usage(outline, ref.line, ref.name, role, "possible")

    @cached_property
    def _are_properties(self) -> bool:
        return any(map(is_property, self.targets))

    def _may_reach(self, value: Value, ref: Ref, outline: Outline) -> bool:
        """Whether a reference that was not traced to a target may still mean one."""
        targets = (
            each
            for each in self.targets
            if each.chunk.name == ref.name
            and (not outline.rules.overloads or accepts(each, ref.arguments))
        )
        if isinstance(value, Named):
            return any(self._dispatches(value, each) for each in targets)
        if isinstance(value, BuiltinMethod):
            return any(self._extends_foreign_type(each) for each in targets)
        if isinstance(value, Package) and (ref.receiver or outline.bound(model.IMPORT, ref.name)):
            # Macros open C++ namespaces unseen, and a word in lower case may be a variable.
            holder = value.names[0].split(".")[-2:][0]
            if any(name.startswith("std.") for name in value.names):
                return False
            if outline.rules.family != "c":
                is_variable = (
                    holder[:1].islower() and ref.name[0].islower() and ref.role != "import"
                )
                is_variable |= (
                    outline.rules.family == "csharp"
                    and ref.role == "call"
                    and bool(self.resolver.snapshot.definitions(holder) or not holder[:1].isupper())
                )
                return any(
                    is_extension_method(each) or (is_variable and owner_of(each))
                    for each in targets
                )
        elif value is not None and not isinstance(value, Package):
            return isinstance(value, Outside) and any(map(is_extension_method, targets))
        return any(self._has_form(each, ref, outline) for each in targets)

    def _has_form(self, target: Symbol, ref: Ref, outline: Outline) -> bool:
        """Whether the reference is written the way a use of the target would be."""
        chunks, parent = target.file.chunks, target.chunk.parent
        is_nested = parent >= 0 and chunks[parent].kind in CALLABLE_KINDS
        if is_nested and target.chunk.kind != "method":
            return outline.rules.family == "javascript" and bool(ref.receiver)
        if ref.role == "type" and target.chunk.kind in CALLABLE_KINDS:
            return False
        if ref.receiver:
            return bool(owner_of(target)) or outline.rules.functions_as_members
        return target.chunk.kind != "method" or outline.rules.implicit_self

    def _extends_foreign_type(self, target: Symbol) -> bool:
        outline = self.resolver.outline(target.file)
        if is_extension_method(target):
            return True
        if not outline.rules.open_types or not owner_of(target):
            return False
        owner = self.types.owner(target)
        kind = owner.symbol.chunk.kind if owner and owner.symbol else "extension"
        # A Rust trait may be implemented for any type, and Ruby reopens the built-in classes.
        return kind in ("extension", "trait") or (
            outline.rules.family == "ruby"
            and owner_of(target) in ("String", "Array", "Hash", "Object")
        )

    def _dispatches(self, value: Named, target: Symbol) -> bool:
        """Whether the receiver may be of a type in which the target takes the member's place."""
        if is_extension_method(target):
            return False
        if not isinstance(value.receiver, Instance):
            return False
        owner, static = self.types.owner(target), value.receiver.type
        if owner == static:
            return False
        if owner and static in self.types.lineage(owner):
            return True
        declarer = self.types.owner(value.symbols[0]) if value.symbols else static
        return (
            declarer is not None and self._is_structural(declarer) and self._can_implement(target)
        )

    def _can_implement(self, target: Symbol) -> bool:
        owner = self.types.owner(target)
        is_interface = owner and owner.symbol and owner.symbol.chunk.kind in ("interface", "trait")
        return not is_interface and (
            target.chunk.kind == "method" or target.file.language.endswith("script")
        )

    def _is_structural(self, type: Type) -> bool:
        if type.symbol is None:
            return False
        if type.outline.rules.structural:
            return type.symbol.chunk.kind in INTERFACE_KINDS
        return type.outline.rules.family == "python" and "Protocol" in type.symbol.chunk.signature
