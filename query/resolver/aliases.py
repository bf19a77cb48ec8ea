"""The other names under which files import and export a definition."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename

from ...indexer.extract import usage_model as model
from ..snapshot import File, Symbol
from .outline import Outline
from .resolver import Resolver
from .rules import ATTRIBUTE, rules_of
from .signatures import kotlin_property
from .values import Named


def renamings(resolver: Resolver, outline: Outline, name: str) -> Iterator[str]:
    """What one file renames a name to."""
    for binding in outline.file.bindings:
        is_alias = binding.kind in (model.IMPORT, model.EXPORT) and binding.name != name
        if is_alias and binding.value.rpartition(" ")[2] == name:
            if binding.name == model.DEFAULT:
                yield from _importers(resolver, outline.file, set())
            else:
                yield binding.name


def _default_names(resolver: Resolver, symbol: Symbol) -> Iterator[str]:
    """If the symbol is its file's default export, the names that importers give it."""
    if rules_of(symbol.file).family == "javascript" and symbol.chunk.parent < 0:
        module = resolver.modules.find(
            f"./{basename(symbol.file.path)}", resolver.outline(symbol.file)
        )
        default = resolver.default_of(module)
        if isinstance(default, Named) and symbol in default.symbols:
            yield from _importers(resolver, symbol.file, set())


def other_names(resolver: Resolver, symbol: Symbol) -> Iterator[str]:
    """The names that reach a symbol without any file renaming it."""
    name = symbol.chunk.name
    yield from _default_names(resolver, symbol)
    if property := kotlin_property(symbol):
        yield property
    if rules_of(symbol.file).family == "csharp" and name.endswith(ATTRIBUTE):
        yield name.removesuffix(ATTRIBUTE)


def instance_names(resolver: Resolver, symbol: Symbol) -> Iterator[str]:
    """For a method such as `__call__`, the variables that run it when they are called."""
    is_invoked = symbol.chunk.name == rules_of(symbol.file).invoke
    if is_invoked and (owner := resolver.types.owner(symbol)):
        yield model.CALL
        for file in (symbol.file, *resolver.snapshot.users(owner.name)):
            for binding in file.bindings:
                if binding.kind == model.VARIABLE and owner.name in binding.value.split(" "):
                    yield binding.name


def _importers(resolver: Resolver, file: File, visited: set[str]) -> Iterator[str]:
    visited.add(file.path)
    # A specifier ends in the name of the file, its folder or its package, or else is all dots.
    package = resolver.modules.scripts.package_around(file.path)
    for stem in dict.fromkeys(map(model.module_stem, (file.path, package, "."))):
        for user in resolver.snapshot.users(stem):
            for binding in user.bindings if rules_of(user).family == "javascript" else ():
                module, _, member = binding.value.partition(" ")
                is_whole = module.startswith(model.MODULE) and member in ("", model.DEFAULT)
                if not is_whole or model.module_stem(module[1:]) != stem:
                    continue
                if binding.name and binding.name != model.DEFAULT:
                    yield binding.name
                elif user.path not in visited:
                    yield from _importers(resolver, user, visited)
