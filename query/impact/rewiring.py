"""The code whose text is the same, but whose meaning a changed import has changed."""

from collections.abc import Iterator

from ...indexer.extract.references import model
from ...indexer.extract.references.compounds import outline_of
from ...indexer.extract.references.model import Binding, Ref
from ..index.snapshot import Symbol
from ..resolver.graph import Edge
from ..resolver.outline import Outline
from ..resolver.references import is_use, resolve
from ..resolver.resolver import Resolver
from ..resolver.usages import usages_of
from ..resolver.values import Module, symbols_of

_BY_NAME = (model.IMPORT, model.EXPORT)
_WILDCARDS = (model.IMPORT_ALL, model.EXPORT_ALL)


def rewired(path: str, old: Resolver, new: Resolver) -> Iterator[Edge]:
    """In the file itself, and in those that get a name through it."""
    before, after = old.outline_at(path), new.outline_at(path)
    if before is None or after is None:
        return
    was, now = _imports(before), _imports(after)
    changed = was.keys() ^ now.keys()
    if changed:
        yield from _in_file(before, after, {name for kind, name, _ in changed}, old, new)
    if not before.rules.packages:
        for key in sorted(was.keys() - now.keys()):
            yield from _in_other_files(_provided(old, before, was[key]), old, new)


def _imports(outline: Outline) -> dict[tuple[str, str, str], Binding]:
    bindings = (each for each in outline.file.bindings if each.kind in _BY_NAME + _WILDCARDS)
    return {(each.kind, each.name, each.value): each for each in bindings}


def _in_file(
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
    """Identifies a reference in a way that stays the same when lines move."""
    return outline.name_at(ref.line), outline_of(ref.receiver), ref.name


def _meaning(resolver: Resolver, ref: Ref, outline: Outline) -> set[tuple[str, str]]:
    symbols = symbols_of(resolve(resolver, ref, outline))
    return {(each.file.path, each.chunk.qualified) for each in symbols}


def _provided(resolver: Resolver, outline: Outline, binding: Binding) -> list[Symbol]:
    """The definitions that other files could get through an import or export."""
    value = resolver.evaluate(binding.value, outline, binding.line)
    if binding.kind in _WILDCARDS and isinstance(value, Module) and value.outline:
        return [each for each in value.outline.definitions if each.chunk.parent < 0]
    return list(symbols_of(value))


def _in_other_files(symbols: list[Symbol], old: Resolver, new: Resolver) -> Iterator[Edge]:
    for usage in usages_of(old, symbols).found if symbols else ():
        before, after = usage.outline, new.outline_at(usage.outline.path)
        if usage.certainty != "resolved" or after is None or after.file.blob != before.file.blob:
            continue
        refs = (ref for ref in before.refs(usage.name) if ref.line == usage.line)
        if any(_meaning(old, ref, before) != _meaning(new, ref, after) for ref in refs):
            yield Edge(after.file, usage.line, after.within(usage.line), usage.role)
