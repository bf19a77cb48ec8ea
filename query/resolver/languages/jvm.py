"""Java and Kotlin, which call each other."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....indexer.extract.references import model
from ....indexer.extract.references.compounds import groups_of
from ....indexer.extract.references.model import Ref
from ...deadline import check_deadline
from ...index.snapshot import Symbol
from ..family import Family, Resolve, per_snapshot
from ..library import described, is_final, library_of
from ..memo import memoized
from ..outline import Outline, dotted, grouped, outer_name, owner_name, owner_of
from ..values import FileBinding, Foreign, ForeignMember, Instance, Named, Package, Symbols, Value
from .parts.lombok import Builders, has_accessors

_ACCESSOR = re.compile(r"(?:[gs]et|is)([A-Z])(\w*)")
_INHERITING = re.compile(r"(?:\w+ )*?(?:override|actual) ")
_ANNOTATION_TYPE = re.compile(r"@interface |\bannotation class ")
_MULTIPLATFORM = re.compile(r"(?:\w+ )*?(?:expect|actual) ")
_FILE_NAME = re.compile(r'@file:JvmName\("(\w+)"')
_JVM_NAME = re.compile(r'JvmName\((?:name = )?"(\w+)"')
_TESTED = re.compile(r"\b(?:is|as\??) ([A-Z]\w*(?:\.\w+)*)")
_NUMBERS = ("int", "long", "float", "double")  # a sum has the last of these that an operand has


class Jvm(Family):
    packages = dotted_names = implicit_self = overloads = primary_constructors = True
    holders = ("Companion",)
    singletons = ("Companion", "INSTANCE")  # how Java reaches the members of Kotlin's objects
    implicit_calls = ("toString", "equals", "hashCode")
    variadic = ("vararg ",)
    enum_type = "Enum"
    iterates = ("iterator", "next")

    @classmethod
    def implicit_base(cls, type: Symbol) -> str:
        is_annotation = _ANNOTATION_TYPE.search(type.chunk.signature)
        return "Annotation" if is_annotation else super().implicit_base(type)

    def packages_behind(self, name: Package, origin: Outline) -> list[str] | None:
        """Java calls the top-level functions of `a/File.kt` as members of `a.FileKt`."""
        home = name.names[0].rpartition(".")[0] or origin.package(model.LAST_LINE)
        is_file = name.names[0].endswith("Kt")
        if not is_file and origin.language == "java":
            is_file = dotted(home, name.names[0].rpartition(".")[2]) in self._renamed_files
        return [home, _extensions(home)] if is_file else None

    @per_snapshot
    def _renamed_files(self) -> set[str]:
        """The classes that `@file:JvmName` gives to Kotlin's files."""
        outlines = map(self.project.outline, self.project.snapshot.users("JvmName"))
        named = ((each, _FILE_NAME.search(each.file.read_text())) for each in outlines)
        return {dotted(each.package(model.LAST_LINE), found[1]) for each, found in named if found}

    def is_foreign(self, path: str) -> bool:
        """A type that is not in the package which its import names."""
        words = path.split(".")
        return len(words) > 2 and (words[0] + words[1]).islower()

    def is_dependency(self, path: str, origin: Outline) -> bool:
        """Generated code lies in the project's own packages, which share their first two words."""
        own = origin.package(model.LAST_LINE).split(".")[:2]
        return self.is_foreign(path) and own != [""] and path.split(".")[: len(own)] != own

    @memoized([])
    def _callables(self, name: str, outline: Outline) -> list[tuple[Symbols, ...]]:
        """Those that are imported by name, those of the package, and those of the wildcards."""
        paths = (each.value.split(" ")[1:] for each in outline.bound(model.IMPORT, name))
        homes = (each.value.split(" ")[1:] for each in outline.bound(model.IMPORT_ALL))
        levels = (
            [(_home(path[:-1]), path[-1]) for path in paths if path],
            [(outline.package(model.LAST_LINE), name)],
            [(_home(path), name) for path in homes],
        )
        found = ((self._by_home(name).get(home) for home, name in level) for level in levels)
        return list(filter(None, (tuple(filter(None, level)) for level in found)))

    def callables(self, name: str, outline: Outline, line: int) -> list[tuple[Symbols, ...]]:
        return self._callables(name, outline)

    @memoized({})
    def _by_home(self, name: str) -> dict[str, Symbols]:
        """By the package or the class that an import would name."""

        def home(symbol: Symbol) -> str:
            package = self.project.outline(symbol.file).package(symbol.chunk.line)
            return dotted(package, outer_name(symbol)).rstrip(".")

        named = self.project.definitions(name, "jvm")
        imported = (each for each in named if not self.types.is_constructor(each))
        return {key: Symbols(each) for key, each in grouped(imported, home).items()}

    def _field(self, receiver: Value, name: str) -> Named | None:
        found = self.evaluator.member(receiver, name)
        if not isinstance(found, Named) or found.variable is None:
            return None
        return Named((), found.variable, found.receiver)


class Java(Builders, Jvm):
    separate_fields = repeats_last = raw_types = True
    fields_override = False

    def generated(
        self, receiver: Value, name: str, count: int, origin: Outline, line: int
    ) -> Value:
        """The accessors of a record's components, of Kotlin's properties, and Lombok's."""
        if found := self._in_builder(receiver, name, count):
            return found
        type = self.evaluator.as_type(receiver)
        if type is None or count not in (0, 1):
            return None
        if type.kind == "enum" and name in ("values", "valueOf"):
            return (
                Instance(type) if count else library_of("jvm").instance("Array", (Instance(type),))
            )
        if type.kind == "dataclass" and not count and (field := self._field(receiver, name)):
            return field
        accessor = _ACCESSOR.fullmatch(name)
        for each in (accessor[1].lower() + accessor[2], name, f"is{name[3:]}") if accessor else ():
            field = self._field(receiver, each)
            if field and field.variable and self._has_accessors(field.variable):
                return field
        return None

    def _has_accessors(self, variable: FileBinding) -> bool:
        if variable.outline.language == "kotlin":
            return True
        return any(map(has_accessors, self.project.fields_of(variable)))

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        if symbol.chunk.kind == "field":
            return _accessors(symbol) if has_accessors(symbol) else []
        return ["build"] if self._is_built(symbol) else []

    def arithmetic(self, operands: list[Value]) -> Value:
        names = {_unboxed(each) for each in operands}
        if "String" in names or names == {"boolean"}:
            return library_of("jvm").instance("String" if "String" in names else "boolean")
        if not names <= {*_NUMBERS, "byte", "short", "char"}:
            return None
        return library_of("jvm").instance(max(names & {*_NUMBERS} | {"int"}, key=_NUMBERS.index))

    def property_name(self, method: Symbol) -> str:
        return _property_name(method)


class Kotlin(Jvm):
    calls_construct = extensions = boxes = trailing_blocks = True
    constructor = "constructor"
    invoke = "invoke"
    copiers = ("copy",)

    @classmethod
    def inherits_defaults(cls, symbol: Symbol) -> bool:
        return bool(_INHERITING.match(symbol.chunk.signature))

    @classmethod
    def has_twins(cls, symbol: Symbol) -> bool:
        """An `expect` declaration and its `actual` ones, and all that they hold."""
        chunk = symbol.chunk
        while chunk.parent >= 0:
            chunk = symbol.file.chunks[chunk.parent]
        return chunk.kind != "type_alias" and bool(_MULTIPLATFORM.match(chunk.signature))

    @classmethod
    def is_holder(cls, symbol: Symbol) -> bool:
        return "companion object" in symbol.chunk.signature

    def may_override(self, member: Symbol) -> bool:
        """A function has to say so."""
        return member.chunk.kind != "method" or self.inherits_defaults(member)

    def package_of(self, symbol: Symbol, package: str) -> str:
        """An extension is no ordinary member of its package, so it is listed in one of its own."""
        return _extensions(dotted(package, outer_name(symbol)).rstrip("."))

    def generated(
        self, receiver: Value, name: str, count: int, origin: Outline, line: int
    ) -> Value:
        """What data classes and enums get for free, and Java's getters as properties."""
        type = self.evaluator.as_type(receiver)
        if type and type.kind == "dataclass" and name in self.copiers and count >= 0:
            return self.evaluator.typed(receiver)
        if type and type.kind == "enum" and name in ("values", "valueOf", "entries"):
            holder = "List" if name == "entries" else "Array"
            return (
                Instance(type)
                if count > 0
                else library_of("jvm").instance(holder, (Instance(type),))
            )
        if count >= 0:
            return None
        getter = name if name.startswith("is") else f"get{name[:1].upper()}{name[1:]}"
        is_java = any(self.project.definitions_by(_property_name, getter, "jvm"))
        if is_java or getter in library_of("jvm").member_names:
            return self.evaluator.called(receiver, getter, origin, line)
        return None

    def component(self, value: Value, position: int, origin: Outline, line: int) -> Value:
        type = self.evaluator.as_type(value)
        header = type.outline.signature(type.symbol) if type and type.symbol else None
        if type and type.kind == "dataclass" and header:
            names = groups_of(header.value, 3)[2][position : position + 1]
            return self._field(value, "".join(names).rstrip("?"))
        return self.evaluator.called(value, f"component{position + 1}", origin, line)

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if ref.role != "import":
            accessor = self._java_accessor(ref, outline, found, resolve)
            return accessor or self._after_unseen_cast(ref, outline, found)
        # One import names all the extensions of that name too.
        symbols = self._by_home(ref.name).get(_home(ref.receiver.split(" ")[1:]))
        return Named(symbols, getattr(found, "variable", None)) if symbols else None

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        """Java reads and writes a property through methods, and calls what `@JvmName` says."""
        chunk = symbol.chunk
        renamed = _JVM_NAME.findall(" ".join(symbol.file.lines[chunk.first - 1 : chunk.line]))
        if chunk.name == self.invoke and self.project.outline(symbol.file).has_receiver(symbol):
            return [*renamed, model.CALL, *self._callable_through(symbol)]
        return renamed + (_accessors(symbol) if chunk.kind == "field" else [])

    def _callable_through(self, extension: Symbol) -> Iterator[str]:
        """The properties and objects that may have the type which an `invoke` extends."""
        name = owner_name(extension)
        yield from owner_of(extension).split(".")[-2:]
        for file in self.project.snapshot.users(name):
            check_deadline()
            variables = (each for each in file.bindings if each.kind == model.VARIABLE)
            yield from (each.name for each in variables if name in each.value.split(" "))

    def accessor(self, ref: Ref, outline: Outline) -> str | None:
        if ref.role != "other":
            return None
        line = outline.file.lines[ref.line - 1]
        is_assigned = re.search(rf"\b{re.escape(ref.name)} *=(?!=)", line)
        if _ACCESSOR.fullmatch(ref.name) and ref.name.startswith("is"):
            return f"set{ref.name[2:]}" if is_assigned else ref.name
        return f"{'set' if is_assigned else 'get'}{ref.name[0].upper()}{ref.name[1:]}"

    def _after_unseen_cast(self, ref: Ref, outline: Outline, found: Value) -> Value:
        """A member that a foreign type lacks may be that of a type which the function tests for."""
        if not isinstance(found, ForeignMember) or found.signatures or is_final(found.receiver):
            return None
        within = outline.within(ref.line)
        for type in self._tested_in(within) if within else ():
            member = self.evaluator.member(type, ref.name)
            if isinstance(member, Named) and self.ancestry.has_base_named(type.type, found.type):
                return replace(member, is_certain=False)
        return None

    @memoized([])
    def _tested_in(self, function: Symbol) -> list[Instance]:
        outline, line = self.project.outline(function.file), function.chunk.line
        names = dict.fromkeys(_TESTED.findall("\n".join(function.source)))
        written = (f"{each.replace('.', ' ')} {model.INSTANCE}" for each in names)
        values = (self.evaluator.evaluate(each, outline, line) for each in written)
        return [each for each in values if isinstance(each, Instance)]

    def _java_accessor(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """`found` may be the private field behind it."""
        field = found.variable if isinstance(found, Named) else None
        if isinstance(found, Named) and not (field and field.outline.language == "java"):
            return None
        name = self.accessor(ref, outline)
        if not name or not any(self.project.definitions_by(_is_java_accessor, name, "jvm")):
            return None
        count, passed = (1, "(;?)") if name.startswith("set") else (0, "(;)")
        method = resolve(ref._replace(name=name, role="call", arguments=count, passed=passed))
        if isinstance(method, Named) and any(map(_is_java_accessor, method.symbols)):
            return Named(method.symbols, field, method.receiver)
        return None


def _extensions(package: str) -> str:
    return f"{package} extensions"


def _home(path: list[str]) -> str:
    return ".".join(path).removesuffix(".Companion")


def _unboxed(value: Value) -> str:
    type = described(value)
    inner = type.conversions[0] if type and type.conversions and not type.is_primitive else value
    return inner.type if isinstance(inner, Foreign) else ""


def _accessors(field: Symbol) -> list[str]:
    name = field.chunk.name
    if _ACCESSOR.fullmatch(name) and name.startswith("is"):
        return [f"set{name[2:]}", f"getIs{name[2:]}", f"setIs{name[2:]}"]
    return [f"{prefix}{name[0].upper()}{name[1:]}" for prefix in ("get", "set", "is")]


def _is_java_accessor(symbol: Symbol) -> bool:
    is_method = symbol.file.language == "java" and symbol.chunk.kind == "method"
    return is_method and bool(_ACCESSOR.fullmatch(symbol.chunk.name))


def _property_name(symbol: Symbol) -> str:
    """The name by which Kotlin calls a Java getter or setter: `size` for `getSize`."""
    name = symbol.chunk.name
    if not _is_java_accessor(symbol):
        return ""
    return name if name.startswith("is") else name[3].lower() + name[4:]
