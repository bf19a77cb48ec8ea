"""Finds what a bare name means: in the definitions around it, then in its file or package."""

from dataclasses import dataclass

from ...indexer.extract.references import model
from ..index.snapshot import Symbol
from .family import FamilyPart
from .library import external
from .members import Members
from .modules import Modules
from .outline import LOCAL_SCOPES, Outline
from .packages import Packages
from .rules import TYPE_KINDS
from .values import FileBinding, Instance, Named, Value, merged, symbols_of


def _has_type(value: Value) -> bool:
    return any(each.chunk.kind in TYPE_KINDS for each in symbols_of(value))


def _declared_type(member: Symbol, outline: Outline) -> FileBinding | None:
    """Of a constant in a block that is a module. It is bound as a variable of the file."""
    bindings = outline.bound(model.VARIABLE, member.chunk.name) if outline.is_typed else ()
    return next((FileBinding(outline, b) for b in bindings if b.line == member.chunk.line), None)


@dataclass
class ScopeChain(FamilyPart):
    members: Members
    packages: Packages
    modules: Modules

    def find(
        self, name: str, outline: Outline, line: int, arguments: int = -1, header: bool = False
    ) -> Value:
        around, family = outline.around(line), self.family(outline.language)
        while header and around and around[0].chunk.line >= line:
            around = around[1:]
        for scope in around:
            found = self._in_definition(name, scope, outline, arguments)
            if found := found or family.in_scope(name, scope, outline, line):
                return found
        return self.top_level(name, outline, line)

    def type(self, name: str, outline: Outline, line: int, header: bool = False) -> Value:
        """The same for a name that stands where only a type can."""
        found = self.find(name, outline, line, header=header)
        if not outline.rules.separate_types or not isinstance(found, Named) or _has_type(found):
            return found
        outer = (self._in_definition(name, each, outline, -1) for each in outline.around(line))
        return next(filter(_has_type, outer), None) or self.top_level(name, outline, line)

    def _in_definition(self, name: str, scope: Symbol, outline: Outline, arguments: int) -> Value:
        inner, implicit_self = outline.inside(scope, name), outline.rules.implicit_self
        if scope.chunk.kind in LOCAL_SCOPES:
            if local := tuple(each for each in inner if each.chunk.kind != "method"):
                return Named(local)
        elif inner and not implicit_self and scope.chunk.kind == "object":
            return Named(tuple(inner), _declared_type(inner[0], outline))
        owner = self.members.types.opened_by(scope) if implicit_self else None
        return owner and self.members.find(Instance(owner), name, arguments)

    def top_level(self, name: str, outline: Outline, line: int) -> Value:
        key = "top level", name, outline, outline.package(line)
        return self.remember(key, lambda: self._top_level(name, outline, line))

    def _top_level(self, name: str, outline: Outline, line: int) -> Value:
        family = self.family(outline.language)
        if family.packages:
            found = merged(self.bound_values(outline, model.IMPORT, name))
            found = found or self.packages.find(name, outline, line)
        else:
            found = self.modules.in_file(name, outline) or family.unbound(name, outline)
            found = found or self.first_member(family.wildcards(outline), name)
        if found or outline.bound(model.IMPORT, name):
            return found
        return external(name, outline) if family.is_built_in(name, outline) else None
