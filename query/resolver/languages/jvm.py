"""Java and Kotlin, which call each other.

A Kotlin extension is no ordinary member of its package, so it is listed in a package of its own.
"""

import re

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve
from ..outline import Outline, dotted, is_out_of_line, outer_name, owner_of
from ..rules import Arity, words
from ..values import External, ForeignMember, Named, Package, Value

_ACCESSOR = re.compile(r"[gs]et([A-Z])(\w*)")


class Jvm(Family):
    packages = dotted_names = implicit_self = open_types = overloads = primary_constructors = True
    holders = ("Companion",)
    singletons = ("Companion", "INSTANCE")  # how Java reaches the members of Kotlin's objects
    implicit_calls = ("toString", "equals", "hashCode")
    variadic = ("vararg ",)
    vague_types = Family.vague_types | {"Record"}
    takes_element = Family.takes_element | words("firstOrNull lastOrNull orElseThrow")

    def packages_behind(self, name: Package, origin: Outline) -> list[str] | None:
        """Java calls the top-level functions of `a/File.kt` as members of `a.FileKt`."""
        home = name.names[0].rpartition(".")[0] or origin.package(model.LAST_LINE)
        return [home, _extensions(home)] if name.names[0].endswith("Kt") else None


class Java(Jvm):
    separate_fields = True
    fields_override = False

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """A getter or a setter that no file defines may be that of a Kotlin property."""
        accessor = not isinstance(found, Named) and _ACCESSOR.fullmatch(ref.name)
        if not accessor or ref.role != "call":
            return None
        name = accessor[1].lower() + accessor[2]
        field = resolve(ref._replace(name=name, role="other", arguments=-1))
        variable = field.variable if isinstance(field, Named) else None
        return field if variable and variable.outline.language == "kotlin" else None

    def property_name(self, method: Symbol) -> str:
        return _property_name(method)


class Kotlin(Jvm):
    calls_construct = True
    constructor = "constructor"
    invoke = "invoke"
    copiers = ("copy",)

    @classmethod
    def arity(cls, symbol: Symbol, name: str) -> Arity | None:
        """An override inherits defaults. To Java, an extension's receiver is one more argument."""
        found, chunk = super().arity(symbol, name), symbol.chunk
        is_extension = chunk.parent < 0 and chunk.qualified != chunk.name
        inherits = "override fun" in chunk.signature
        return found and (0 if inherits else found[0], found[1] + 1 if is_extension else found[1])

    def package_of(self, symbol: Symbol, package: str) -> str:
        return _extensions(dotted(package, outer_name(symbol)).rstrip("."))

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if method := self._java_accessor(ref, outline, found, resolve):
            return method
        return None if isinstance(found, Named) else self._extension(ref, outline, found)

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        """Java reads and writes a property through methods."""
        name = symbol.chunk.name[0].upper() + symbol.chunk.name[1:]
        return [f"get{name}", f"set{name}"] if symbol.chunk.kind == "field" else []

    def accessor(self, ref: Ref, outline: Outline) -> str | None:
        if ref.role != "other":
            return None
        line = outline.file.lines[ref.line - 1]
        is_assigned = re.search(rf"\b{re.escape(ref.name)} *=(?!=)", line)
        return f"{'set' if is_assigned else 'get'}{ref.name[0].upper()}{ref.name[1:]}"

    def _java_accessor(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """`found` may be the private field behind it."""
        field = found.variable if isinstance(found, Named) else None
        if isinstance(found, Named) and not (field and field.outline.language == "java"):
            return None
        name = self.accessor(ref, outline)
        if not name or not any(self.project.definitions_by(_property_name, name, "jvm")):
            return None
        arguments = 1 if name.startswith("set") else 0
        method = resolve(ref._replace(name=name, role="call", arguments=arguments))
        if isinstance(method, Named) and any(map(_property_name, method.symbols)):
            return Named(method.symbols, field, method.receiver)
        return None

    def _extension(self, ref: Ref, outline: Outline, found: Value) -> Value:
        """A visible extension, if the receiver cannot have a member of that name instead."""
        paths = [each.value.split(" ")[1:-1] for each in outline.bound(model.IMPORT, ref.name)]
        paths += [each.value.split(" ")[1:] for each in outline.bound(model.IMPORT_ALL)]
        own = outline.package(model.LAST_LINE)
        around = (dotted(own, each.chunk.qualified) for each in outline.around(ref.line))
        packages = Package(tuple(map(_extensions, [*around, own, *map(".".join, paths)])))
        visible = self.evaluator.member(packages, ref.name, outline)
        if not isinstance(visible, Named):
            return None
        if ref.role == "import":
            return visible
        if isinstance(found, External | ForeignMember):
            symbols = tuple(each for each in visible.symbols if self.types.owner(each) is None)
            type = found.type if isinstance(found, ForeignMember) else ""
            exact = tuple(each for each in symbols if f".{owner_of(each)}".endswith(f".{type}"))
            return Named(exact or symbols) if symbols else None
        has_member = True in self.project.definitions_by(_is_member, ref.name, "jvm")
        return None if has_member else visible


def _extensions(package: str) -> str:
    return f"{package} extensions"


def _is_member(symbol: Symbol) -> bool:
    return symbol.chunk.parent >= 0 and not is_out_of_line(symbol)


def _property_name(symbol: Symbol) -> str:
    """The name by which Kotlin calls a Java getter or setter: `size` for `getSize`."""
    found = symbol.file.language == "java" and _ACCESSOR.fullmatch(symbol.chunk.name)
    return found[1].lower() + found[2] if found and symbol.chunk.kind == "method" else ""
