"""Whether a reference that was not traced to a definition may still reach it."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import Symbol
from .holders import Holders
from .labels import is_label, may_label
from .library import is_final
from .outline import Outline, owner_name, owner_of
from .outside import SOMETHING_OUTSIDE
from .references import call_of
from .resolver import Resolver
from .sites import Call
from .values import Either, External, Foreign, ForeignMember, Instance, Named, Package, Type, Value

MOST_CHECKED = 64  # targets against which the arguments of one call are checked


@dataclass
class Targets:
    """Judges references against all the definitions that are sought, without trying every pair."""

    resolver: Resolver
    symbols: Iterable[Symbol]
    subtypes: Callable[[Type], Iterable[Symbol]]
    _reached: dict[Hashable, list[Symbol]] = field(default_factory=dict)

    def may_be_meant(self, ref: Ref, outline: Outline, value: Value) -> bool:
        """`value` is what the reference was traced to instead."""
        receiver = self._receiver(ref, outline) if value is None else None
        if not isinstance(receiver, Either):
            return self._may_be_meant(ref, outline, value, receiver)
        having = self.resolver.untyped.having(receiver, [ref.name])
        for option in receiver.options:
            if option in having:
                member = self.resolver.member(option, ref.name, outline)
                if self._is_among(member) or self._may_be_meant(ref, outline, member, option):
                    return True
            elif isinstance(option, Instance) and option.type in self._above_owners:
                return True
        return False

    def _receiver(self, ref: Ref, outline: Outline) -> Value:
        """What is asked for a member, in a language that is not typed."""
        is_member = ref.receiver not in ("", model.MODULE, model.FIXTURE) and not is_label(ref)
        if outline.is_typed or not is_member or ref.name == model.CALL:
            return None
        return self.resolver.content(self.resolver.evaluate(ref.receiver, outline, ref.line))

    def _is_among(self, value: Value) -> bool:
        if not isinstance(value, Named):
            return False
        meant = (*value.symbols, *self.resolver.fields_of(value.variable))
        return any(each in self._owners for each in meant)

    def _may_be_meant(self, ref: Ref, outline: Outline, value: Value, receiver: Value) -> bool:
        call = call_of(ref, outline)
        if isinstance(value, Named):
            may_replace = self._may_override(value) or self._may_be_inherited(value)
            if may_replace and (call is None or self._overrides_one(value)):
                return True
            if value.is_certain:
                return False
            value = None
        # References that agree in all that `_may_reach` looks at share the targets that it leaves.
        caller = self.resolver.types.at(outline, ref.line) if ref.receiver == model.SUPER else None
        is_imported = bool(outline.bound(model.IMPORT, ref.name))
        form = ref._replace(line=0, passed="", frame="")
        key = form, outline.rules, is_imported, caller, value, receiver
        if key not in self._reached:
            alike = (s for s in self.symbols if self._may_reach(ref, outline, value, s))
            self._reached[key] = [s for s in alike if self._holders.may_hold(receiver, s)]
        reached = self._reached[key]
        if len(reached) > MOST_CHECKED or ref.role != "call":
            return bool(reached)
        if call is None:
            family = self.resolver.family(outline.language)
            return any(family.may_accept(each, ref, outline) for each in reached)
        return any(self._may_take(each, ref, call) for each in reached)

    def _may_take(self, target: Symbol, ref: Ref, call: Call) -> bool:
        outline = call.site.outline
        if target.chunk.kind not in CALLABLE_KINDS or ref.name not in (
            target.chunk.name,
            model.INSTANCE,
        ):
            return True
        if not self.resolver.family(target.file.language).is_visible(target, outline):
            return False
        is_extension = self.resolver.outline(target.file).has_receiver(target)
        is_imported = outline.rules.extensions and is_extension and target.chunk.parent < 0
        if is_imported and not self.resolver.levels.is_in_scope(target, ref.name, call.site):
            return False
        return self.resolver.decisions.may_take(target, call)

    def _overrides_one(self, member: Named) -> bool:
        """Whether a target has the parameters of the overload that a call was traced to."""
        signatures = self.resolver.signatures
        if not member.symbols or len(member.symbols) * len(self._owners) > MOST_CHECKED:
            return True
        meant = [signatures.of(each) for each in member.symbols]
        return any(signatures.overrides(each, meant) for each in self._owners)

    @cached_property
    def _owners(self) -> dict[Symbol, Type | None]:
        return {symbol: self.resolver.types.owner(symbol) for symbol in self.symbols}

    @cached_property
    def _above_owners(self) -> set[Type]:
        return self.resolver.ancestry.ancestors(filter(None, self._owners.values()))

    @cached_property
    def _concrete_owners(self) -> set[Type]:
        owners = filter(None, self._owners.values())
        return {owner for owner in owners if owner.kind not in ("interface", "trait")}

    @cached_property
    def _without_owner(self) -> list[Symbol]:
        return [symbol for symbol, owner in self._owners.items() if owner is None]

    @cached_property
    def _holders(self) -> Holders:
        return Holders(self.resolver)

    @cached_property
    def _can_override(self) -> bool:
        family = self.resolver.family
        return any(family(each.file.language).may_override(each) for each in self._owners)

    def _may_override(self, member: Named) -> bool:
        """Whether the receiver may be of a type in which a target takes the member's place."""
        if not isinstance(member.receiver, Instance) or not self._can_override:
            return False
        static = member.receiver.type
        if static in self._above_owners:
            return True
        owner = self.resolver.types.owner(member.symbols[0]) if member.symbols else static
        family = self.resolver.family(static.outline.language)
        if not (owner and owner.symbol and family.is_structural(owner.symbol)):
            return False
        if any(
            each != static and family.may_satisfy(each, static) for each in self._concrete_owners
        ):
            return True
        if family.objects_are_types:
            return any(self._holders.may_hold(member.receiver, s) for s in self._without_owner)
        return any(each.chunk.kind == "method" for each in self._without_owner)

    def _may_be_inherited(self, member: Named) -> bool:
        """Whether one platform's version of a class lacks the member, and may inherit a target."""
        resolver, first = self.resolver, next(iter(member.symbols), None)
        owner = first and resolver.rules(first).has_twins(first) and resolver.types.owner(first)
        if not owner:
            return False
        declaring = {each.file for each in member.symbols}
        if all(each.file in declaring for each in resolver.types.parts(owner)):
            return False
        return any(
            each != owner and resolver.ancestry.is_a(owner, each) for each in self._concrete_owners
        )

    def _may_reach(self, ref: Ref, outline: Outline, value: Value, target: Symbol) -> bool:
        check_deadline()
        if is_label(ref):
            return value is None and may_label(self.resolver, ref, target)
        match value:
            case Package() if ref.receiver or outline.bound(model.IMPORT, ref.name):
                return self._may_hold(value, ref, outline, target)
            case None | Package():
                return self._has_form(ref, outline, target)
            case ForeignMember() if owner := self._owners[target]:
                if self.resolver.family(outline.language).may_mean(ref, target) is False:
                    return False
                is_alike = outline.is_typed or self._has_form(ref, outline, target)
                if is_alike and self._may_stand_in(owner, target, value, outline):
                    return True
        is_external_member = isinstance(value, External) and bool(ref.receiver)
        is_foreign = is_external_member or isinstance(value, ForeignMember)
        is_foreign = is_foreign and not outline.rules.extensions  # or else the call has tried them
        if not is_foreign or not self._extends_foreign(target):
            return False
        # A member that the library gives to the type itself comes before any that is added.
        is_own = isinstance(value, ForeignMember) and value.signatures and is_final(value.receiver)
        if is_own and not outline.rules.extensions:
            return False
        return self.resolver.family(outline.language).may_mean(ref, target) is not False

    def _may_stand_in(
        self, owner: Type, target: Symbol, member: ForeignMember, outline: Outline
    ) -> bool:
        """Whether the receiver may be of the target's type, although its member is not ours."""
        resolver, receiver = self.resolver, member.receiver
        if not resolver.family(target.file.language).may_override(target):
            return False
        if not outline.is_typed:
            family = resolver.family(outline.language)
            return family.may_implement(owner, member.type) or self._may_hold_ours(receiver, owner)
        if resolver.outline(target.file).has_receiver(target) and outline.rules.extensions:
            return False
        if is_final(receiver) and not outline.rules.structural:
            return False
        if member.signatures and not resolver.signatures.overrides(target, member.signatures):
            return False
        if isinstance(receiver, Instance):
            return resolver.ancestry.is_a(owner, receiver.type)
        if not isinstance(receiver, Foreign):
            return False
        if receiver == SOMETHING_OUTSIDE:  # then the target has to override a foreign member
            types = (owner, *resolver.ancestry.ancestors([owner]))
            above = (resolver.signatures.above(each, target.chunk.name, False) for each in types)
            is_standard = any(s.symbol is None for each in above for s in each.signatures)
            if not is_standard and not resolver.generics.is_open(owner):
                return False
        if not resolver.family(target.file.language).may_replace(target, receiver.type):
            return False
        if resolver.subtyping.fit(Instance(owner), Foreign(receiver.type, (), receiver.family)):
            return not (outline.rules.overloads and resolver.signatures.of(target).is_static)
        return outline.rules.structural and resolver.family(outline.language).may_implement(
            owner, member.type
        )

    def _may_hold_ours(self, receiver: Value, owner: Type) -> bool:
        """A foreign type that nothing describes may be an interface, an alias or a wrapper."""
        if not isinstance(receiver, Foreign) or receiver.family or receiver.is_exact:
            return False
        if not receiver.type[:1].isupper():  # a literal, a tuple, or what a family knows more of
            return False
        return not (owner.outline.rules.nominal and self.resolver.ancestry.is_complete(owner))

    def _has_form(self, ref: Ref, outline: Outline, target: Symbol) -> bool:
        """Whether the reference is written the way that a use of the target would be."""
        chunk, family = target.chunk, self.resolver.family(outline.language)
        is_nested = chunk.parent >= 0 and target.file.chunks[chunk.parent].kind in CALLABLE_KINDS
        if is_nested and chunk.kind != "method":
            return family.objects_are_types and bool(ref.receiver)  # it may be returned in one
        if ref.role == "type" and chunk.kind in CALLABLE_KINDS:
            return False
        is_field = chunk.kind == "field" and target.file.chunks[chunk.parent].kind != "enum"
        if is_field and not self._suits_field(ref, target):
            return False
        if (verdict := family.may_mean(ref, target)) is not None:
            return verdict
        if ref.receiver == model.SUPER:
            return self._may_be_above(self.resolver.types.at(outline, ref.line), target)
        if not ref.receiver:
            return not (chunk.kind == "method" or is_field) or family.implicit_self
        if ref.receiver.startswith(model.MODULE) and (ref.role, chunk.kind) == ("import", "method"):
            return family.implicit_self  # a static import
        # After a syntax error, the rest of a class's members may seem to lie outside it.
        holder = self.resolver.outline(target.file).defined(ref.receiver.rpartition(" ")[2])
        is_cut_off = bool(holder) and target.file.lines[chunk.line - 1][:1].isspace()
        return bool(owner_of(target)) or is_cut_off or family.functions_as_members

    def _suits_field(self, ref: Ref, field: Symbol) -> bool:
        if ref.role == "call" and ref.name == field.chunk.name:
            is_component = field.file.chunks[field.chunk.parent].kind == "dataclass"
            return is_component or not self.resolver.rules(field).separate_fields
        return ref.role not in ("type", "inherit")

    def _may_be_above(self, caller: Type | None, target: Symbol) -> bool:
        """Whether `super` may lead to the target: through an untraced base, or past a mixin."""
        ancestry, owner = self.resolver.ancestry, self._owners[target]
        if owner is None or caller is None:
            return owner is not None and not self.resolver.types.is_constructor(target)
        if ancestry.is_a(owner, caller):
            return False
        is_mixin = caller.outline.rules.cooperative_super and ancestry.is_complete(caller)
        below = self.subtypes(caller) if is_mixin else ()
        # A mixin that no class names as a base is combined with others at run time.
        is_mixed = is_mixin and (not below or any(self._may_inherit(s, owner) for s in below))
        return is_mixed or ancestry.has_base_named(caller, owner.name)

    def _may_inherit(self, symbol: Symbol, base: Type) -> bool:
        type, ancestry = self.resolver.types.of(symbol), self.resolver.ancestry
        return ancestry.is_a(type, base) or not ancestry.is_complete(type)

    def _may_hold(self, package: Package, ref: Ref, outline: Outline, target: Symbol) -> bool:
        """Whether a supposed package may be a variable, or a namespace that a macro opens."""
        if package.is_external(outline):
            return False
        if outline.rules.headers:
            return self._has_form(ref, outline, target)
        if ref.role == "import" or not ref.receiver or not owner_of(target):
            return False
        holder = package.names[0].split(".")[-2:][0]  # the name before the last, if there are two
        if holder[:1].isupper():
            # The owner may have come into scope in a way that was not followed.
            if ref.receiver == owner_name(target) and not outline.bound(model.IMPORT, holder):
                return True
            return bool(self.resolver.family(target.file.language).is_extension(target))
        if target.chunk.kind == "field":
            return self._suits_field(ref, target)
        return target.chunk.kind in CALLABLE_KINDS

    def _extends_foreign(self, target: Symbol) -> bool:
        """Whether the target is called on values of a type from outside the repository."""
        family = self.resolver.family(target.file.language)
        if not family.open_types or not owner_of(target) or target.chunk.kind == "field":
            return False
        owner = self._owners[target]
        return family.is_extension(target) or owner is None or owner.kind in ("extension", "trait")
