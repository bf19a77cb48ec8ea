"""The other names under which files import and export a definition."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename

from ...indexer.extract.references import model
from ..deadline import check_deadline
from ..index.snapshot import File, Symbol
from .outline import Outline
from .resolver import Resolver
from .rules import ATTRIBUTE, rules_of
from .signatures import kotlin_property
from .values import Named


def renamings(resolver: Resolver, outline: Outline, name: str, visited: set[str]) -> Iterator[str]:
    """What one file renames a name to. `visited` has the modules whose importers are known."""
    for alias in outline.aliases.get(name, ()):
        if alias == model.DEFAULT:
            yield from _importers(resolver, outline.file, visited)
        else:
            yield alias


def _default_names(resolver: Resolver, symbol: Symbol, visited: set[str]) -> Iterator[str]:
    """If the symbol is its file's default export, the names that importers give it."""
    if rules_of(symbol.file).family == "javascript" and symbol.chunk.parent < 0:
        module = resolver.modules.find(
            f"./{basename(symbol.file.path)}", resolver.outline(symbol.file)
        )
        default = resolver.default_of(module)
        if isinstance(default, Named) and symbol in default.symbols:
            yield from _importers(resolver, symbol.file, visited)


def other_names(resolver: Resolver, symbol: Symbol, visited: set[str]) -> Iterator[str]:
    """The names that reach a symbol without any file renaming it."""
    name = symbol.chunk.name
    yield from _default_names(resolver, symbol, visited)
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
            check_deadline()
            for binding in file.bindings:
                if binding.kind == model.VARIABLE and owner.name in binding.value.split(" "):
                    yield binding.name


def _importers(resolver: Resolver, start: File, visited: set[str]) -> Iterator[str]:
    """The names given to a file's default export, also by way of files that pass it on."""
    files = [start]
    for file in files:
        # A specifier ends in the name of the file, its folder or its package, or else is all dots.
        package = resolver.modules.scripts.package_around(file.path)
        for stem in dict.fromkeys(map(model.module_stem, (file.path, package, "."))):
            if stem in visited:
                continue
            visited.add(stem)
            for user in resolver.snapshot.users(stem):
                check_deadline()
                for name in _names_for_whole(user, stem):
                    if name and name != model.DEFAULT:
                        yield name
                    else:
                        files.append(user)


def _names_for_whole(user: File, stem: str) -> Iterator[str]:
    """What a file binds a module, or its default export, to."""
    for binding in user.bindings if rules_of(user).family == "javascript" else ():
        module, _, member = binding.value.partition(" ")
        is_whole = module.startswith(model.MODULE) and member in ("", model.DEFAULT)
        if is_whole and model.module_stem(module[1:]) == stem:
            yield binding.name
