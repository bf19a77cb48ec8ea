"""What a name means in a typed language, given its receiver and the arguments of its call.

The candidates come in levels: the members of a receiver, then the extensions for it, and so on
outwards. The search ends at the first level where one surely fits.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...indexer.extract.references import model
from ..index.snapshot import Symbol
from .family import FamilyPart
from .fitting import Fit, Fitting
from .generics import Generics, head_of, top_of
from .inference import Inference
from .library import CONSTRUCTOR, Described, library_of
from .members import READ, Members
from .memo import memoized
from .outline import LOCAL_SCOPES, Outline
from .overloads import Choice, Level, Overloading, arguments_for
from .rules import TYPE_KINDS, is_file_private
from .scopes import ScopeChain
from .signatures import Overloads, Signatures
from .sites import SOMETHING_FOREIGN, Call, Receiver, Site, Sites
from .values import (
    External,
    FileBinding,
    Foreign,
    ForeignMember,
    Function,
    Instance,
    Lambda,
    Named,
    Package,
    Parameter,
    Signature,
    Super,
    Symbols,
    Type,
    Value,
    symbols_of,
)

MAX_POINTERS = 4  # that are followed in a row to find a member


class Found(NamedTuple):
    meaning: Value  # what a reference means
    choice: Choice | None = None  # the overloads, from which the result follows
    call: Call | None = None
    result: Value = None  # without a choice


@dataclass
class Calls(FamilyPart):
    members: Members
    scopes: ScopeChain
    generics: Generics
    signatures: Signatures
    fitting: Fitting
    overloading: Overloading
    sites: Sites
    inference: Inference

    def result(self, found: Found) -> Value:
        return self.inference.result(found.choice, found.call) if found.choice else found.result

    def expected(self, found: Found, position: int) -> Value:
        if found.choice and found.call:
            return self.inference.expected(found.choice, found.call, position)
        is_foreign = isinstance(found.meaning, External | ForeignMember | Package)
        return SOMETHING_FOREIGN if is_foreign else None

    # A name after a receiver.

    def member(
        self, holder: Value, name: str, call: Call | None, site: Site, depth: int = 0
    ) -> Found:
        holder = holder if isinstance(holder, Package) else self.evaluator.content(holder)
        receiver = holder if isinstance(holder, Super) else self.evaluator.typed(holder)
        if receiver is None or isinstance(holder, Package) or (call and call.is_new):
            return self._of_untyped(holder, receiver, name, call, site)
        on_type = isinstance(holder, Type)
        if call is None and (found := self._read(holder, receiver, name, site)):
            return found
        levels = self._on(receiver, name, call, site, self._extensions(name, site))
        if found := self._decide(levels, call, site, holder):
            if found.choice and found.choice.matches[0].fits.count(Fit.NO):
                return self._generated(holder, name, call, site) or found
            return found
        if found := self._generated(holder, name, call, site):
            return found
        if call and call.is_reference and (found := self._read(holder, receiver, name, site)):
            return found
        if call is None or on_type or not site.outline.rules.overloads:
            if call and isinstance(holder, Instance):  # which a field of the name is not
                plain = self.members.find(holder, name, call.count)
            else:
                plain = self.evaluator.member(holder, name, site.outline)
            if isinstance(plain, Named | Type):
                return self._plain(plain, call, site)
        if found := self._behind(receiver, name, call, site, depth):
            return found
        upper = self.generics.upper(receiver)[0]
        if isinstance(upper, Foreign | Function):
            return Found(ForeignMember(getattr(upper, "type", ""), receiver=upper))
        return Found(None if self._is_defined(name, site.outline) else External())

    def _behind(
        self, receiver: Value, name: str, call: Call | None, site: Site, depth: int
    ) -> Found | None:
        """A member of what a pointer leads to. A foreign one may have that member itself."""
        family = self.family(site.outline.language)
        inner = depth < MAX_POINTERS and family.behind(receiver, name, site.outline, site.line)
        found = self.member(inner, name, call, site, depth + 1) if inner else None
        if found and isinstance(receiver, Foreign):
            return _doubted(Found(found.meaning)) if isinstance(found.meaning, Named) else None
        return found

    def _of_untyped(
        self, holder: Value, receiver: Value, name: str, call: Call | None, site: Site
    ) -> Found:
        """A member of a package, a module, a foreign type or something unknown."""
        outline = site.outline
        plain = self.evaluator.member(holder, name, outline)
        if isinstance(plain, Named) or (call and call.is_new):
            if call and (found := self._decide(self._qualified(holder, name, site), call, site)):
                return found
            return self._plain(plain, call, site)
        if isinstance(holder, External) and holder.type:
            path = Package((f"{holder.type}.{name}",))
            if found := self._in_library(path, call, site, holder):
                return found
        if isinstance(holder, Package):
            if receiver and not self._described(holder, outline):  # a constant of the library
                return self.member(receiver, name, call, site)
            if found := self._in_library(plain, call, site, holder):
                return found
            is_type = holder.names[0].rpartition(".")[2].istitle() or self._described(
                holder, outline
            )
            receiver = self.evaluator.step(holder, model.INSTANCE, outline) if is_type else None
        levels = self._extension_levels(receiver, name, call, site, self._extensions(name, site))
        found = self._decide(levels, call, site, holder)
        has_rival = receiver is None and self._is_member(name, outline.family)
        if found and isinstance(found.meaning, Named) and not has_rival:
            is_standard = receiver is None and name in library_of(outline.family).member_names
            return _doubted(found) if is_standard else found
        if found and not isinstance(found.meaning, Named) and not has_rival:
            return found
        top = head_of(top_of(outline)) if call and plain is None else None
        level = top and Level(self.signatures.inherited(top, name, False))
        if level and (common := self._decide([level], call, site, is_strict=True)):
            return common._replace(meaning=None)  # such as `toString`, whose result is known
        if plain is None and not self._is_defined(name, outline):
            return Found(External())
        return self._plain(plain, call, site)

    def _qualified(self, holder: Value, name: str, site: Site) -> list[Level]:
        found = self.evaluator.member(holder, name, site.outline)
        overloads = self.signatures.among((Symbols(symbols_of(found)),), None)
        return [Level(self.signatures.nearest(overloads, site.outline), None, "static")]

    def _read(self, holder: Value, receiver: Value, name: str, site: Site) -> Found | None:
        """A field, a property or a nested type that a receiver has without an extension."""
        for each in self.generics.upper(receiver):
            if isinstance(each, Instance | Super):
                if isinstance(holder, Type) and name in holder.outline.rules.singletons:
                    return Found(self.evaluator.member(holder, name), result=holder)
                viewed = holder if isinstance(holder, Type) else each
                if found := self.members.find(viewed, name, READ):
                    return Found(found, result=found)
        return None

    def _generated(self, holder: Value, name: str, call: Call | None, site: Site) -> Found | None:
        family, count = self.family(site.outline.language), max(call.count, 0) if call else -1
        found = family.generated(holder, name, count, site.outline, site.line)
        if found is None:
            return None
        meaning = found if isinstance(found, Named) else ForeignMember(receiver=holder)
        is_setter = count > 0 and isinstance(found, Named)  # which may be chained
        return Found(meaning, result=self.evaluator.typed(holder if is_setter else found))

    # A bare name.

    def bare(self, name: str, call: Call | None, site: Site) -> Found:
        outline, line, _ = site
        if call and call.is_new:
            return self._plain(self.scopes.type(name, outline, line), call, site)
        receivers = self.sites.receivers(site) if outline.rules.implicit_self else ()
        if call is None:
            return self._bare_value(name, receivers, site)
        found = self._decide(self._bare_levels(name, receivers, call, site), call, site)
        if found is None or (found.choice and Fit.NO in found.choice.matches[0].fits):
            known = (each.value for each in receivers if head_of(each.value))
            generated = (self._generated(each, name, call, site) for each in known)
            found = next(filter(None, generated), found)
        if found is None:
            plain = self.scopes.find(name, outline, line)
            if isinstance(plain, Named) and not plain.variable and outline.rules.overloads:
                plain = plain if self._takes(plain, call, site) else None
            found = self._plain(plain, call, site)
        return self._unless_hidden(found, name, receivers, outline)

    def _takes(self, named: Named, call: Call, site: Site) -> bool:
        return any(self.may_take(each, call) for each in named.symbols)

    def _bare_value(self, name: str, receivers: Iterable[Receiver], site: Site) -> Found:
        outline, line, _ = site
        plain, extensions = self.scopes.find(name, outline, line), self._extensions(name, site)
        is_local = any(each.chunk.kind in TYPE_KINDS for each in symbols_of(plain))
        for each in () if is_local else receivers:
            if each.value is None or each.value == SOMETHING_FOREIGN:
                continue
            found = self._read(each.value, each.value, name, site)
            levels = self._on(each.value, name, None, site, extensions)
            found = found or self._decide(levels, None, site, each.value, is_strict=True)
            if found := found or self._generated(each.value, name, None, site):
                return self._unless_hidden(found, name, receivers, outline)
        return self._unless_hidden(self._plain(plain, None, site), name, receivers, outline)

    def _unless_hidden(
        self, found: Found, name: str, receivers: Iterable[Receiver], outline: Outline
    ) -> Found:
        """An unknown receiver may have a member of the name, if the repository has any other."""
        owner = getattr(found.meaning, "receiver", None)
        for each in receivers:
            if each.value is not None and each.value == owner:
                break
            # So may a foreign type that a lambda is known to be called on.
            if owner and not each.label and isinstance(head_of(each.value), str):
                return _doubted(found)
            if each.value is None and self._has_rivals(found.meaning, name, outline.family):
                return _doubted(found) if isinstance(found.meaning, Named) else Found(None)
        return found

    def _has_rivals(self, meaning: Value, name: str, family: str) -> bool:
        owners = self._owners(name, family)
        if not isinstance(meaning, Named):
            return bool(owners)
        own = [*meaning.symbols[:1], *self.project.fields_of(meaning.variable)[:1]]
        return len(owners) > any((each.file, each.chunk.parent) in owners for each in own)

    @memoized(frozenset())
    def _owners(self, name: str, family: str) -> frozenset[object]:
        """The places of the definitions that a receiver may bring into scope."""
        project = self.project
        symbols = (*project.definitions(name, family), *project.fields(name, family))
        members = (s for s in symbols if s.chunk.parent >= 0 and s.chunk.kind not in TYPE_KINDS)
        owned = (s for s in members if s.chunk.kind != "function" and not self._is_extension(s))
        return frozenset((each.file, each.chunk.parent) for each in owned)

    def _is_member(self, name: str, family: str) -> bool:
        return bool(self._owners(name, family))

    def _is_defined(self, name: str, outline: Outline) -> bool:
        family, project = outline.family, self.project
        is_alias = outline.bound(model.IMPORT, name)
        return bool(is_alias or project.definitions(name, family) or project.fields(name, family))

    def _is_extension(self, symbol: Symbol) -> bool:
        return self.project.outline(symbol.file).has_receiver(symbol)

    def _bare_levels(
        self, name: str, receivers: Iterable[Receiver], call: Call, site: Site
    ) -> Iterator[Level]:
        outline, signatures = site.outline, self.signatures
        for local in self._locals(name, site):
            yield Level(signatures.among((local,), False))
        extensions = None if outline.rules.static_extensions else self._extensions(name, site)
        for each in receivers:
            if each.value is None or each.value == SOMETHING_FOREIGN:
                yield from (Level(found, each.value, "extension") for found in extensions or ())
            else:
                yield from self._on(each.value, name, call, site, extensions)
        for groups in self.family(outline.language).callables(name, outline, site.line):
            yield Level(signatures.nearest(signatures.among(groups, False), outline))
        if not outline.bound(model.IMPORT, name):
            yield Level(signatures.in_library(library_of(outline.family).functions, name, False))

    def _locals(self, name: str, site: Site) -> Iterator[Symbols]:
        for scope in site.outline.around(site.line):
            if scope.chunk.kind in LOCAL_SCOPES and (
                found := site.outline.held_by(scope.index, name)
            ):
                yield Symbols(found)

    # Levels.

    def _on(
        self,
        receiver: Value,
        name: str,
        call: Call | None,
        site: Site,
        extensions: list[Overloads] | None,
    ) -> Iterator[Level]:
        """The members of a receiver, and the extensions for it unless they are None."""
        signatures, last = self.signatures, []
        for each in self.generics.upper(receiver):
            if isinstance(each, Function) and call and name == site.outline.rules.invoke:
                yield Level(_overloads_of(each))
            if (head := head_of(each)) is None:
                continue
            find = signatures.above if isinstance(each, Super) else signatures.inherited
            level = Level(signatures.seen_from(find(head, name, False), site.outline), each)
            # No one writes an extension that a member hides, so such a member is not seen here.
            if level.overloads.is_library and not site.outline.rules.static_extensions:
                last.append(level)
            else:
                yield level
            if call and site.outline.rules.invoke and isinstance(each, Instance):
                field = self.members.find(each, name, READ)
                if isinstance(field, Named) and field.variable:
                    yield from self._invoking(field, site, field.variable)
        if extensions is not None:
            yield from self._extension_levels(receiver, name, call, site, extensions)
        yield from last

    def _extension_levels(
        self, receiver: Value, name: str, call: Call | None, site: Site, extensions: list[Overloads]
    ) -> Iterator[Level]:
        outline = site.outline
        if outline.rules.extensions and not isinstance(receiver, Super):
            yield from (Level(each, receiver, "extension") for each in extensions)
            standard = self.signatures.in_library(library_of(outline.family).functions, name, True)
            yield Level(standard, receiver, "extension")

    def _extensions(self, name: str, site: Site) -> list[Overloads]:
        """The repository's extensions of a name that are in scope, by falling priority."""
        outline, signatures = site.outline, self.signatures
        if not outline.rules.extensions:
            return []
        found = []
        if not outline.rules.static_extensions and self._has_nested_extensions(
            name, outline.family
        ):
            found += (signatures.among((each,), True) for each in self._locals(name, site))
            for each in self.sites.receivers(site):
                heads = filter(None, map(head_of, self.generics.upper(each.value)))
                found += (signatures.inherited(head, name, True) for head in heads)
        for groups in self.family(outline.language).callables(name, outline, site.line):
            found.append(signatures.nearest(signatures.among(groups, True), outline))
        return list(dict.fromkeys(filter(None, found)))

    @memoized(False)
    def _has_nested_extensions(self, name: str, family: str) -> bool:
        named = self.project.definitions(name, family)
        return any(each.chunk.parent >= 0 and self._is_extension(each) for each in named)

    def _invoking(
        self, value: Value, site: Site, variable: FileBinding | None = None
    ) -> Iterator[Level]:
        """The ways to call a value."""
        typed, name = self.evaluator.typed(value), site.outline.rules.invoke
        if isinstance(typed, Lambda) and typed.count >= 0:
            typed = Function((), (None,) * typed.count, self.sites.lambda_result(typed))
        for each in self.generics.upper(typed):
            if isinstance(each, Function):
                yield Level(
                    _overloads_of(each), getattr(value, "receiver", None), "member", variable
                )
            elif name and (head := head_of(each)):
                yield Level(self.signatures.inherited(head, name, False), each, "member", variable)

    # Values that are called.

    def invoke(self, value: Value, call: Call) -> Found:
        """A call of a type, or of what a variable or an expression holds."""
        return self._plain(value, call, call.site)

    def unless_callable(self, held: Value, name: str, call: Call) -> Found:
        """A call of a local variable's name."""
        if found := self._decide(self._invoking(held, call.site), call, call.site, is_strict=True):
            return found
        found = self.bare(name, call, call.site)
        return (
            found
            if isinstance(found.meaning, Named) and found.meaning.symbols
            else Found(External())
        )

    def _plain(self, value: Value, call: Call | None, site: Site) -> Found:
        """What was found without a look at the arguments, with the call of it if there is one."""
        if isinstance(value, Package) and (found := self._in_library(value, call, site)):
            return found
        if call is None:
            return Found(value, result=value)
        outline, symbols = site.outline, symbols_of(value)
        if call.is_new:
            symbols = Symbols(each for each in symbols if each.chunk.kind in TYPE_KINDS)
            if not symbols and (type := self.evaluator.as_type(value)) and type.symbol:
                symbols = Symbols([type.symbol])
        overloads = self.signatures.among((Symbols(symbols),), None)
        levels = [Level(overloads, getattr(value, "receiver", None), "member")]
        if not call.is_new:
            levels += self._invoking(value, site, getattr(value, "variable", None))
        if found := self._decide(levels, call, site):
            return found
        is_type = any(each.chunk.kind in TYPE_KINDS for each in symbols)
        may_be_type = is_type or isinstance(value, Package | External)
        is_made = call.is_new or (may_be_type and outline.rules.calls_construct)
        made = self.evaluator.step(value, model.INSTANCE, outline) if is_made else None
        if isinstance(made, Foreign) and call.types:
            types = tuple(self.sites.value(each, outline, site.line) for each in call.types)
            made = Foreign(made.type, types, made.family)
        return Found(value, result=made)

    def _described(self, name: Package, outline: Outline) -> Described | None:
        library = library_of(outline.family)
        found = next(filter(None, map(library.find, name.names)), None)
        return (
            head
            if found and isinstance(head := head_of(library.instance(found.name)), Described)
            else None
        )

    def _in_library(
        self, name: Value, call: Call | None, site: Site, holder: Value = None
    ) -> Found | None:
        """A constructor, a static member or a function of the library, by its dotted name."""
        if not isinstance(name, Package):
            return None
        outline, signatures = site.outline, self.signatures
        homes, _, last = zip(*(each.rpartition(".") for each in name.names), strict=True)
        if call and (made := self._described(name, outline)):
            level = Level(signatures.in_library(made, CONSTRUCTOR, None))
            found = self._decide([level], call, site, is_strict=True)
            return found or Found(External(), result=library_of(outline.family).instance(made.name))
        if owner := self._described(Package(homes), outline):
            receiver = library_of(outline.family).instance(owner.name)
            level = Level(signatures.inherited(owner, last[0], False), receiver)
            found = self._decide([level], call, site, Package(homes), is_strict=True)
            return (
                found
                if found and call and call.is_reference
                else found and found._replace(meaning=External())
            )
        functions = library_of(outline.family).functions
        if holder is None and not set(homes).isdisjoint(functions.packages):
            level = Level(signatures.in_library(functions, last[0], False))
            return self._decide([level], call, site, is_strict=True)
        return None

    # The decision.

    def _decide(
        self,
        levels: Iterable[Level],
        call: Call | None,
        site: Site,
        holder: Value = None,
        is_strict: bool = False,
    ) -> Found | None:
        """Unless `is_strict`, what only the types rule out is doubtful if nothing else fits."""
        chosen: list[Choice] = []
        near: list[Choice] = []
        for level in levels:
            level = level._replace(overloads=self._suited(level.overloads, call is None))
            is_standard = level.manner == "extension" and level.overloads.is_library
            if not level.overloads or (is_standard and any(each.suits_receiver for each in chosen)):
                continue
            choice = self._choose(level, call, site, isinstance(holder, Type | Package))
            if choice.matches and (choice.suits_receiver or not is_standard):
                chosen.append(choice)
                if choice.is_sure or not site.outline.rules.extensions:
                    break
            elif choice.near and not is_standard:
                near.append(choice)
        if chosen:
            return self._found(
                chosen[0] if len(chosen) == 1 else self._joined(tuple(chosen)), call, holder
            )
        missed = self._missed(tuple(near)) if near and not is_strict else None
        return _doubted(self._found(missed, call, holder)) if missed and missed.matches else None

    @memoized(Overloads())
    def _suited(self, overloads: Overloads, is_read: bool) -> Overloads:
        kept = [each for each in overloads.signatures if each.is_property == is_read]
        return overloads if len(kept) == len(overloads.signatures) else Overloads(kept)

    def _choose(self, level: Level, call: Call | None, site: Site, on_type: bool) -> Choice:
        outline = site.outline
        if call is None or call.arguments is None:
            return self.overloading.choose(level, arguments_for(outline, None))
        if not outline.rules.overloads:  # then no type can tell them apart, or rule one out
            unknown = arguments_for(outline, (None,) * len(call.arguments), call.labels)
            return self.overloading.choose(level, unknown._replace(may_hold_receiver=on_type))
        if not call.is_reference and self._has_no_rival(level, outline):
            unknown = arguments_for(outline, (None,) * len(call.arguments), call.labels)
            if len((choice := self.overloading.choose(level, unknown)).matches) < 2:
                return choice
        return self.overloading.choose(level, self.sites.arguments(call, on_type))

    def _has_no_rival(self, level: Level, outline: Outline) -> bool:
        """Whether code that compiles must mean one of these, so that the types need no check."""
        head = head_of(level.receiver)
        is_closed = head is None or not self.generics.is_open(head)
        return is_closed and not outline.rules.extensions and len(level.overloads.signatures) <= 8

    @memoized(Choice())
    def _joined(self, choices: tuple[Choice, ...]) -> Choice:
        return Choice([match for each in choices for match in each.matches])

    @memoized(Choice())
    def _missed(self, choices: tuple[Choice, ...]) -> Choice:
        """Those that a wrong idea of a type may have ruled out. An extension needs a downcast."""

        def may_suit(receiver: Value, wanted: Value) -> bool:
            return bool(self.fitting.fit(receiver, wanted) or self.fitting.fit(wanted, receiver))

        matches = (match for each in choices for match in each.near)
        return Choice(
            [
                m
                for m in matches
                if m.level.manner != "extension" or may_suit(m.given[0], m.types[0])
            ]
        )

    def _found(self, choice: Choice, call: Call | None, holder: Value) -> Found:
        level = choice.matches[0].level
        is_member = level.manner == "member"
        receiver = (
            holder
            if isinstance(holder, Type) and not (call and call.is_reference)
            else level.receiver
        )
        if choice.symbols or level.variable:
            is_certain = not (choice.symbols and choice.in_library)
            named = Named(
                choice.symbols,
                level.variable,
                receiver if is_member else None,
                choice.constructors,
                is_certain,
            )
            return Found(named, choice, call)
        if not is_member or level.receiver is None:
            return Found(External(), choice, call)
        type = level.receiver.type if isinstance(level.receiver, Foreign) else ""
        return Found(ForeignMember(type, None, receiver, choice.in_library), choice, call)

    # Calls that were not traced.

    def may_take(self, symbol: Symbol, call: Call) -> bool:
        """False if the call's arguments, or its place, prove that it does not mean a definition."""
        outline = call.site.outline
        if is_file_private(symbol) and symbol.file is not outline.file:
            return False
        signature = self.signatures.of(symbol)
        if signature.parameters is None or symbol.chunk.kind in TYPE_KINDS:
            return True
        if not outline.rules.overloads:
            return True
        arguments = self.sites.arguments(call, on_type=True)
        manners = (
            ("extension", "static")
            if outline.rules.static_extensions or not outline.rules.extensions
            else ("extension",)
        )
        for manner in manners if signature.receiver else ("member",):
            level = Level(Overloads(), None, manner)
            if any(
                Fit.NO not in m.fits for m in self.overloading.matches(signature, level, arguments)
            ):
                return True
        return False

    def is_in_scope(self, extension: Symbol, name: str, site: Site) -> bool:
        """Whether an extension that is declared at the top level can be called at a site."""
        signatures = (s for each in self._extensions(name, site) for s in each.signatures)
        return any(each.symbol == extension for each in signatures)


def _doubted(found: Found) -> Found:
    meaning = found.meaning
    if not isinstance(meaning, Named):
        return found
    return found._replace(
        meaning=Named(meaning.symbols, meaning.variable, meaning.receiver, meaning.runs, False)
    )


def _overloads_of(function: Function) -> Overloads:
    """A receiver may be implicit, or be passed first."""
    taken = [
        function.parameters,
        *([(*function.receiver, *function.parameters)] if function.receiver else []),
    ]
    return Overloads(
        Signature(parameters=tuple(Parameter("", type) for type in each), result=function.result)
        for each in taken
    )
