"""What one reference means, given how it is used."""

from collections.abc import Iterator

from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ..deadline import check_deadline
from ..index.fields import Field
from ..index.snapshot import Symbol
from ..structure.resource_uses import resource_meant
from .labels import is_label, resolve_label
from .outline import Outline
from .resolver import Resolver
from .rules import TYPE_KINDS, is_property
from .sites import Call, Site, call_in
from .values import External, Named, Symbols, Value


def refs_named(
    resolver: Resolver, name: str, for_subtypes: bool = False
) -> Iterator[tuple[Outline, Ref]]:
    """With `for_subtypes`, only in the files that can lead to a subtype."""
    snapshot = resolver.snapshot
    for file in snapshot.extenders(name) if for_subtypes else snapshot.users(name):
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
    holders = "", model.SELF, within.chunk.qualified.partition(".")[0]
    return ref.receiver.partition(" ")[0] not in (*holders, *outline.rules.export_objects)


def resolve(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    resolver = resolver.reaches.of(outline.file)
    return resolver.remember((outline, ref), lambda: _resolve(resolver, ref, outline))


def fields_meant(resolver: Resolver, ref: Ref, value: Value) -> list[Field]:
    """The field that a reference means, unless it means a definition of the same name."""
    if not isinstance(value, Named) or value.variable is None:
        return []
    if value.symbols:
        method = value.symbols[0]
        is_separate = resolver.rules(method).tells_fields_apart() and method.chunk.kind == "method"
        is_accessor = method.chunk.name != value.variable.binding.name
        if not is_separate or is_accessor or is_property(method) or ref.role == "call":
            return []
    return resolver.fields_of(value.variable)


def _resolve(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    if resource := resource_meant(resolver.snapshot, outline.file, ref):
        return Named(tuple(resource.symbols)) if resource.symbols and resource.is_certain else None
    family = resolver.family(outline.language)
    if ref.receiver in (model.MACRO, model.FIXTURE):
        return family.special(ref.name, outline, ref.line) or External()
    if is_label(ref):
        found = resolve_label(resolver, ref, outline)
        if isinstance(found, Named):
            return found
        return family.plain_key(ref, lambda r: resolve(resolver, r, outline)) or found
    if outline.is_typed and ref.role in ("call", "other") and ref.receiver != model.MODULE:
        found = _typed(resolver, ref, outline)
        return family.revise(ref, outline, found, lambda r: resolve(resolver, r, outline)) or found
    if ref.name == model.CALL:
        called = resolver.evaluate(ref.receiver, outline, ref.line) if family.invoke else None
        return resolver.invoked(called, ref.arguments) or External()
    count = -1 if outline.is_typed else ref.arguments
    if ref.receiver == model.MODULE:
        found = resolver.evaluate(f"{ref.receiver} {ref.name}", outline, ref.line)
    elif ref.receiver:
        receiver = resolver.evaluate(ref.receiver, outline, ref.line, outline.is_typed)
        found = resolver.member(receiver, ref.name, outline, count)
    elif ref.role == "type" and family.separate_types:
        found = resolver.scopes.type(ref.name, outline, ref.line)
    else:
        is_header = ref.role == "inherit"
        found = resolver.scopes.find(ref.name, outline, ref.line, count, is_header)
    found = resolver.default_of(found)
    found = family.revise(ref, outline, found, lambda r: resolve(resolver, r, outline)) or found
    if not isinstance(found, Named):
        return found
    is_variable_called = ref.role == "call" and family.invoke and not found.symbols
    if is_variable_called and (invoked := resolver.invoked(found, ref.arguments)):
        found = Named(invoked.symbols, found.variable, invoked.receiver)
    if len(symbols := found.symbols) < 2:
        return found
    key = "narrowed", symbols, ref.role, ref.arguments, family.overloads
    narrowed = resolver.remember(key, lambda: Symbols(_narrowed(resolver, symbols, ref, outline)))
    return Named(narrowed or symbols, found.variable, found.receiver)


def call_of(ref: Ref, outline: Outline) -> Call | None:
    if ref.role != "call" or not outline.is_typed:
        return None
    site = Site(outline, ref.line, ref.frame)
    return call_in(ref.passed, site) or Call(site, (), None, (), ref.passed == model.INSTANCE)


def _typed(resolver: Resolver, ref: Ref, outline: Outline) -> Value:
    site, call, calls = Site(outline, ref.line, ref.frame), call_of(ref, outline), resolver.calls
    call = call and call._replace(needs_result=False)
    if not ref.receiver:
        return calls.bare(ref.name, call, site).meaning
    written = ref.receiver.removesuffix(f" {model.UNLESS_CALLABLE}")
    receiver = resolver.evaluate(written, outline, ref.line)
    if call and ref.name == model.INSTANCE:
        return calls.invoke(receiver, call).meaning
    if call and ref.name == model.CALL:
        found = calls.invoke(receiver, call).meaning
        return found if isinstance(found, Named) and found.symbols else External()
    if call and written != ref.receiver:
        return calls.unless_callable(receiver, ref.name, call).meaning
    return calls.member(receiver, ref.name, call, site).meaning


def _narrowed(
    resolver: Resolver, symbols: tuple[Symbol, ...], ref: Ref, outline: Outline
) -> tuple[Symbol, ...]:
    """Of several definitions of a name, those that suit the way it is used."""
    family = resolver.family(outline.language)
    if ref.role in ("type", "inherit"):
        return tuple(each for each in symbols if each.chunk.kind in TYPE_KINDS)
    if ref.role == "call":
        called = (each for each in symbols if each.chunk.kind not in ("interface", "type_alias"))
        symbols = tuple(each for each in called if not family.is_macro(each)) or symbols
    return (resolver.fitting(symbols, ref.arguments) if family.overloads else ()) or symbols
