"""Whether a reference that was not traced to a definition may still reach it."""

from __future__ import annotations

from ...indexer.extract import usage_model as model
from ...indexer.extract.usage_model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..snapshot import Symbol
from .outline import Outline, owner_of
from .resolver import Resolver
from .rules import INTERFACE_KINDS, RUBY_CORE
from .signatures import accepts, extended_type, is_constructor, is_rust_macro
from .values import ForeignMember, Instance, Named, Outside, Package, Type, Value

_GO_INTERFACES = ("er", "or", "Interface", "Conn", "Context")  # how their names usually end


def may_reach(resolver: Resolver, ref: Ref, outline: Outline, value: Value, target: Symbol) -> bool:
    """`value` is what the reference was traced to instead."""
    if outline.rules.overloads and not accepts(target, ref.arguments):
        return False
    match value:
        case None:
            return _has_form(resolver, ref, outline, target)
        case Named():
            return _dispatches(resolver, value, target)
        case ForeignMember(type):
            return _extends_foreign(resolver, target) or _implements(resolver, target, type)
        case Package() if ref.receiver or outline.bound(model.IMPORT, ref.name):
            return _is_unseen_holder(resolver, value, ref, outline, target)
        case Package():
            return _has_form(resolver, ref, outline, target)
    return isinstance(value, Outside) and bool(ref.receiver) and _extends_foreign(resolver, target)


def _has_form(resolver: Resolver, ref: Ref, outline: Outline, target: Symbol) -> bool:
    """Whether the reference is written the way that a use of the target would be."""
    chunk, rules = target.chunk, outline.rules
    is_nested = chunk.parent >= 0 and target.file.chunks[chunk.parent].kind in CALLABLE_KINDS
    if is_nested and chunk.kind != "method":
        return rules.family == "javascript" and bool(ref.receiver)  # returned in an object
    if ref.role == "type" and chunk.kind in CALLABLE_KINDS:
        return False
    if is_rust_macro(target):
        return ref.role == "import"
    holder = ref.receiver.rpartition(" ")[2]
    if rules.family == "rust" and len(holder) > 2 and holder[0].isupper() and not holder.isupper():
        return _may_be_alias(resolver, holder, target)
    if ref.receiver == model.SUPER:
        return _may_be_above(resolver, resolver.types.at(outline, ref.line), target)
    if ref.receiver:
        is_import = ref.receiver.startswith(model.MODULE)
        if is_import and ref.role == "import" and chunk.kind == "method":
            return rules.implicit_self  # a static import
        is_go_package = rules.family == "go" and ref.receiver.isidentifier()
        # After a syntax error, the rest of a class's members may seem to lie outside it.
        is_cut_off = bool(resolver.outline(target.file).defined(holder)) and _is_indented(target)
        has_owner = bool(owner_of(target)) or is_cut_off
        return has_owner or rules.functions_as_members or is_go_package
    return chunk.kind != "method" or rules.implicit_self


def _is_indented(symbol: Symbol) -> bool:
    return symbol.file.lines[symbol.chunk.line - 1][:1].isspace()


def _may_be_above(resolver: Resolver, caller: Type | None, target: Symbol) -> bool:
    """Whether `super` may lead to the target: through a base that we lost, or past a mixin."""
    types, owner = resolver.types, resolver.types.owner(target)
    if owner is None or caller is None:
        return owner is not None and not is_constructor(target)
    is_mixin = caller.outline.rules.family == "python" and types.is_complete(caller)
    return (is_mixin or owner.name in types.base_names(caller)) and caller not in types.lineage(
        owner
    )


def _may_be_alias(resolver: Resolver, holder: str, target: Symbol) -> bool:
    """Whether Rust's `Holder::f` may be the target. It names the type, or one with its trait."""
    owner = resolver.types.owner(target)
    if holder == owner_of(target).rpartition(".")[2] or (owner and owner.kind == "trait"):
        return True
    return any(each.chunk.kind == "type_alias" for each in resolver.definitions(holder, "rust"))


def _is_unseen_holder(
    resolver: Resolver, value: Package, ref: Ref, outline: Outline, target: Symbol
) -> bool:
    """Whether what was taken for a package may be a variable, or a namespace that a macro opens."""
    if any(name.startswith("std.") for name in value.names):
        return False
    if outline.rules.family == "c":
        return _has_form(resolver, ref, outline, target)
    if ref.role == "import" or not ref.receiver or not owner_of(target):
        return False
    holder = value.names[0].split(".")[-2:][0]
    if holder[:1].isupper():
        return bool(extended_type(target))
    return target.chunk.kind in CALLABLE_KINDS


def _extends_foreign(resolver: Resolver, target: Symbol) -> bool:
    """Whether the target is called on values of a type from outside the repository."""
    rules = resolver.outline(target.file).rules
    if not rules.open_types or not owner_of(target):
        return False
    if extended_type(target) or (rules.family == "ruby" and owner_of(target) in RUBY_CORE):
        return True
    owner = resolver.types.owner(target)
    return owner is None or owner.kind in ("extension", "trait")


def _implements(resolver: Resolver, target: Symbol, foreign: str) -> bool:
    """Whether a value that is declared as a foreign type may be of the target's type."""
    owner = resolver.types.owner(target)
    if owner is None:
        return False
    if owner.outline.rules.family == "go":
        return foreign.endswith(_GO_INTERFACES)
    return foreign in resolver.types.base_names(owner)


def _dispatches(resolver: Resolver, value: Named, target: Symbol) -> bool:
    """Whether the receiver may be of a type in which the target takes the member's place."""
    if not isinstance(value.receiver, Instance):
        return False
    types = resolver.types
    owner, static = types.owner(target), value.receiver.type
    if owner and static in types.lineage(owner):
        return owner != static
    declarer = types.owner(value.symbols[0]) if value.symbols else static
    if declarer is None or not _is_structural(declarer):
        return False
    if owner:
        return owner.kind not in ("interface", "trait")
    return target.chunk.kind == "method" or declarer.outline.rules.family == "javascript"


def _is_structural(type: Type) -> bool:
    if type.outline.rules.family == "python":
        return type.symbol is not None and "Protocol" in type.symbol.chunk.signature
    return type.outline.rules.structural and type.kind in INTERFACE_KINDS
