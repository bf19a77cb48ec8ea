"""The ways to call a name: of a definition, and of a member with all that it inherits."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...indexer.extract.references import model
from ...indexer.extract.references.compounds import OPTIONAL, SPREAD, groups_of
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import check_deadline
from ..index.snapshot import File, Symbol
from .evaluator import Part
from .generics import Generics, Head, arguments_of, head_of, top_of
from .library import ARRAY, CONSTRUCTOR, Described, boxed
from .members import Members
from .memo import memoized
from .outline import Outline, closeness, grouped
from .rules import INTERFACE_KINDS, TYPE_KINDS, is_file_private
from .types import ANONYMOUS, Types
from .values import (
    Function,
    Instance,
    Named,
    Nullable,
    Parameter,
    Signature,
    Symbols,
    Type,
    TypeParameter,
    Value,
    argument_at,
    nullable_of,
)


class Overloads:
    """Signatures of one name. It is compared by identity, so that many make a cheap key."""

    def __init__(self, signatures: Iterable[Signature] = ()) -> None:
        self.signatures = tuple(signatures)

    def __bool__(self) -> bool:
        return bool(self.signatures)

    @cached_property
    def by_types(self) -> dict[tuple[Value, ...], list[Signature]]:
        """Those that take just these types, and so are the best for arguments of just these."""
        plain = (each for each in self.signatures if each.parameters and not each.receiver)
        fixed = (each for each in plain if not any(p.repeats for p in each.parameters or ()))
        return grouped(fixed, lambda each: tuple(p.type for p in each.parameters or ()))

    @cached_property
    def by_privacy(self) -> dict[File | None, list[Signature]]:
        """By the only file that may call them, if there is one."""

        def file(each: Signature) -> File | None:
            symbols = filter(None, (each.symbol, each.made))
            return next((symbol.file for symbol in symbols if is_file_private(symbol)), None)

        return grouped(self.signatures, file)

    @cached_property
    def is_library(self) -> bool:
        return not any(each.symbol for each in self.signatures)


NO_OVERLOADS = Overloads()


def _parameter(stored: str, type: Value, may_have_default: bool) -> Parameter:
    is_optional = may_have_default or stored.endswith(OPTIONAL)
    return Parameter(stored.rstrip(OPTIONAL + SPREAD), type, is_optional, stored.endswith(SPREAD))


def _with_defaults(own: Signature, base: Signature) -> Signature:
    """An override, whose parameters may be left out just where those of its base may."""
    pairs = zip(own.parameters or (), base.parameters or (), strict=False)
    taken = tuple(mine._replace(is_optional=its.is_optional) for mine, its in pairs)
    return replace(own, parameters=taken)


@dataclass
class Signatures(Part):
    types: Types
    members: Members
    generics: Generics

    def of(self, symbol: Symbol) -> Signature:
        return self._of(symbol) or Signature(symbol)

    @memoized()
    def _of(self, symbol: Symbol) -> Signature:
        outline, chunk = self.project.outline(symbol.file), symbol.chunk
        found = Signature(symbol, self.generics.declared(outline, chunk.line, chunk.name))
        found.is_static = outline.rules.is_static(symbol)
        found.is_property = chunk.kind == "constant" or "property" in chunk.tags
        if stored := outline.signature(symbol):
            receiver, types, names = groups_of(stored.value, 3)
            typed = [self.evaluator.evaluate(e, outline, chunk.line) for e in (*receiver, *types)]
            found.receiver = tuple(typed[: len(receiver)])
            is_lenient = outline.rules.inherits_defaults(symbol)
            pairs = zip(names, typed[len(receiver) :], strict=False)
            found.parameters = tuple(_parameter(name, type, is_lenient) for name, type in pairs)
        return found

    def result(self, signature: Signature) -> Value:
        """As it is declared or, failing that, as the body gives it."""
        symbol = signature.symbol
        if symbol is None or signature.made:
            return signature.result
        outline, chunk = self.project.outline(symbol.file), symbol.chunk
        stored, bindings = outline.signature(symbol), outline.results.get((chunk.name, chunk.line))
        if signature.is_property:
            bindings = [
                b for b in outline.bound(model.VARIABLE, chunk.name) if b.line == chunk.line
            ]
        for each in bindings or ():
            if signature.is_property or stored is None or each.last == stored.last:
                return self.evaluator.typed(self.evaluator.evaluate(each.value, outline, each.line))
        return None

    @memoized(NO_OVERLOADS)
    def among(self, groups: tuple[Symbols, ...], with_receiver: bool | None) -> Overloads:
        """Of some definitions: the extensions, the others, or with None all of them."""
        symbols = (each for group in groups for each in group)
        if with_receiver is not None:
            outline = self.project.outline
            symbols = (s for s in symbols if outline(s.file).has_receiver(s) == with_receiver)
        return Overloads(self._each(symbols))

    def _each(self, symbols: Iterable[Symbol]) -> Iterator[Signature]:
        for symbol in symbols:
            if symbol.chunk.kind in TYPE_KINDS:
                yield from self.constructors(symbol).signatures
            elif not self.project.rules(symbol).is_called_by_name(symbol):
                continue
            elif symbol.chunk.kind in CALLABLE_KINDS or self.of(symbol).receiver:
                yield self.of(symbol)

    @memoized(NO_OVERLOADS)
    def constructors(self, symbol: Symbol) -> Overloads:
        """The type itself stands for the one in its header, and for the default one."""
        outline = self.project.outline(symbol.file)
        type = self.types.of(symbol)
        if type.kind == "type_alias":
            named = Named((symbol,), next(self.types.aliased(symbol), None))
            made = self.evaluator.step(named, model.INSTANCE, outline)
            inner = made.type.symbol if isinstance(made, Instance) else None
            if inner is None or inner.chunk.kind == "type_alias":
                return Overloads([Signature(symbol, result=made, made=symbol)])
            return Overloads(replace(s, made=symbol) for s in self.constructors(inner).signatures)
        this = self.generics.this(type)
        own = (each for each in self.members.constructors(type) if self.types.owner(each) == type)
        found = list(self._each(own))
        if type.kind == "struct" and found and all(each.parameters for each in found):
            found.append(Signature(symbol, parameters=()))
        if outline.signature(symbol):
            header = self.of(symbol)
            is_record = type.kind == "dataclass"
            found = self._with_header(found, header) if is_record else [header, *found]
        if type.kind in INTERFACE_KINDS:  # it is made from a lambda, or by an anonymous class
            found = [Signature(symbol, parameters=(Parameter("", this, True),))]
        return Overloads(
            replace(each, generics=(*each.generics, *this.arguments), result=this, made=symbol)  # pyright: ignore[reportArgumentType]
            for each in found or [Signature(symbol, parameters=())]
        )

    def _with_header(self, written: list[Signature], header: Signature) -> list[Signature]:
        """A record's own constructor may be spelt out, and then with or without its parameters."""
        for place, each in enumerate(written):
            is_compact = each.symbol and "(" not in each.symbol.chunk.signature
            if is_compact or self.erasure(each) == self.erasure(header):
                others = written[:place] + written[place + 1 :]
                return [replace(header, symbol=each.symbol), *others]
        return [header, *written]

    @memoized(NO_OVERLOADS)
    def in_library(self, owner: Described, name: str, with_receiver: bool | None) -> Overloads:
        found = owner.members(name)
        if name == CONSTRUCTOR and not found:
            this = self.generics.this(owner)
            taken = (Parameter("", this, True),) if self.function(this) else None
            found = [Signature(None, owner.generics, (), taken, this)]
        return Overloads(each for each in found if with_receiver in (None, bool(each.receiver)))

    @memoized(NO_OVERLOADS)
    def inherited(self, head: Head, name: str, extensions: bool = False) -> Overloads:
        """The members of a name that a type has, or the extensions that it declares for others."""
        own = self._with_shared_defaults(list(self._own(head, name, extensions)))
        above = self.above(head, name, extensions)
        if not own or not above or isinstance(head, str):
            return Overloads(own) if own else above
        this = self.generics.this(head)
        # A library does not say which static members are an interface's, and so not inherited.
        seen = (each for each in above.signatures if each.symbol or not each.is_static)
        hidden = {self.erasure(each, this): each for each in seen}
        for place, each in enumerate(own):
            base, symbol = hidden.pop(self.erasure(each), None), each.symbol
            if base and symbol and self.project.rules(symbol).inherits_defaults(symbol):
                own[place] = _with_defaults(each, base)
        return Overloads([*own, *hidden.values()])

    def _with_shared_defaults(self, own: list[Signature]) -> list[Signature]:
        """Where each platform declares a member again, only the common declaration has defaults."""

        def inherits(each: Signature) -> bool:
            return bool(
                each.symbol and self.project.rules(each.symbol).inherits_defaults(each.symbol)
            )

        if len(own) < 2 or not any(map(inherits, own)):
            return own
        common = {self.erasure(each): each for each in own if not inherits(each)}
        bases = (common.get(self.erasure(each)) if inherits(each) else None for each in own)
        return [_with_defaults(s, base) if base else s for s, base in zip(own, bases, strict=True)]

    @memoized(NO_OVERLOADS)
    def above(self, head: Head, name: str, extensions: bool = False) -> Overloads:
        """The same without the type's own. Of two that are alike, the more derived is kept."""
        heads = [each for each in map(head_of, self.generics.parents(head)) if each]
        if not heads and (top := self._top(head)):
            heads = [top]
        inherited = dict.fromkeys(self.inherited(each, name, extensions) for each in heads)
        found = [each for each in inherited if each]
        if len(found) < 2 or isinstance(head, str):
            return found[0] if found else NO_OVERLOADS
        this, kept = self.generics.this(head), {}
        for each in (signature for overloads in found for signature in overloads.signatures):
            key = self.erasure(each, this)
            if key not in kept or self._hides(each, kept[key]):
                kept[key] = each
        return Overloads(kept.values())

    def _top(self, head: Head) -> Head | None:
        if isinstance(head, Type):
            return head_of(top_of(head.outline))
        if isinstance(head, Described) and head.name != (name := head.library.top_type):
            return head.library.types.get(name)
        return None

    def _hides(self, signature: Signature, other: Signature) -> bool:
        if signature.symbol is None or other.symbol is None:
            return other.symbol is None and signature.symbol is not None
        lower, upper = self.types.owner(signature.symbol), self.types.owner(other.symbol)
        if lower is None or upper is None or lower == upper:
            return False
        is_class = upper.kind in INTERFACE_KINDS and lower.kind not in INTERFACE_KINDS
        return is_class or self.generics.seen_as(Instance(lower), upper) is not None

    def _own(self, head: Head, name: str, extensions: bool) -> Iterable[Signature]:
        if not isinstance(head, Type):
            return head.members(name) if isinstance(head, Described) and not extensions else ()
        if not extensions:
            return self._each(self.members.declared(head, name)[0])
        places = [(head.outline, head.name)] if head.parent == ANONYMOUS else []
        places += [(self.project.outline(s.file), s.index) for s in self.types.parts(head)]
        held = ((o, each) for o, holder in places for each in o.held_by(holder, name))
        return [self.of(each) for outline, each in held if outline.has_receiver(each)]

    def erasure(self, signature: Signature, receiver: Value = None) -> Hashable:
        """Equal for a method and the one that it overrides, as `receiver` sees that one."""
        check_deadline()
        if signature.parameters is None:  # the properties of one name are all alike
            is_plain = signature.is_property and not signature.receiver
            return "property" if is_plain else signature

        def erased(type: Value) -> Hashable:
            return self._erased(self.generics.specialised(type, receiver) if receiver else type)

        key = [signature.made, signature.is_property, *map(erased, signature.receiver)]
        for each in signature.parameters:
            key.append((ARRAY, erased(each.type)) if each.repeats else erased(each.type))
        return tuple(key)

    def _erased(self, type: Value) -> Hashable:
        if isinstance(type, TypeParameter):
            return self._erased(argument_at(self.generics.bounds(type), 0))
        if isinstance(type, Function):
            return len(type.receiver) + len(type.parameters)
        head = head_of(type)
        if nullable_of(type) == Nullable.YES:
            return head, Nullable.YES
        if not isinstance(head, Described):
            return head
        if head.name == ARRAY:
            element = argument_at(arguments_of(type), 0)
            return ARRAY, None if isinstance(element, TypeParameter) else self._erased(element)
        return None if head.name == head.library.top_type else head

    def overrides(self, method: Symbol, others: Iterable[Signature]) -> bool:
        """Whether it may take the place of one of these, if its type is below theirs."""
        rules = self.project.rules(method)
        if not rules.overloads:
            return True  # the name is enough, also if it is static
        own, owner = self.of(method), self.types.owner(method)
        if is_file_private(method) or (own.is_static and not rules.statics_override):
            return False
        if own.parameters is None or owner is None:
            return True
        this, boxes = self.generics.this(owner), owner.outline.rules.boxes
        for other in others:
            if other.parameters is None:
                return True
            if len(other.parameters) == len(own.parameters) and self._is_replaceable(other, own):
                pairs = zip(own.parameters, other.parameters, strict=True)
                if all(self._may_be_same(*pair, this, boxes) for pair in pairs):
                    return True
        return False

    def _is_replaceable(self, inherited: Signature, own: Signature) -> bool:
        """A static method takes the place only of an interface's static one."""
        if not own.is_static or not inherited.is_static:
            return own.is_static == inherited.is_static
        owner = inherited.symbol and self.types.owner(inherited.symbol)
        return owner is None or owner.kind in INTERFACE_KINDS

    def _may_be_same(self, own: Parameter, inherited: Parameter, this: Value, boxes: bool) -> bool:
        first, second = own.type, self.generics.specialised(inherited.type, this)
        if own.repeats != inherited.repeats:  # an array may stand for them
            return ARRAY in (getattr(first, "type", ""), getattr(second, "type", ""))
        if any(each is None or isinstance(each, TypeParameter) for each in (first, second)):
            return True
        return self._erased(first) == self._erased(boxed(second) if boxes else second)

    def seen_from(self, overloads: Overloads, outline: Outline) -> Overloads:
        """Without those that are private to other files."""
        files = self._files_inside(overloads) if outline.rules.partial_types else None
        if files and outline.file not in files:
            overloads = self._outside(overloads)
        by_file = overloads.by_privacy
        if by_file.keys() <= {None, outline.file}:
            return overloads
        return self._with_private(overloads, outline.file if outline.file in by_file else None)

    def _is_inside(self, signature: Signature) -> bool:
        symbol = signature.symbol
        return symbol is not None and self.project.rules(symbol).is_private_to_parts(symbol)

    @memoized(frozenset())
    def _files_inside(self, overloads: Overloads) -> frozenset[File]:
        """Those of the partial types that keep some of the overloads to themselves."""
        inside = (each.symbol for each in overloads.signatures if self._is_inside(each))
        owners = {self.types.owner(each) for each in inside if each}
        return frozenset(part.file for each in owners if each for part in self.types.parts(each))

    @memoized(NO_OVERLOADS)
    def _outside(self, overloads: Overloads) -> Overloads:
        return Overloads(each for each in overloads.signatures if not self._is_inside(each))

    @memoized(NO_OVERLOADS)
    def _with_private(self, overloads: Overloads, file: File | None) -> Overloads:
        own = overloads.by_privacy.get(file, []) if file else []
        return Overloads([*own, *overloads.by_privacy.get(None, [])])

    def nearest(self, overloads: Overloads, outline: Outline) -> Overloads:
        """Several modules may each define the same function: a file means the nearest."""
        overloads = self.seen_from(overloads, outline)
        if not self._twins(overloads):
            return overloads
        is_own = outline.file in overloads.by_privacy
        place = outline.path if is_own else outline.path.rpartition("/")[0] + "/"
        return self._nearest(overloads, place)

    @memoized([])
    def _twins(self, overloads: Overloads) -> list[list[Signature]]:
        if len({each.symbol and each.symbol.file for each in overloads.signatures}) < 2:
            return []
        groups = grouped(overloads.signatures, lambda each: self.erasure(replace(each, made=None)))
        return [each for each in groups.values() if len(each) > 1]

    @memoized(NO_OVERLOADS)
    def _nearest(self, overloads: Overloads, path: str) -> Overloads:
        def nearness(each: Signature) -> tuple[bool, int]:
            other = each.symbol.file.path if each.symbol else ""
            return other == path, closeness(other, path)

        further: set[Signature] = set()
        for twins in self._twins(overloads):
            best = max(map(nearness, twins))
            further.update(each for each in twins if nearness(each) < best)
        return Overloads(each for each in overloads.signatures if each not in further)

    def function(self, type: Value) -> Function | None:
        """A function type; or that of the one method which an interface leaves to a lambda."""
        for each in self.generics.upper(type):
            if isinstance(each, Function):
                return each
            head = head_of(each)
            if head and (method := self._sole_method(head)):
                taken = tuple(parameter.type for parameter in method.parameters or ())
                declared = Function(method.receiver, taken, self.result(method))
                found = self.generics.specialised(declared, each)
                return found if isinstance(found, Function) else None
        return None

    @memoized()
    def _sole_method(self, head: Head) -> Signature | None:
        if isinstance(head, Described) and head.function:
            return head.function
        if isinstance(head, Type):
            if head.symbol is None or head.kind not in INTERFACE_KINDS:
                return None
            top, index = self._top(head), head.symbol.index
            inside = (each for each in head.outline.definitions if each.chunk.parent == index)
            bodiless = [each for each in inside if "declaration" in each.chunk.tags]
            if own := [s for s in bodiless if not (top and self.inherited(top, s.chunk.name))]:
                return self.of(own[0]) if len(own) == 1 else None
        elif isinstance(head, str) or head.is_final or head.members(CONSTRUCTOR):
            return None
        above = filter(None, map(head_of, self.generics.parents(head)))
        return next(filter(None, map(self._sole_method, above)), None)
