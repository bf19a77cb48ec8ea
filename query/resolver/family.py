"""What a family of languages may override, and the defaults for one whose imports name files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname, join, normpath, splitext
from typing import Any, TypeVar

from ...indexer.extract.references import model
from ...indexer.extract.references.model import Ref
from ..index.snapshot import Symbol
from .evaluator import Part
from .library import described
from .outline import Outline
from .rules import INTERFACE_KINDS, Rules
from .types import Ancestry, Types
from .values import SOMETHING_OUTSIDE, Module, Package, Symbols, Type, Value, merged

T = TypeVar("T")
Resolve = Callable[[Ref], Value]  # what another reference would mean in the same file


def per_snapshot(find: Callable[[Any], T]) -> "cached_property[T]":
    """Makes a method of a family a property that is worked out once for all requests."""
    return cached_property(lambda self: self.project.snapshot.memo(find, lambda: find(self)))


@dataclass
class Family(Part, Rules):
    """Made for each request and language. Where a method gives `None`, the core decides."""

    types: Types
    ancestry: Ancestry

    # Modules and packages.

    def find_module(self, specifier: str, origin: Outline) -> Value:
        """What an import names. The answer is kept for all the files of a folder."""
        path = join(dirname(origin.path), specifier)
        return self.module_at(path) or self.module_at(path + splitext(origin.path)[1])

    def exported(self, module: Module, outline: Outline, name: str) -> Value:
        """What a file exports under a name, ahead of its own definitions and imports."""
        return merged(self.bound_values(outline, model.EXPORT, name))

    def submodule(self, module: Module, name: str, found: Value) -> Value:
        """A module's member, given what its file has under that name."""
        return found

    def wildcards(self, outline: Outline) -> list[Value]:
        """What a file sees all the members of."""
        return self.bound_values(outline, model.IMPORT_ALL)

    def package_of(self, symbol: Symbol, package: str) -> str | None:
        """The package that lists an out-of-line definition, which is written in `package`."""

    def packages_behind(self, name: Package, origin: Outline) -> list[str] | None:
        """The packages whose members are reached through a class that the compiler generates."""

    # Names.

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """What a definition around a line makes a bare name mean, beyond the usual rules."""

    def unbound(self, name: str, outline: Outline) -> Value:
        """What a name means that a file neither defines nor imports, ahead of its wildcards."""

    def is_built_in(self, name: str, outline: Outline) -> bool:
        """Whether a name that was not found is known not to be the repository's."""
        is_global = name[0].isupper() or name in self.globals
        return is_global and not self.project.definitions(name, outline.family)

    def special(self, name: str, outline: Outline, line: int) -> Value:
        """The definition of a name from a namespace of its own: a macro or a fixture."""

    def injected(self, name: str, outline: Outline, line: int) -> Value:
        """The value that a fixture gives to the parameter of that name."""

    def plain_key(self, ref: Ref, resolve: Resolve) -> Value:
        """What a key that names no field means, where keys may also be expressions."""

    def step(self, value: Value, step: str, origin: Outline) -> Value:
        """The value after one step of an untyped expression, where the usual rules do not hold."""

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """A better meaning for a reference than the one that the core found."""

    # Typed calls.

    def callables(self, name: str, outline: Outline, line: int) -> list[tuple[Symbols, ...]]:
        """The functions, extensions and types of a name that a file sees, by falling priority.

        Keep each `Symbols` in the memo, so that files which see the same share the work on it.
        """
        return []

    def generated(
        self, receiver: Value, name: str, count: int, origin: Outline, line: int
    ) -> Value:
        """A member that no file defines, such as an accessor: the `Named` behind it, or its type.

        `count` is the number of arguments, and negative if the name is not called.
        """

    def behind(self, receiver: Value, name: str, origin: Outline, line: int) -> Value:
        """The value that is asked for a member which the receiver lacks, as behind a pointer."""

    def component(self, value: Value, position: int, origin: Outline, line: int) -> Value:
        """What destructuring takes from a value that is no tuple."""

    def variant(
        self, whole: Value, name: str, meant: Value, position: int, origin: Outline, line: int
    ) -> Value:
        """The same where the pattern names a variant, which is `meant` in the pattern's scope."""

    def from_outside(self, holder: Value, name: str, origin: Outline) -> Value:
        """What a member that nothing describes gives, if no type of the repository goes in.

        The holder is a value whose type is none of ours, or a type or module of a dependency.
        """
        return None if described(holder) else SOMETHING_OUTSIDE

    def arithmetic(self, operands: list[Value]) -> Value:
        """The type of a sum or the like."""
        return operands[0] if len(set(operands)) == 1 else None

    def is_foreign(self, path: str) -> bool | None:
        """Whether a dotted name that was not found is surely no type of the repository."""

    def is_dependency(self, path: str, origin: Outline) -> bool | None:
        """Whether it is not even one that the build generates, which might name ours."""

    # Definitions.

    def is_structural(self, type: Symbol) -> bool:
        """Whether other types may implement this one without naming it."""
        return self.structural and type.chunk.kind in INTERFACE_KINDS

    def may_override(self, member: Symbol) -> bool:
        """Whether a use that means another type's member may reach this one."""
        return member.chunk.kind != "field" or self.fields_override

    def is_visible(self, symbol: Symbol, origin: Outline) -> bool:
        """False if the language's rules of privacy keep a file from calling it."""
        return True

    def is_macro(self, symbol: Symbol) -> bool | None:
        """Whether an ordinary call cannot mean it."""

    def is_named_constructor(self, symbol: Symbol) -> bool | None:
        """Whether it gives an instance of its owner, although it declares no result."""

    def is_field_parameter(self, constructor: Symbol, name: str) -> bool | None:
        """Whether a constructor's parameter is the field of that name, and not just named alike."""

    def property_name(self, method: Symbol) -> str | None:
        """The name under which another language of the family uses a getter or a setter."""

    # Usages. `visited` is shared by one search, so that no module is followed twice.

    def other_names(self, symbol: Symbol, visited: set[str]) -> Iterable[str]:
        """The names that reach a definition without any file renaming it."""
        return ()

    def likely_names(self, symbol: Symbol) -> Iterable[str]:
        """Further names whose untraced uses are possible uses of a definition."""
        return ()

    def aliases(self, outline: Outline, name: str, visited: set[str]) -> Iterable[str]:
        """The names that a file's imports and exports give to `name`."""
        return outline.aliases.get(name, ())

    def built_with(self, symbols: Sequence[Symbol], outline: Outline) -> Sequence[Symbol]:
        """Of several definitions that a name means, those that each stand for it in some build."""
        return ()

    def accessor(self, ref: Ref, outline: Outline) -> str | None:
        """The getter or setter that a use of a property may stand for."""

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        """Whether a reference that was not traced is written as a use of the target would be."""

    def may_accept(self, target: Symbol, ref: Ref, outline: Outline) -> bool:
        """Whether a function takes the arguments of an untraced call in an untyped language."""
        return True

    def may_implement(self, type: Type, foreign: str) -> bool:
        """Whether a value that is declared as a foreign type may be an instance of this one."""
        return self.ancestry.has_base_named(type, foreign)

    def may_satisfy(self, type: Type, interface: Type) -> bool:
        """Whether a type may have the members of a structural interface that it does not name."""
        return True

    def may_replace(self, method: Symbol, foreign: str) -> bool:
        """Whether a subtype's method is declared so that it may run for that of a foreign type."""
        return True

    def is_extension(self, method: Symbol) -> bool | None:
        """Whether it is called on values of a foreign type, although its owner is not one."""

    # Helpers for the subclasses.

    def module_at(self, path: str, stem: str | None = None) -> Module | None:
        found = self.project.outline_at(normpath(path))
        return found and Module(found.path if stem is None else stem, found, found.language)


@dataclass
class FamilyPart(Part):
    family: Callable[[str], Family]  # by language
