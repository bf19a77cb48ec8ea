"""What a change has left broken: the code that needed a definition as it was."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ...indexer.languages import CALLABLE_KINDS
from ..index.fields import fields_in
from ..index.snapshot import File, Symbol
from ..resolver.graph import Edge
from ..resolver.outline import grouped, owner_of
from ..resolver.references import refs_named, resolve
from ..resolver.related import DECLARATION, usages_to_rename
from ..resolver.resolver import Resolver
from ..resolver.rules import TYPE_KINDS
from ..resolver.usages import Certainty, subtypes, usages_of
from ..resolver.values import Instance, Named, Type, symbols_of
from .changes import DefinitionChange
from .signatures import arguments_at, labels, most_blocks_at, parameters
from .suite import is_abstract

# A use of what is gone; a call that no longer fits; an override whose base is gone or has other
# parameters; a type that lacks a method which its base requires.
Problem = Literal["use", "call", "override", "unimplemented"]


class Breakage(NamedTuple):
    problem: Problem
    cause: DefinitionChange
    edge: Edge


def broken_by(change: DefinitionChange, old: Resolver, new: Resolver) -> Iterator[Breakage]:
    found: list[tuple[Problem, Iterator[Edge]]] = []
    if change.kind == "removed":
        found = [
            ("use", left_behind(change.before, old, new)),
            ("override", _overrides_left(change, old, new)),
            ("unimplemented", _no_longer_implemented(change.symbol, old, new)),
        ]
    elif change.kind == "signature":
        found = [
            ("call", _unfit_calls(change, old, new)),
            ("override", _overrides_left(change, old, new)),
        ]
    elif change.kind == "added" and not change.counterpart:
        found = [("unimplemented", _not_implemented(change.symbol, new))]
    for problem, edges in found:
        by_line = {(edge.file.path, edge.line): edge for edge in edges}
        yield from (Breakage(problem, change, edge) for edge in by_line.values())


def left_behind(removed: Sequence[Symbol], old: Resolver, new: Resolver) -> Iterator[Edge]:
    """The code that still uses a definition that is gone."""
    before: dict[tuple[str, str, str], Certainty] = {}
    texts: set[tuple[str, str]] = set()
    for usage in usages_of(old, removed).found:
        key = usage.outline.path, usage.outline.name_at(usage.line), usage.name
        before.setdefault(key, usage.certainty)
        texts.add(_text_at(usage.outline.file, usage.line))
    chunk, family = removed[0].chunk, old.outline(removed[0].file).family
    for name in dict.fromkeys([chunk.name, *(key[2] for key in before)]):
        for outline, ref in refs_named(new, name):
            value, within = resolve(new, ref, outline), outline.within(ref.line)
            certainty = before.get((outline.path, outline.name_at(ref.line), name))
            if isinstance(value, Named):
                # It has moved, or another definition has taken its place. A type cannot take that
                # of a field, though the two often share a name.
                is_value = chunk.kind == "field" and ref.role == "other"
                is_unchanged = _text_at(outline.file, ref.line) in texts
                if not (is_value and is_unchanged and _is_only_a_type(value, new)):
                    continue
            elif ref.role in ("type", "inherit") and chunk.kind == "field":
                continue
            if certainty is None:
                earlier = old.snapshot.file(outline.path)
                is_edited = earlier is None or earlier.blob != outline.file.blob
                if not is_edited or name != chunk.name or outline.family != family:
                    continue
                if value is not None and ref.receiver:
                    continue
                if not new.reaches.sees(outline.file, removed[0].file.path):
                    continue
            yield Edge(outline.file, ref.line, within, ref.role, certainty or "possible")


def _text_at(file: File, line: int) -> tuple[str, str]:
    return file.path, file.lines[line - 1].strip()


def _is_only_a_type(value: Named, resolver: Resolver) -> bool:
    symbols = value.symbols if value.variable is None else ()
    return bool(symbols) and all(names_a_type(each, resolver) for each in symbols)


def names_a_type(symbol: Symbol, resolver: Resolver) -> bool:
    return symbol.chunk.kind in TYPE_KINDS or resolver.types.is_constructor(symbol)


def without_repeats(found: Sequence[Breakage]) -> list[Breakage]:
    """A call that names a renamed property of its class has one fault, which is that use."""
    uses = grouped((each for each in found if each.problem == "use"), lambda each: each.edge.file)

    def is_repeat(call: Breakage) -> bool:
        file, line, callee = call.edge.file, call.edge.line, call.cause.symbol
        named = labels(arguments_at(file, line, callee.chunk.name) or [])
        return any(
            use.edge.name == call.edge.name
            and use.edge.line >= line
            and use.cause.symbol.chunk.name in named
            and owner_of(use.cause.symbol) == callee.chunk.qualified
            for use in uses.get(file, ())
        )

    return [each for each in found if each.problem != "call" or not is_repeat(each)]


def taken_over(removed: Sequence[Symbol], old: Resolver, new: Resolver) -> Iterator[Edge]:
    """The uses that now mean another definition, such as the method that an override hid."""
    for usage in usages_of(old, removed).found:
        outline, within = new.outline_at(usage.outline.path), usage.outline.name_at(usage.line)
        for ref in outline.refs(usage.name) if outline and usage.certainty == "resolved" else ():
            assert outline
            if outline.name_at(ref.line) == within:
                meant = {each.chunk.qualified for each in symbols_of(resolve(new, ref, outline))}
                if meant and removed[0].chunk.qualified not in meant:
                    yield Edge(outline.file, ref.line, outline.within(ref.line), ref.role)


def _unfit_calls(change: DefinitionChange, old: Resolver, new: Resolver) -> Iterator[Edge]:
    """A call counts only if the old signature accepts it, which shows that it was read right."""
    rules, first = new.rules(change.symbol), change.after[0]
    if first.chunk.kind == "field":
        return
    if first.chunk.kind in TYPE_KINDS and not rules.primary_constructors:
        return  # what its brackets hold are its bases
    now = [parameters(each, rules) for each in namesakes(first, new) or change.after]
    was = list(filter(None, (parameters(each, rules) for each in change.before)))
    if not was or None in now or was == now:
        return
    before: dict[tuple[str, str, str], Certainty] = {}
    for usage in usages_of(old, change.before).found:
        if usage.role == "call" and (usage.certainty == "resolved" or usage.is_dispatched):
            key = usage.outline.path, usage.outline.name_at(usage.line), usage.name
            before.setdefault(key, usage.certainty)
    for (path, within, name), certainty in before.items():
        outline = new.outline_at(path)
        for ref in outline.refs(name) if outline else ():
            assert outline
            if ref.role != "call" or outline.name_at(ref.line) != within:
                continue
            value = resolve(new, ref, outline)
            meant = {each.chunk.qualified for each in symbols_of(value)}
            is_same = any(f"{first.chunk.qualified}.".startswith(f"{each}.") for each in meant)
            arguments = arguments_at(outline.file, ref.line, name)
            if arguments is None or not (is_same or (rules.overloads and not meant)):
                continue
            counts = [ref.arguments if ref.arguments >= 0 else len(arguments)]
            if ref.arguments < 0 and outline.rules.trailing_blocks:
                blocks = most_blocks_at(outline.file, ref.line, name)
                counts = range(len(arguments), len(arguments) + blocks + 1)
            counts = [n for n in counts if any(each.accepts(arguments, n) for each in was)]
            fits_now = any(each and each.accepts(arguments, n) for each in now for n in counts)
            if counts and not fits_now:
                yield Edge(outline.file, ref.line, outline.within(ref.line), "call", certainty)


def _overrides_left(change: DefinitionChange, old: Resolver, new: Resolver) -> Iterator[Edge]:
    """The overrides that have not followed a removal, a new name or other parameters."""
    base, name = change.before[0], change.before[0].chunk.name
    owner = old.types.owner(base)
    if owner is None or base.chunk.kind in TYPE_KINDS:
        return
    is_structural = old.family(base.file.language).is_structural(owner.symbol or base)
    for override, certainty in declarations(old, change.before):
        heir = old.types.owner(override)
        if heir is None or heir == owner:
            continue
        # Where nothing declares an interface, a method that it drops is no fault.
        is_implied = is_structural and (change.after or change.counterpart)
        if not (old.ancestry.is_a(heir, owner) or is_implied):
            continue
        for now in namesakes(override, new):
            if now.chunk.signature != override.chunk.signature:
                continue
            if change.after:
                is_left = _count(now, new) in {_count(each, old) for each in change.before} - {
                    _count(each, new) for each in namesakes(change.symbol, new)
                }
            else:
                type = new.types.owner(now)
                is_left = type is not None and not inherited(type, name, new)
            if is_left:
                yield Edge(now.file, now.chunk.line, now, "override", certainty)


def declarations(
    resolver: Resolver, symbols: Sequence[Symbol]
) -> Iterator[tuple[Symbol, Certainty]]:
    """The definitions and fields that have to keep the same name as these."""
    name, family = symbols[0].chunk.name, resolver.outline(symbols[0].file).family
    named = [*resolver.definitions(name, family), *resolver.fields(name, family)]
    if len(named) <= len(symbols):
        return
    by_place = {(each.file, each.chunk.line): each for each in named}
    for usage in usages_to_rename(resolver, symbols).found:
        if usage.role == DECLARATION and (found := by_place.get((usage.outline.file, usage.line))):
            yield found, usage.certainty


def _no_longer_implemented(method: Symbol, old: Resolver, new: Resolver) -> Iterator[Edge]:
    owner = old.types.owner(method) if method.chunk.kind in CALLABLE_KINDS else None
    for symbol in namesakes(owner.symbol, new) if owner and owner.symbol else ():
        if _lacks(symbol, method.chunk.name, new):
            yield Edge(symbol.file, symbol.chunk.line, symbol, "subtype")


def _not_implemented(method: Symbol, new: Resolver) -> Iterator[Edge]:
    owner = new.types.owner(method) if _is_required(method, new) else None
    for symbol in subtypes(new, owner) if owner else ():
        if _lacks(symbol, method.chunk.name, new):
            yield Edge(symbol.file, symbol.chunk.line, symbol, "subtype")


def _lacks(symbol: Symbol, name: str, resolver: Resolver) -> bool:
    """Whether a concrete type has nothing but a requirement under this name."""
    if (
        symbol.chunk.kind not in TYPE_KINDS
        or is_abstract(symbol)
        or " by " in symbol.chunk.signature
    ):
        return False
    type = resolver.types.of(symbol)
    if symbols_of(resolver.members.find(Instance(type), name)) != inherited(type, name, resolver):
        return False
    above = resolver.ancestry.ancestors([type])
    found = [s for each in above for s in resolver.members.declared(each, name)[0]]
    is_known = resolver.ancestry.is_complete(type) or any("abc" in s.chunk.tags for s in found)
    return bool(found) and is_known and all(_is_required(each, resolver) for each in found)


def _is_required(method: Symbol, resolver: Resolver) -> bool:
    chunk, owner = method.chunk, resolver.types.owner(method)
    if chunk.kind not in CALLABLE_KINDS or not owner or f"{chunk.name}?" in chunk.signature:
        return False
    is_bare = "declaration" in chunk.tags and is_abstract(owner.symbol or method)
    return is_bare or "abc" in chunk.tags


def inherited(type: Type, name: str, resolver: Resolver) -> tuple[Symbol, ...]:
    """What the nearest ancestor that has a name defines under it."""
    members = resolver.members
    above = resolver.ancestry.nearest_above(
        type, ("has member", name), lambda each: members.with_fields(each, name)
    )
    return tuple(members.with_fields(above, name)) if above else ()


def namesakes(symbol: Symbol, resolver: Resolver) -> list[Symbol]:
    """The definitions in a snapshot with the same file and qualified name, or else the field."""
    outline, chunk = resolver.outline_at(symbol.file.path), symbol.chunk
    if outline is None:
        return []
    fields = fields_in(outline.file).get(chunk.name, ())
    same: list[Symbol] = [each for each in fields if each.chunk.qualified == chunk.qualified]
    return outline.defined(chunk.qualified) or same[:1]


def _count(symbol: Symbol, resolver: Resolver) -> float | None:
    found = parameters(symbol, resolver.rules(symbol))
    return found and found.most
