"""What one reference means, given how it is used."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ..deadline import check_deadline
from ..index.snapshot import Symbol
from .fixtures import find_fixture
from .outline import Outline, is_out_of_line, owner_of
from .resolver import Resolver
from .rules import ATTRIBUTE, TYPE_KINDS
from .signatures import extended_type, fitting, is_rust_macro, kotlin_property
from .values import Foreign, ForeignMember, Instance, Module, Named, Outside, Symbols, Value


def refs_named(resolver: Resolver, name: str) -> Iterator[tuple[Outline, Ref]]:
    for file in resolver.snapshot.users(name):
        outline = resolver.outline(file)
        for ref in outline.refs(name):
            check_deadline()
            if is_use(ref, outline):
                yield outline, ref


def is_use(ref: Ref, outline: Outline) -> bool:
    """False for a mention of a module, and for the `f` that `a.f = function () {}` defines."""
    if ref.role != "other" or ref.receiver == model.FIXTURE:
        return ref.receiver != model.WHOLE_MODULE
    within = outline.within(ref.line)
    if within is None or (within.chunk.line, within.chunk.name) != (ref.line, ref.name):
        return True
    holders = ("", model.SELF, "exports", "module", within.chunk.qualified.partition(".")[0])
    return ref.receiver.partition(" ")[0] not in holders


def resolve(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    return resolver.remember((outline, ref), lambda: _resolve(resolver, ref, outline))


def _resolve(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    if ref.receiver == model.MACRO:
        macros = tuple(filter(is_rust_macro, resolver.definitions(ref.name, "rust")))
        own = tuple(each for each in macros if each.file is outline.file)
        return Named(own or macros) if macros else Outside()
    if ref.receiver.endswith(model.IMPLICIT):
        return _implicit(resolver, ref, outline)
    if ref.receiver == model.FIXTURE:
        return find_fixture(resolver, ref.name, outline, ref.line) or Outside()
    if ref.name == model.CALL:
        if not outline.rules.invoke:
            return Outside()
        called = resolver.evaluate(ref.receiver, outline, ref.line)
        return resolver.invoked(called, ref.arguments) or Outside()
    receiver = None
    if ref.receiver == model.MODULE:
        found = resolver.evaluate(f"{ref.receiver} {ref.name}", outline, ref.line)
    elif ref.receiver:
        receiver = resolver.evaluate(ref.receiver, outline, ref.line)
        found = resolver.member(receiver, ref.name, outline, ref.arguments)
    else:
        is_header = ref.role == "inherit"
        found = resolver.scopes.find(ref.name, outline, ref.line, ref.arguments, is_header)
    found = resolver.default_of(found)
    if outline.file.language == "kotlin" and ref.role == "other":
        found = _java_accessor(resolver, ref, outline, found) or found
    if not isinstance(found, Named):
        if isinstance(receiver, Module):
            found = _default_named(resolver, receiver, ref.name) or found
        elif outline.file.language == "kotlin":
            found = _kotlin_extension(resolver, ref, outline, found) or found
        elif outline.file.language == "csharp":
            extension = _csharp_extension(resolver, ref, resolver.content(receiver))
            found = extension or _csharp_attribute(resolver, ref, outline) or found
    elif ref.role == "call" and not found.symbols:
        invoked = resolver.invoked(found, ref.arguments) if outline.rules.invoke else None
        found = Named(invoked.symbols, found.variable, invoked.receiver) if invoked else found
    if isinstance(found, Named) and len(found.symbols) > 1:
        symbols = found.symbols
        key = "narrowed", symbols, ref.role, ref.arguments, outline.rules.overloads
        narrowed = resolver.remember(key, lambda: Symbols(_narrowed(symbols, ref, outline)))
        return Named(narrowed or symbols, found.variable, found.receiver)
    return found


def _implicit(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    """In `x.apply { f() }`, a member of `x` comes before one of the class around it."""
    receiver = ref.receiver.rpartition(" ")[0]
    member = resolve(resolver, ref._replace(receiver=receiver), outline)
    if isinstance(member, Named):
        return member
    bare = resolve(resolver, ref._replace(receiver=""), outline)
    type = resolver.as_type(resolver.evaluate(receiver, outline, ref.line))
    is_method = isinstance(bare, Named) and any(
        each.chunk.kind == "method" for each in bare.symbols
    )
    is_in_doubt = is_method and not (type and resolver.ancestry.is_complete(type))
    return bare if isinstance(bare, Named) and not is_in_doubt else None


def _default_named(resolver: Resolver, module: Module, name: str) -> Value:
    """For `const name = require(...)` inside a function."""
    found = resolver.default_of(module)
    is_named = isinstance(found, Named) and any(each.chunk.name == name for each in found.symbols)
    return found if is_named else None


def _kotlin_extension(resolver: Resolver, ref: Ref, outline: Outline, found: Value) -> Value:
    """A visible extension, if the receiver cannot have a member of that name instead."""
    visible = resolver.packages.extensions(ref.name, outline, ref.line)
    if visible is None or ref.role == "import":
        return visible
    if isinstance(found, Outside | ForeignMember):
        symbols = tuple(each for each in visible.symbols if resolver.types.owner(each) is None)
        type = found.type if isinstance(found, ForeignMember) else ""
        exact = tuple(each for each in symbols if f".{owner_of(each)}".endswith(f".{type}"))
        return Named(exact or symbols) if symbols else None
    has_member = True in resolver.definitions_by(_is_member, ref.name, "jvm")
    return None if has_member else visible


def _is_member(symbol: Symbol) -> bool:
    return symbol.chunk.parent >= 0 and not is_out_of_line(symbol)


def accessor_name(ref: Ref, outline: Outline) -> str:
    """The Java method that a Kotlin property may stand for."""
    is_assigned = re.search(rf"\b{re.escape(ref.name)} *=(?!=)", outline.file.lines[ref.line - 1])
    return f"{'set' if is_assigned else 'get'}{ref.name[0].upper()}{ref.name[1:]}"


def _java_accessor(resolver: Resolver, ref: Ref, outline: Outline, found: Value) -> Value:
    """`found` may be the private field behind it."""
    field = found.variable if isinstance(found, Named) else None
    if isinstance(found, Named) and not (field and field.outline.file.language == "java"):
        return None
    name = accessor_name(ref, outline)
    if not any(resolver.definitions_by(kotlin_property, name, "jvm")):
        return None
    call = ref._replace(name=name, role="call", arguments=int(name.startswith("set")))
    method = resolve(resolver, call, outline)
    if isinstance(method, Named) and any(map(kotlin_property, method.symbols)):
        return Named(method.symbols, field, method.receiver)
    return None


def _csharp_extension(resolver: Resolver, ref: Ref, receiver: Value) -> Value:
    by_type = resolver.definitions_by(extended_type, ref.name, "csharp")
    if not any(by_type):
        return None

    def find() -> Value:
        if isinstance(receiver, Instance):
            above = resolver.ancestry.ancestors([receiver.type])
            names = {each.name for each in (receiver.type, *above)}
        else:
            names = {receiver.type} if isinstance(receiver, Foreign) and receiver.type else set()
        symbols = [each for name in names for each in by_type.get(name, ())]
        symbols.sort(key=lambda each: (each.file.path, each.index))
        return Named(tuple(symbols)) if symbols else None

    return resolver.remember(("extension", receiver, ref.name), find)


def _csharp_attribute(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    """`[Audit]` is short for `[AuditAttribute]`."""
    name = ref.name + ATTRIBUTE
    if ref.role != "type" or not resolver.definitions(name, "csharp"):
        return None
    found = resolve(resolver, ref._replace(name=name), outline)
    return found if isinstance(found, Named) else None


def _narrowed(symbols: tuple[Symbol, ...], ref: Ref, outline: Outline) -> tuple[Symbol, ...]:
    """Of several definitions of a name, those that suit the way it is used."""
    if ref.role in ("type", "inherit"):
        return tuple(each for each in symbols if each.chunk.kind in TYPE_KINDS) or symbols
    if ref.role == "call":
        called = (each for each in symbols if each.chunk.kind not in ("interface", "type_alias"))
        symbols = tuple(each for each in called if not is_rust_macro(each)) or symbols
    return (fitting(symbols, ref.arguments) if outline.rules.overloads else ()) or symbols
