"""Puts the parts together, and evaluates the expressions that extraction stored."""

from dataclasses import replace
from functools import cache
from posixpath import dirname

from ...indexer.extract.references import model
from ...indexer.extract.references.compounds import SHARED, groups_of, head_of
from ...indexer.languages import CALLABLE_KINDS
from ..index.snapshot import Snapshot, Symbol
from . import values
from .betterness import Betterness
from .calls import Calls
from .decisions import Decisions
from .fitting import Fitting
from .generics import Generics
from .inference import Inference
from .languages import family_class
from .levels import Levels
from .library import external, library_of
from .members import Members
from .memo import memoized
from .modules import Modules
from .outline import Outline
from .outside import Outside, of_dependency
from .overloads import Overloading
from .packages import Packages
from .project import Project
from .reach import Reaches
from .rules import TYPE_KINDS, is_property
from .scopes import ScopeChain
from .signatures import Signatures
from .sites import Site, Sites
from .steps import Steps
from .types import Ancestry, Types
from .untyped import Untyped
from .values import Container, External, Foreign, Instance, Module, Named, Package, Type, Value


class Resolver(Project):
    """Made for one request. It is the `Evaluator` of its parts, which documents those methods."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, family_class)
        self.types = types = Types(self, self)
        self.ancestry = ancestry = Ancestry(self, self, types)
        self.members = Members(self, self, types, ancestry)
        self.family = cache(lambda language: family_class(language)(self, self, types, ancestry))
        self.packages = Packages(self, self, self.family)
        self.modules = Modules(self, self, self.family)
        self.scopes = ScopeChain(self, self, self.family, self.members, self.packages, self.modules)
        self.top_level = self.scopes.top_level
        self.generics = generics = Generics(self, self, types)
        self.signatures = signatures = Signatures(self, self, types, self.members, generics)
        self.subtyping = fitting = Fitting(self, self, generics, signatures)
        betterness = Betterness(self, self, types, generics, signatures, fitting)
        overloading = Overloading(self, self, generics, fitting, betterness)
        self.sites = sites = Sites(self, self, types, generics, signatures)
        inference = Inference(self, self, generics, signatures, fitting, sites)
        self.levels = Levels(self, self, self.family, self.members, generics, signatures, sites)
        self.decisions = Decisions(self, self, generics, signatures, fitting, overloading, sites)
        outside = Outside(self, self, generics, sites)
        typed = generics, signatures, sites, inference, self.levels, self.decisions, outside
        self.calls = Calls(self, self, self.family, self.members, self.scopes, *typed)
        self.steps = Steps(self, self, self.family, generics, fitting, sites, self.calls)
        self.untyped = Untyped(self, self, self.family, ancestry, generics, signatures)
        self.reaches: Reaches[Resolver] = Reaches(snapshot, self, Resolver)

    def evaluate(self, expression: str, outline: Outline, line: int, header: bool = False) -> Value:
        is_unknown = expression == model.UNKNOWN
        return None if is_unknown else self._evaluate(expression, outline, line, header)

    @memoized()
    def _evaluate(self, expression: str, outline: Outline, line: int, header: bool) -> Value:
        if outline.is_typed:
            return self.steps.evaluate(expression, outline, line, header)
        first, *steps = expression.split(" ")
        if first == model.MODULE and outline.rules.paths_start == "scope" and steps:
            first = steps.pop(0)
        if first == model.FIXTURE:
            value = self.family(outline.language).injected(steps.pop(0), outline, line)
        else:
            value = self.untyped.start(first, outline, line, header)
        for step in steps:
            value = self.untyped.step(value, step, outline, line)
        return value

    @memoized()
    def evaluate_as(self, wanted: Value, expression: str, outline: Outline, line: int) -> Value:
        if head_of(expression) == SHARED and " " not in expression:
            shared = outline.with_id(model.SHARED, "".join(groups_of(expression)[0]))
            return shared and self.evaluate_as(wanted, shared.value, outline, shared.line)
        return self.typed(self.steps.evaluate(expression, outline, line, False, wanted))

    def start(self, step: str, outline: Outline, line: int, header: bool = False) -> Value:
        if step in (model.MACRO, model.UNKNOWN):
            return None
        if step == model.LITERAL:
            return Foreign()
        if step == model.SUPER:
            return (type := self.types.at(outline, line)) and values.Super(type)
        if step in (model.SELF, model.SELF_TYPE):
            type = self.types.at(outline, line)
            return type and Instance(type, is_class=step == model.SELF_TYPE)
        if step == model.MODULE:
            is_relative = outline.rules.paths_start == "package"
            return Package(tuple(outline.packages_around(line)) if is_relative else ("",))
        if step.startswith(model.MODULE):
            family, specifier = self.family(outline.language), step[1:].replace("\t", " ")
            key = "module", outline.family, dirname(outline.path), specifier
            return self.remember(key, lambda: family.find_module(specifier, outline))
        return self.scopes.find(step, outline, line, header=header)

    def step(self, value: Value, step: str, origin: Outline) -> Value:
        if step == model.CALL:
            constructs = isinstance(value, Package) and origin.rules.calls_construct
            return _made(self.instance(value, origin)) if constructs else self._call(value, origin)
        if step == model.CLASS and (type := self.as_type(value)):
            return Instance(type, is_class=True)
        if step in (model.INSTANCE, model.CLASS):
            return self.instance(value, origin)
        if step == model.MANY:
            return Container(value)
        for name in origin.rules.enter if step == model.ENTERED else ():
            if isinstance(enter := self.member(value, name), Named):
                return self._call(enter, origin)
        # A generator that is made a context manager is declared as a container of what it gives.
        if step in (model.ELEMENT, model.ENTERED):
            content = self.content(value)
            return content.element if isinstance(content, Container) else None
        return self.member(value, step, origin)

    def member(
        self, value: Value, name: str, origin: Outline | None = None, arguments: int = -1
    ) -> Value:
        if isinstance(value, Named):
            if isinstance(value.receiver, Module):  # a definition and a module share this name
                return self.member(value.receiver, name, origin)
            if found := self.members.of_object(value.symbols, name):
                return found
        match value := self.content(value):
            case Type() if name in value.outline.rules.singletons:
                return self.members.find(value, name) or value
            case Type() | Instance() | values.Super():
                return self.members.find(value, name, arguments)
            case Module():
                return self.modules.member(value, name)
            case Package() if origin:
                return self.packages.member(value, name, origin)
            case Container(element) if origin:
                kept = value if name in origin.rules.keeps_elements else None
                result = element if name in origin.rules.takes_element else kept
                return values.ForeignMember(result=result)
            case Foreign(type):
                return values.ForeignMember(type, receiver=value)
            case External() if origin:
                inner = f"{value.type}.{name}"  # a type whose simple name says too little
                is_described = inner in library_of(origin.family).types
                return external(inner if is_described else name, origin, value.is_outside)
            case values.TypeParameter() if origin:  # a type that one of its bounds declares
                return self.generics.first_member(self.generics.bounds(value), name)
        return None

    def called(self, value: Value, name: str, origin: Outline, line: int) -> Value:
        return self.steps.called(value, name, Site(origin, line))

    def typed(self, value: Value) -> Value:
        match value := self.content(value):
            case Type():
                return Instance(value)
            case values.Super(type):
                return self.generics.this(type)
            case Named() | Package() | Module() | External() | values.ForeignMember():
                return None
        return value

    def content(self, value: Value) -> Value:
        return self._content(value) if isinstance(value, Named) else value

    @memoized()
    def _content(self, value: Named) -> Value:
        first = value.symbols[0] if value.symbols else None
        is_called = first and first.chunk.kind == "method" and self.rules(first).bare_calls
        is_declared = value.variable and value.variable.outline.is_typed
        if first and (is_called or is_property(first)) and not is_declared:
            return self._result(value)
        if value.variable:
            outline, binding = value.variable
            if content := self.content(self.evaluate(binding.value, outline, binding.line)):
                return self.generics.specialised(content, value.receiver)
        return self._type_among(value.symbols, 0) or (value if first else None)

    @memoized()
    def _type_among(self, symbols: tuple[Symbol, ...], count: int) -> Type | None:
        """`count` is the number of type arguments that are written."""
        declared = [each for each in symbols if each.chunk.kind in TYPE_KINDS]
        if len(declared) > 1 and self.rules(declared[0]).counts_type_parameters:
            declared = [s for s in declared if self.types.parameter_count(s) == count] or declared
        types = set(map(self.types.of, declared))
        if len(types) > 1:  # on one platform, an alias may stand for a class
            types = {
                each for each in types if each.kind != "type_alias" or not each.outline.is_typed
            }
        return types.pop() if len(types) == 1 else None

    def default_of(self, value: Value) -> Value:
        """A module that is used as a value may stand for its default export."""
        if isinstance(value, Module) and value.outline and value.outline.rules.default_exports:
            return self.modules.member(value, model.DEFAULT)
        return value

    def as_type(self, value: Value) -> Type | None:
        found = self.instance(value)
        return found.type if isinstance(found, Instance) else None

    def instance(
        self, value: Value, origin: Outline | None = None, arguments: tuple[Value, ...] = ()
    ) -> Value:
        value = self.default_of(value)
        type = self._type_among(value.symbols, len(arguments)) if isinstance(value, Named) else None
        is_variable = isinstance(value, Named) and type is None
        if type and type.kind != "type_alias":
            return Instance(type, arguments=arguments)
        if type and type.symbol and type.outline.is_typed:
            return self._aliased(type, arguments)
        match value := self.content(value):
            case Type():
                return Instance(value, arguments=arguments)
            case Instance():
                return Instance(value.type, False, arguments or value.arguments, value.nullable)
            case values.TypeParameter() | values.Function():
                return value
            case Package() if origin and origin.is_typed:
                return self._foreign(value, origin, arguments)
            case Container(element):
                return Container(self.instance(element, origin))
            case Named((symbol, *_)) if self.rules(symbol).objects_are_types:
                # A function may be used as a constructor.
                return Instance(self.types.of(symbol)) if symbol.chunk.kind == "function" else None
            case Package(names) if origin:
                name = names[0].rpartition(".")[2]
                # A type of the repository that we failed to find is not known to be foreign.
                is_class = external(name, origin).type
                is_foreign = is_class and not self.snapshot.definitions(name)
                if value.is_external(origin):
                    return Foreign(name, is_exact=True)
                return library_of(origin.family).instance(name) if is_foreign else None
            case External(name) if name and origin:
                found = library_of(origin.family).instance(name, arguments)
                return of_dependency(found, name) if value.is_outside else found
            case Foreign() if not (value.is_exact and is_variable):  # as after `T = TypeVar("T")`
                return replace(value, arguments=arguments, is_exact=False) if arguments else value
        return None

    @memoized()
    def _aliased(self, alias: Type, arguments: tuple[Value, ...]) -> Value:
        for outline, binding in self.types.aliased(alias.symbol) if alias.symbol else ():
            meant = self.instance(
                self.evaluate(binding.value, outline, binding.line, True), outline
            )
            return self.generics.specialised(meant, Instance(alias, arguments=arguments))
        return None

    def _foreign(self, path: Package, origin: Outline, arguments: tuple[Value, ...]) -> Value:
        """An instance of a type that was not found, if it is known to be no type of ours."""
        library, name = library_of(origin.family), path.names[0].rpartition(".")[2]
        if any(map(library.find, path.names)):
            return library.instance(name, arguments)
        is_foreign = path.is_external(origin) or self.family(origin.language).is_foreign(
            path.names[0]
        )
        is_foreign = is_foreign or not any(self.definitions_by(_is_type, name, origin.family))
        if not is_foreign or not name[:1].isupper():
            return None
        is_outside = self.family(origin.language).is_dependency(path.names[0], origin)
        return Foreign(name, arguments, is_outside=bool(is_outside))

    def _call(self, value: Value, origin: Outline) -> Value:
        value = self.default_of(value)
        if isinstance(value, Named) and any(s.chunk.kind in CALLABLE_KINDS for s in value.symbols):
            return self._result(value)
        match value := self.content(value):
            case Named():
                return self._result(value)
            case values.ForeignMember():
                return value.result
            case Type() | Instance(is_class=True) | External():
                return _made(self.instance(value, origin))
            case Instance() if invoked := self.invoked(value):
                return self._result(invoked)
        return None

    def invoked(self, value: Value, arguments: int = -1) -> Named | None:
        """The method that runs when a value is called, such as `__call__` or `invoke`."""
        value = self.content(value)
        if not isinstance(value, Instance) or value.is_class:
            return None
        name = value.type.outline.rules.invoke
        found = self.members.find(value, name, arguments) if name else None
        return found if isinstance(found, Named) else None

    @memoized()
    def _result(self, function: Named) -> Value:
        """What a call gives, if the overloads that say so agree."""
        results: set[Value] = set()
        for symbol in function.symbols:
            outline, chunk = self.outline(symbol.file), symbol.chunk
            if self.family(outline.language).is_named_constructor(symbol):
                results.add(self.instance(self.types.owner(symbol)))
            for binding in outline.results.get((chunk.name, chunk.line), ()):
                is_fluent = binding.value.removesuffix(f" {model.INSTANCE}") == model.SELF
                if is_fluent and isinstance(function.receiver, Instance):
                    results.add(Instance(function.receiver.type))
                else:
                    results.add(self.content(self.evaluate(binding.value, outline, binding.line)))
        if len(results) == 1:
            return results.pop()
        # Of types that inherit from one another, the most derived has all the members.
        types = [each.type for each in results if isinstance(each, Instance)]
        if len(types) < len(results):
            return None
        derived = set(types) - self.ancestry.ancestors(types)
        return Instance(derived.pop()) if len(derived) == 1 else None


def _made(value: Value) -> Value:
    return replace(value, is_exact=True) if isinstance(value, Foreign) else value


def _is_type(symbol: Symbol) -> bool:
    return symbol.chunk.kind in TYPE_KINDS
