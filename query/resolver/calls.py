"""What a name means in a typed language, given its receiver and the arguments of its call."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...indexer.extract.references import model
from ..index.snapshot import Symbol
from .decisions import Decisions, Found, doubted
from .family import FamilyPart
from .fitting import Fit
from .generics import Generics, head_of, top_of
from .inference import Inference
from .levels import Levels
from .library import CONSTRUCTOR, Described, is_top, library_of
from .members import READ, Members
from .memo import memoized
from .outline import Outline
from .outside import Outside
from .overloads import Level
from .rules import TYPE_KINDS
from .scopes import ScopeChain
from .signatures import Signatures
from .sites import SOMETHING_FOREIGN, Call, Receiver, Site, Sites
from .values import (
    SOMETHING_OUTSIDE,
    External,
    Foreign,
    ForeignMember,
    Function,
    Instance,
    Named,
    Package,
    Super,
    Symbols,
    Type,
    TypeParameter,
    Value,
    symbols_of,
)

MAX_POINTERS = 4  # that are followed in a row to find a member


@dataclass
class Calls(FamilyPart):
    members: Members
    scopes: ScopeChain
    generics: Generics
    signatures: Signatures
    sites: Sites
    inference: Inference
    levels: Levels
    decisions: Decisions
    outside: Outside

    def result(self, found: Found) -> Value:
        if found.outside and not (found.call and self.outside.passes_ours(found.call)):
            return found.outside
        return self.inference.result(found.choice, found.call) if found.choice else found.result

    def expected(self, found: Found, position: int) -> Value:
        if found.choice and found.call:
            return self.inference.expected(found.choice, found.call, position)
        is_outside = found.outside and isinstance(found.meaning, ForeignMember)
        if is_outside and found.call and not self.outside.passes_ours(found.call, but=position):
            return SOMETHING_OUTSIDE
        is_foreign = isinstance(found.meaning, External | ForeignMember | Package)
        return SOMETHING_FOREIGN if is_foreign else None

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
        levels = self.levels.on(receiver, name, call, site, self.levels.extensions(name, site))
        if found := self.decisions.decide(levels, call, site, holder):
            if found.choice and Fit.NO in found.choice.matches[0].fits:
                return self._generated(holder, name, call, site) or found
            # The receiver may be of some other type, for which the library has this name.
            if found.choice and not found.choice.suits_receiver:
                is_standard = name in library_of(site.outline.family).member_names
                return doubted(found) if is_standard else found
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
        is_parameter = isinstance(receiver, TypeParameter)
        for pointer in self.generics.upper(receiver) if is_parameter else [receiver]:
            if found := self._behind(pointer, name, call, site, depth):
                return found
        upper = self.generics.upper(receiver)[0]
        # A member that the top type lacks shows that the value was narrowed in some unknown way.
        if isinstance(upper, Foreign | Function) and not is_top(upper):
            meaning = ForeignMember(getattr(upper, "type", ""), receiver=upper)
            family, is_outside = self.family(site.outline.language), self.outside.holds(receiver)
            gives = family.from_outside(upper, name, site.outline) if is_outside else None
            return Found(meaning, call=call, outside=gives)
        return Found(None if self._is_defined(name, site.outline) else External())

    def _behind(
        self, receiver: Value, name: str, call: Call | None, site: Site, depth: int
    ) -> Found | None:
        """A member of what a pointer leads to. A foreign one may have that member itself."""
        family = self.family(site.outline.language)
        inner = depth < MAX_POINTERS and family.behind(receiver, name, site.outline, site.line)
        found = self.member(inner, name, call, site, depth + 1) if inner else None
        if found and isinstance(receiver, Foreign):
            return doubted(Found(found.meaning)) if isinstance(found.meaning, Named) else None
        return found

    def _of_untyped(
        self, holder: Value, receiver: Value, name: str, call: Call | None, site: Site
    ) -> Found:
        """A member of a package, a module, a foreign type or something unknown."""
        outline = site.outline
        plain = self.evaluator.member(holder, name, outline)
        if isinstance(plain, Named) or (call and call.is_new):
            levels = self.levels.qualified(holder, name, site) if call else []
            return self.decisions.decide(levels, call, site) or self._plain(plain, call, site)
        if isinstance(holder, External) and holder.type:
            path = Package((f"{holder.type}.{name}",))
            if found := self._in_library(path, call, site, holder):
                return found
        if isinstance(holder, Package):
            if receiver and not self._described(holder, outline):  # a constant of the library
                return self.member(receiver, name, call, site)
            if found := self._in_library(plain, call, site, holder):
                return found
            if outline.rules.static_extensions:  # they are called on values, and not on types
                return self._plain(plain, call, site)
            is_capitalised = holder.names[0].rpartition(".")[2].istitle()
            is_type = is_capitalised or self._described(holder, outline)
            receiver = self.evaluator.step(holder, model.INSTANCE, outline) if is_type else None
        return self._on_unknown(holder, receiver, plain, name, call, site)

    def _on_unknown(
        self, holder: Value, receiver: Value, plain: Value, name: str, call: Call | None, site: Site
    ) -> Found:
        """Where no member is known: an extension, or else a member that every type has."""
        outline = site.outline
        extensions = self.levels.extensions(name, site)
        levels = self.levels.for_extensions(receiver, name, call, site, extensions)
        found = self.decisions.decide(levels, call, site, holder)
        has_rival = receiver is None and self._is_member(name, outline.family)
        if found and isinstance(found.meaning, Named) and not has_rival:
            is_standard = receiver is None and name in library_of(outline.family).member_names
            return doubted(found) if is_standard else found
        if found and not isinstance(found.meaning, Named) and not has_rival:
            return found
        top = head_of(top_of(outline)) if call and plain is None else None
        level = top and Level(self.signatures.inherited(top, name, False))
        if level and (common := self.decisions.decide([level], call, site, is_strict=True)):
            return common._replace(meaning=None)  # such as `toString`, whose result is known
        if plain is None and not self._is_defined(name, outline):
            return Found(External())
        found, family = self._plain(plain, call, site), self.family(outline.language)
        if call and found.result is None and isinstance(holder, Package):
            is_dependency = family.is_dependency(holder.names[0], outline)
            return found._replace(call=call, outside=SOMETHING_OUTSIDE if is_dependency else None)
        return self._from_dependency(found, holder, name, call)

    def _from_dependency(self, found: Found, holder: Value, name: str, call: Call | None) -> Found:
        """Adds what a function of a dependency gives."""
        meaning = found.meaning
        if call and found.result is None and isinstance(meaning, External) and meaning.is_outside:
            outline = call.site.outline
            gives = self.family(outline.language).from_outside(holder, name, outline)
            if head_of(gives):  # a type that takes no arguments, whatever goes into the call
                return found._replace(result=gives)
            return found._replace(call=call, outside=gives)
        return found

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

    def bare(self, name: str, call: Call | None, site: Site) -> Found:
        outline, line, _ = site
        if call and call.is_new:
            return self._plain(self.scopes.type(name, outline, line), call, site)
        receivers = self.sites.receivers(site) if outline.rules.implicit_self else ()
        if call is None:
            return self._bare_value(name, receivers, site)
        found = self.decisions.decide(self.levels.bare(name, receivers, call, site), call, site)
        if found is None or (found.choice and Fit.NO in found.choice.matches[0].fits):
            known = (each.value for each in receivers if head_of(each.value))
            generated = (self._generated(each, name, call, site) for each in known)
            found = next(filter(None, generated), found)
        if found is None:
            plain = self.scopes.find(name, outline, line)
            if isinstance(plain, Named) and not plain.variable and outline.rules.overloads:
                plain = plain if self._takes(plain, call, site) else None
            found = self._from_dependency(self._plain(plain, call, site), plain, name, call)
        return self._unless_hidden(found, name, receivers, outline)

    def _takes(self, named: Named, call: Call, site: Site) -> bool:
        return any(self.decisions.may_take(each, call) for each in named.symbols)

    def _bare_value(self, name: str, receivers: Iterable[Receiver], site: Site) -> Found:
        outline, line, _ = site
        plain = self.scopes.find(name, outline, line)
        extensions = self.levels.extensions(name, site)
        is_local = any(each.chunk.kind in TYPE_KINDS for each in symbols_of(plain))
        for each in () if is_local else receivers:
            if each.value is None or each.value == SOMETHING_FOREIGN:
                continue
            found = self._read(each.value, each.value, name, site)
            levels = self.levels.on(each.value, name, None, site, extensions)
            found = found or self.decisions.decide(levels, None, site, each.value, is_strict=True)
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
                return doubted(found)
            if each.value is None and self._has_rivals(found.meaning, name, outline.family):
                return doubted(found) if isinstance(found.meaning, Named) else Found(None)
        return found

    def _has_rivals(self, meaning: Value, name: str, family: str) -> bool:
        owners = self._owners(name, family)
        if not isinstance(meaning, Named):
            return bool(owners)
        own = [*meaning.symbols[:1], *self.project.fields_of(meaning.variable)[:1]]
        is_among_them = any((each.file, each.chunk.parent) in owners for each in own)
        return len(owners) > (1 if is_among_them else 0)

    @memoized(frozenset())
    def _owners(self, name: str, family: str) -> frozenset[object]:
        """The places of the definitions that a receiver may bring into scope."""
        project = self.project
        symbols = (*project.definitions(name, family), *project.fields(name, family))
        return frozenset((s.file, s.chunk.parent) for s in symbols if self._needs_receiver(s))

    def _needs_receiver(self, symbol: Symbol) -> bool:
        chunk = symbol.chunk
        if chunk.parent < 0 or chunk.kind in TYPE_KINDS or chunk.kind == "function":
            return False
        return not self.levels.is_extension(symbol)

    def _is_member(self, name: str, family: str) -> bool:
        return bool(self._owners(name, family))

    def _is_defined(self, name: str, outline: Outline) -> bool:
        family, project = outline.family, self.project
        is_alias = outline.bound(model.IMPORT, name)
        return bool(is_alias or project.definitions(name, family) or project.fields(name, family))

    def invoke(self, value: Value, call: Call) -> Found:
        """A call of a type, or of what a variable or an expression holds."""
        return self._plain(value, call, call.site)

    def unless_callable(self, held: Value, name: str, call: Call) -> Found:
        """A call of a local variable's name."""
        levels = self.levels.invoking(held, call.site)
        if found := self.decisions.decide(levels, call, call.site, is_strict=True):
            return found
        found = self.bare(name, call, call.site)
        return found if symbols_of(found.meaning) else Found(External())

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
            levels += self.levels.invoking(value, site, getattr(value, "variable", None))
        if found := self.decisions.decide(levels, call, site):
            return found
        is_type = any(each.chunk.kind in TYPE_KINDS for each in symbols)
        may_be_type = is_type or isinstance(value, Package | External)
        is_made = call.is_new or (may_be_type and outline.rules.calls_construct)
        made = self.evaluator.step(value, model.INSTANCE, outline) if is_made else None
        if isinstance(made, Foreign) and call.types:
            types = tuple(self.sites.value(each, outline, site.line) for each in call.types)
            made = Foreign(made.type, types, made.family)
        if isinstance(made, Foreign) and made.is_outside and self.outside.passes_ours(call):
            made = Foreign(made.type, made.arguments)  # it may have inferred one of ours
        return Found(value, result=made)

    def _described(self, name: Package, outline: Outline) -> Described | None:
        library = library_of(outline.family)
        found = next(filter(None, map(library.find, name.names)), None)
        head = head_of(library.instance(found.name)) if found else None  # it may be an alias
        return head if isinstance(head, Described) else None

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
            found = self.decisions.decide([level], call, site, is_strict=True)
            return found or Found(External(), result=library_of(outline.family).instance(made.name))
        if owner := self._described(Package(homes), outline):
            receiver = library_of(outline.family).instance(owner.name)
            level = Level(signatures.inherited(owner, last[0], False), receiver)
            found = self.decisions.decide([level], call, site, Package(homes), is_strict=True)
            if found is None or (call and call.is_reference):
                return found  # as in `Object::toString`, which ours may override
            return found._replace(meaning=External())
        functions = library_of(outline.family).functions
        if holder is None and not set(homes).isdisjoint(functions.packages):
            level = Level(signatures.in_library(functions, last[0], False))
            return self.decisions.decide([level], call, site, is_strict=True)
        return None
