"""C#, with its global usings, its extension methods, `new(...)` and `#if`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from posixpath import dirname

from ....indexer.extract.references import model
from ....indexer.extract.references.compounds import CONSTRUCT, TYPE_PARAMETER, groups_of, head_of
from ....indexer.extract.references.model import Ref
from ....indexer.languages.csharp.display import is_explicit, is_member_private_to_file
from ...index.snapshot import Symbol
from ...manifests.msbuild import usings
from ..branches import are_exclusive
from ..family import Family, Resolve, per_snapshot
from ..library import described, library_of
from ..memo import memoized
from ..outline import Outline, dotted, folders_above, owner_name
from ..rules import TYPE_KINDS, is_property
from ..values import (
    Foreign,
    Instance,
    Named,
    Nullable,
    Package,
    Symbols,
    Type,
    Value,
    argument_at,
    nullable_of,
    with_nullable,
)
from .hosts.razor import RazorPages

_ATTRIBUTE = "Attribute"  # `[Audit]` is short for `[AuditAttribute]`
_OF_NULLABLE = ("Value", "GetValueOrDefault")
_INTERFACE = re.compile(r"I[A-Z]")
_MOST_ALTERNATIVES = 8  # of one method, under `#if` or in several projects
# A sum has the last of these types that an operand has, and `int` stands for the small ones.
_NUMBERS = ("int", "uint", "nint", "nuint", "long", "ulong", "float", "double", "decimal")
_SMALL_NUMBERS = ("IntegerLiteral", "byte", "sbyte", "short", "ushort", "char")


class CSharp(Family):
    packages = nested_packages = dotted_names = implicit_self = open_types = partial_types = True
    overloads = primary_constructors = nominal = True
    paths_start = "package"
    implicit_calls = ("ToString", "Equals", "GetHashCode")
    extensions = static_extensions = ranks_each_argument = separate_types = repeats_last = True
    statics_override = counts_type_parameters = True
    invoke = "Invoke"
    enum_type = "Enum"
    iterates = ("GetEnumerator", "get_Current")

    def wildcards(self, outline: Outline) -> list[Value]:
        return [*super().wildcards(outline), *self._global_usings(self._project_of(outline.path))]

    @memoized([])
    def _global_usings(self, project: str) -> list[Value]:
        found: list[Value] = []
        for outline in self._with_global_usings.get(project, ()):
            found += self.bound_values(outline, model.EXPORT_ALL)
        return found + [value for alias, value in self._usings(project) if not alias]

    @per_snapshot
    def _with_global_usings(self) -> dict[str, list[Outline]]:
        """By project: the files that may have any."""
        snapshot, found = self.project.snapshot, defaultdict(list)
        numbers = set(snapshot.chunk_files[snapshot.postings("body", "global")[0]].tolist())
        for file in sorted(map(snapshot.file_at, numbers), key=lambda file: file.path):
            if file.language == "csharp":
                found[self._project_of(file.path)].append(self.project.outline(file))
        return found

    def _usings(self, project: str) -> Iterator[tuple[str, Value]]:
        """Those of the project files, each with its alias if it has one."""
        above = set(folders_above(project))
        for each in usings(self.project.snapshot):
            if each.folder in above:
                yield each.alias, self._meaning(each.path)

    def _meaning(self, path: str) -> Value:
        """The type of the repository that has a qualified name, or else the namespace."""
        named = self.project.definitions(path.rpartition(".")[2], "csharp")
        types = tuple(each for each in named if self._full_name(each) == path)
        return Named(types) if types else Package((path,))

    def _full_name(self, symbol: Symbol) -> str:
        package = self.project.outline(symbol.file).package(symbol.chunk.line)
        return dotted(package, symbol.chunk.qualified)

    @per_snapshot
    def _projects(self) -> set[str]:
        return {dirname(path) for path in self.project.snapshot.paths if path.endswith(".csproj")}

    def _project_of(self, path: str) -> str:
        return self._project_around(dirname(path))

    @memoized("")
    def _project_around(self, folder: str) -> str:
        return next((each for each in folders_above(folder) if each in self._projects), "")

    def callables(self, name: str, outline: Outline, line: int) -> list[tuple[Symbols, ...]]:
        if not self.project.definitions(name, "csharp"):
            return []
        return self._callables(name, outline, tuple(outline.packages_around(line)))

    @memoized([])
    def _callables(
        self, name: str, outline: Outline, around: tuple[str, ...]
    ) -> list[tuple[Symbols, ...]]:
        """Those of each namespace around a line, and last those that usings bring in."""
        used: list[str | Type | None] = []
        for each in self.wildcards(outline):
            used += each.names if isinstance(each, Package) else [self.evaluator.as_type(each)]
        by_home = self._by_home(name)
        levels = *([each] for each in around[:-1]), dict.fromkeys([*around[-1:], *used])
        found = (tuple(by_home[home] for home in level if home in by_home) for level in levels)
        return list(filter(None, found))

    @memoized({})
    def _by_home(self, name: str) -> dict[str | Type | None, Symbols]:
        """The static methods by their type, and the extensions by their namespace too."""
        found = defaultdict(list)
        for each in self.project.definitions(name, "csharp"):
            if each.chunk.kind == "method" and self.is_static(each):
                outline = self.project.outline(each.file)
                found[self.types.owner(each)].append(each)
                if outline.has_receiver(each):
                    found[outline.package(each.chunk.line)].append(each)
        return {home: Symbols(each) for home, each in found.items() if home is not None}

    @classmethod
    def is_called_by_name(cls, method: Symbol) -> bool:
        name, signature = method.chunk.name, method.chunk.signature
        is_special = signature.endswith((f"static {name}()", f"~{name}()"))
        return not is_special and not is_explicit(signature)

    @classmethod
    def is_private_to_parts(cls, member: Symbol) -> bool:
        owner = (
            member.file.chunks[member.chunk.parent].signature if member.chunk.parent >= 0 else ""
        )
        whole = owner.replace("partial ", "")
        # Razor files add parts that have no name, so a component keeps nothing from them.
        is_partial = whole != owner and not member.file.path.endswith((".razor.cs", ".cshtml.cs"))
        return is_partial and is_member_private_to_file(member.chunk.signature, whole)

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """What a setter is given, and the aliases of a whole project."""
        if name == "value" and is_property(scope) and (owner := self.types.owner(scope)):
            return self.evaluator.typed(self.evaluator.member(Instance(owner), scope.chunk.name))
        if scope.chunk.parent < 0 and not outline.bound(model.IMPORT, name):
            return self._global_aliases(self._project_of(outline.path)).get(name)
        return None

    @memoized({})
    def _global_aliases(self, project: str) -> dict[str, Value]:
        return {alias: value for alias, value in self._usings(project) if alias} | {
            each.name: self.evaluator.evaluate(each.value, outline, each.line)
            for outline in self._with_global_usings.get(project, ())
            for each in outline.file.bindings
            if each.kind == model.EXPORT
        }

    def generated(
        self, receiver: Value, name: str, count: int, origin: Outline, line: int
    ) -> Value:
        """A nullable value has the members of its plain type, and an enumerator has a getter."""
        if name == "get_Current" and isinstance(receiver, Instance):
            return self.evaluator.typed(self.evaluator.member(receiver, "Current"))
        is_value = isinstance(receiver, Instance) and receiver.type.kind in ("struct", "enum")
        if is_value or ((type := described(receiver)) and type.is_final):
            return with_nullable(receiver, Nullable.NO) if name in _OF_NULLABLE else None
        return None

    def component(self, value: Value, position: int, origin: Outline, line: int) -> Value:
        if isinstance(value, Foreign) and value.type in ("ref", "KeyValuePair", "Tuple"):
            return argument_at(value.arguments, position)
        type = self.evaluator.as_type(value)
        header = type.outline.signature(type.symbol) if type and type.symbol else None
        if header and type and type.kind == "dataclass":
            name = "".join(groups_of(header.value, 3)[2][position : position + 1])
            return self.evaluator.member(value, name.rstrip("?")) if name else None
        return None

    def arithmetic(self, operands: list[Value]) -> Value:
        found = self._sum(operands)
        may_be_null = any(nullable_of(each) != Nullable.NO for each in operands)
        is_text = isinstance(found, Foreign) and found.type == "string"
        return with_nullable(found, Nullable.PERHAPS) if may_be_null and not is_text else found

    def _sum(self, operands: list[Value]) -> Value:
        """An operator that a type declares may give anything, so only built-in ones are known."""
        names = {each.type if isinstance(each, Foreign) else "" for each in operands}
        instance, first = library_of("csharp").instance, operands[0]
        if "string" in names or names in ({"bool"}, {"IntegerLiteral"}):
            return instance("string") if "string" in names else first
        if isinstance(first, Instance) and first.type.kind == "enum":
            return first if len(set(operands)) == 1 else None
        if not names <= {*_NUMBERS, *_SMALL_NUMBERS}:
            return None
        if "uint" in names and names & {"int", "short", "sbyte"}:
            names.add("long")
        return instance(max(names & {*_NUMBERS} | {"int"}, key=_NUMBERS.index))

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        if self._is_short_for_attribute(ref, outline):
            meant = resolve(ref._replace(name=ref.name + _ATTRIBUTE))
            return meant if isinstance(meant, Named) else None
        if ref.role == "call" and isinstance(found, Package) and self._may_be_member(ref, outline):
            return Named(is_certain=False)
        return None

    def _is_short_for_attribute(self, ref: Ref, outline: Outline) -> bool:
        """An attribute is stored as a construction, but is written without `new`."""
        if head_of(ref.passed or model.UNKNOWN) != CONSTRUCT:
            return False
        if not self.project.definitions(ref.name + _ATTRIBUTE, "csharp"):
            return False
        written = rf"(?:^|[\[,:])\s*[\w.]*\b{re.escape(ref.name)}\b"
        return bool(re.search(written, outline.file.lines[ref.line - 1]))

    def _may_be_member(self, ref: Ref, outline: Outline) -> bool:
        """Whether the receiver may start with a property of a foreign base or a generated part."""
        first, type = ref.receiver.partition(" ")[0], self.types.at(outline, ref.line)
        if not first or type is None or library_of("csharp").find(first):
            return False
        if not isinstance(self.evaluator.top_level(first, outline, ref.line), Package):
            return False
        return (
            self.ancestry.nearest(type, "has unseen members", self._has_unseen_members) is not None
        )

    def _has_unseen_members(self, type: Type) -> bool:
        if type.symbol and "partial " in type.symbol.chunk.signature:
            return True
        written = {each.binding.name for each in self.types.bound(type, model.BASE)}
        foreign = written.difference(each.name for each in self.ancestry.bases(type))
        return not all(map(_INTERFACE.match, foreign))

    def is_extension(self, method: Symbol) -> bool:
        return self.project.outline(method.file).has_receiver(method)

    def may_replace(self, method: Symbol, foreign: str) -> bool:
        is_class = foreign.isidentifier() and not _INTERFACE.match(foreign)
        return not is_class or "override " in method.chunk.signature

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        """A static method is called on its type or on a type parameter, and on nothing else."""
        is_static = target.chunk.kind == "method" and self.is_static(target)
        if (
            not is_static
            or not ref.receiver
            or self.project.outline(target.file).has_receiver(target)
        ):
            return None
        is_generic = head_of(ref.receiver) == TYPE_PARAMETER and " " not in ref.receiver
        return None if is_generic or owner_name(target) in ref.receiver.split(" ") else False

    def built_with(self, symbols: Sequence[Symbol], outline: Outline) -> Sequence[Symbol]:
        """Those of the file's project, if an `#if` parts them or they are one partial method."""
        if (
            not 1 < len(symbols) <= _MOST_ALTERNATIVES
            or len({s.chunk.qualified for s in symbols}) > 1
        ):
            return ()
        project, snapshot = self._project_of(outline.path), self.project.snapshot
        own = [each for each in symbols if self._project_of(each.file.path) == project] or symbols
        is_partial = len(own) == 2 and all("partial " in each.chunk.signature for each in own)
        if is_partial and sum("declaration" in each.chunk.tags for each in own) == 1:
            return own
        return own if all(are_exclusive(snapshot, *pair) for pair in combinations(own, 2)) else ()

    def other_names(self, symbol: Symbol, visited: set[str]) -> list[str]:
        is_made = symbol.chunk.kind in TYPE_KINDS or self.types.is_constructor(symbol)
        name = symbol.chunk.name
        if not is_made:
            return []
        declared = (u.alias for u in usings(self.project.snapshot) if u.path.endswith(f".{name}"))
        aliases = [*filter(None, declared), *self._generic_aliases(name)]
        return [name.removesuffix(_ATTRIBUTE), model.INSTANCE, *aliases]

    def _generic_aliases(self, name: str) -> list[str]:
        """`using Names = List<string>` is stored as a variable of the file, with its arguments."""
        if not any(
            f"{name}<" in s.chunk.signature for s in self.project.definitions(name, "csharp")
        ):
            return []
        bindings = (each for file in self.project.snapshot.users(name) for each in file.bindings)
        variables = (each for each in bindings if each.kind == model.VARIABLE and not each.owner)
        return [each.name for each in variables if name in each.value.split(" ")]


class Razor(RazorPages, CSharp):
    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        place = name, scope, outline, line
        return CSharp.in_scope(self, *place) or RazorPages.in_scope(self, *place)
