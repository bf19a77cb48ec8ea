"""Whether a reference that was not traced to a definition may still reach it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import Symbol
from .outline import Outline, owner_of
from .resolver import Resolver
from .rules import INTERFACE_KINDS, RUBY_CORE
from .signatures import extended_type, fitting, is_constructor, is_rust_macro
from .values import ForeignMember, Instance, Named, Outside, Package, Type, Value

_GO_INTERFACES = ("er", "or", "Interface", "Conn", "Context")  # how their names usually end


class Doubt:
    """Judges references against all the targets of a search, without trying every pair."""

    def __init__(self, resolver: Resolver, targets: Iterable[Symbol]) -> None:
        self._resolver = resolver
        self._targets = list(targets)
        self._by_arguments: dict[int, _Candidates] = {}
        self._verdicts: dict[Hashable, bool] = {}

    def may_reach(self, ref: Ref, outline: Outline, value: Value) -> bool:
        """`value` is what the reference was traced to instead."""
        resolver, count = self._resolver, ref.arguments if outline.rules.overloads else -1
        if count not in self._by_arguments:
            self._by_arguments[count] = _Candidates(resolver, fitting(self._targets, count))
        candidates = self._by_arguments[count]
        if isinstance(value, Named):
            return candidates.may_replace(value)
        # References that agree in all that `_may_reach` looks at share a verdict.
        caller = resolver.types.at(outline, ref.line) if ref.receiver == model.SUPER else None
        is_imported = bool(outline.bound(model.IMPORT, ref.name))
        key = ref._replace(line=0), outline.rules, is_imported, caller, value
        if key not in self._verdicts:
            self._verdicts[key] = any(
                _may_reach(resolver, ref, outline, value, each) for each in candidates.symbols
            )
        return self._verdicts[key]


class _Candidates:
    """The targets that take a call's number of arguments."""

    def __init__(self, resolver: Resolver, symbols: Sequence[Symbol]) -> None:
        self._resolver = resolver
        self.symbols = symbols

    @cached_property
    def _owners(self) -> dict[Symbol, Type | None]:
        return {symbol: self._resolver.types.owner(symbol) for symbol in self.symbols}

    @cached_property
    def _above_owners(self) -> set[Type]:
        return self._resolver.ancestry.ancestors(filter(None, self._owners.values()))

    @cached_property
    def _concrete_owners(self) -> set[Type]:
        owners = filter(None, self._owners.values())
        return {owner for owner in owners if owner.kind not in ("interface", "trait")}

    @cached_property
    def _kinds_without_owner(self) -> set[str]:
        return {symbol.chunk.kind for symbol, owner in self._owners.items() if owner is None}

    def may_replace(self, member: Named) -> bool:
        """Whether the receiver may be of a type in which a target takes the member's place."""
        if not isinstance(member.receiver, Instance):
            return False
        static = member.receiver.type
        if static in self._above_owners:
            return True
        declarer = self._resolver.types.owner(member.symbols[0]) if member.symbols else static
        if declarer is None or not _is_structural(declarer):
            return False
        if any(owner != static for owner in self._concrete_owners):
            return True
        if declarer.outline.rules.family == "javascript":
            return bool(self._kinds_without_owner)
        return "method" in self._kinds_without_owner


def _may_reach(
    resolver: Resolver, ref: Ref, outline: Outline, value: Value, target: Symbol
) -> bool:
    check_deadline()
    match value:
        case None:
            return _has_form(resolver, ref, outline, target)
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
    ancestry, owner = resolver.ancestry, resolver.types.owner(target)
    if owner is None or caller is None:
        return owner is not None and not is_constructor(target)
    is_mixin = caller.outline.rules.family == "python" and ancestry.is_complete(caller)
    may_be_above = is_mixin or ancestry.has_base_named(caller, owner.name)
    return may_be_above and not ancestry.is_a(owner, caller)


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
    return resolver.ancestry.has_base_named(owner, foreign)


def _is_structural(type: Type) -> bool:
    if type.outline.rules.family == "python":
        return type.symbol is not None and "Protocol" in type.symbol.chunk.signature
    return type.outline.rules.structural and type.kind in INTERFACE_KINDS
