"""The code whose text is the same, but whose meaning a changed import has changed."""

from __future__ import annotations

from collections.abc import Iterator

from ...indexer.extract.model import DEFINITION
from ...indexer.extract.references import model
from ...indexer.extract.references.model import Binding, Ref
from ..index.snapshot import Symbol
from ..resolver.graph import Edge
from ..resolver.outline import Outline
from ..resolver.references import is_use, resolve
from ..resolver.resolver import Resolver
from ..resolver.usages import usages_of
from ..resolver.values import Module, Named

_BY_NAME = (model.IMPORT, model.EXPORT)
_WILDCARDS = (model.IMPORT_ALL, model.EXPORT_ALL)


def rewired(path: str, old: Resolver, new: Resolver) -> Iterator[Edge]:
    """In the file itself, and in those that get a name through it."""
    before, after = old.modules.outline(path), new.modules.outline(path)
    if before is None or after is None:
        return
    was, now = _imports(before), _imports(after)
    changed = was.keys() ^ now.keys()
    if changed:
        yield from _within(before, after, {name for kind, name, _ in changed}, old, new)
    if not before.rules.packages:
        for key in sorted(was.keys() - now.keys()):
            yield from _beyond(_provided(old, before, was[key]), old, new)


def _imports(outline: Outline) -> dict[tuple[str, str, str], Binding]:
    bindings = (each for each in outline.file.bindings if each.kind in _BY_NAME + _WILDCARDS)
    return {(each.kind, each.name, each.value): each for each in bindings}


def _within(
    before: Outline, after: Outline, names: set[str], old: Resolver, new: Resolver
) -> Iterator[Edge]:
    """An empty name stands for a wildcard, which may have changed the meaning of any."""
    earlier = {_place(before, ref): ref for ref in before.file.refs}
    for ref in after.file.refs:
        was = earlier.get(_place(after, ref))
        if was is None or ref.role == "import" or not is_use(ref, after):
            continue
        is_renamed = (ref.receiver.partition(" ")[0] or ref.name) in names
        if is_renamed or ("" in names and _meaning(old, was, before) != _meaning(new, ref, after)):
            yield Edge(after.file, ref.line, after.within(ref.line), ref.role)


def _place(outline: Outline, ref: Ref) -> tuple[str, str, str]:
    """Stays the same when lines move."""
    within = outline.within(ref.line)
    return within.chunk.qualified if within else "", ref.receiver, ref.name


def _meaning(resolver: Resolver, ref: Ref, outline: Outline) -> set[tuple[str, str]]:
    value = resolve(resolver, ref, outline)
    symbols = value.symbols if isinstance(value, Named) else ()
    return {(each.file.path, each.chunk.qualified) for each in symbols}


def _provided(resolver: Resolver, outline: Outline, binding: Binding) -> list[Symbol]:
    """The definitions that other files could get through an import or export."""
    value = resolver.evaluate(binding.value, outline, binding.line)
    if binding.kind in _WILDCARDS and isinstance(value, Module) and value.outline:
        symbols = value.outline.symbols
        return [each for each in symbols if each.chunk.role == DEFINITION and each.chunk.parent < 0]
    return list(value.symbols) if isinstance(value, Named) else []


def _beyond(symbols: list[Symbol], old: Resolver, new: Resolver) -> Iterator[Edge]:
    for usage in usages_of(old, symbols).found if symbols else ():
        before, after = usage.outline, new.modules.outline(usage.outline.path)
        if usage.certainty != "resolved" or after is None or after.file.blob != before.file.blob:
            continue
        refs = (ref for ref in before.refs(usage.name) if ref.line == usage.line)
        if any(_meaning(old, ref, before) != _meaning(new, ref, after) for ref in refs):
            yield Edge(after.file, usage.line, after.within(usage.line), usage.role)
