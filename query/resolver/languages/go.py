"""Go. A package is a folder, and go.mod gives the import path of the folders below it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from posixpath import dirname, join
from typing import NamedTuple

from ....indexer.extract.references import compounds, model
from ....indexer.extract.references.model import Ref
from ....indexer.languages import CALLABLE_KINDS, FOLDER
from ...index.snapshot import Symbol
from ...manifests.files import nearest
from ...manifests.gomod import modules
from ..family import Family, Resolve, per_snapshot
from ..memo import memoized
from ..outline import Outline
from ..rules import fits
from ..steps import TUPLE
from ..values import External, Foreign, ForeignMember, Instance, Package, Type, Value, symbols_of

# It starts the type of an `External` or a `Foreign` of the standard library: `std:io Writer`.
_STANDARD = "std:"
_SOMETHING_STANDARD = Foreign(_STANDARD)  # of a type that the standard library chose
_FIRST = compounds.compound(compounds.PART, ["0"])


class _Library(NamedTuple):
    words: dict[str, frozenset[str]]  # by what stands before them, as in `io Writer`
    returned: list[frozenset[str]]  # the methods of each interface that the library hands out


@cache
def _library() -> _Library:
    found = _Library({}, [frozenset({"Error"})])  # `error` is built in, so no package lists it
    for line in Path(FOLDER, "go", "interfaces.txt").read_text("utf-8").splitlines():
        key, _, words = line.partition(": ")
        found.words[key.removesuffix(" returned")] = frozenset(words.split())
        if key.endswith(" returned"):
            found.returned.append(frozenset(words.split()))
    return found


def _is_standard(value: Value) -> bool:
    return isinstance(value, External | Foreign) and value.type.startswith(_STANDARD)


class Go(Family):
    packages = open_types = partial_types = structural = True
    fields_override = False
    implicit_calls = ("String", "Error")

    @classmethod
    def package_name(cls, path: str, namespaces: list[str]) -> str:
        """A folder's external tests are a package of their own."""
        suffix = "_test" if "".join(namespaces).endswith("_test") else ""
        return f"/{dirname(path)}/{suffix}"

    def is_structural(self, type: Symbol) -> bool:
        """A named slice or function is a concrete type."""
        return type.chunk.kind == "interface"

    def find_module(self, specifier: str, origin: Outline) -> Value:
        own = nearest(modules(self.project.snapshot), dirname(origin.path))
        # Several modules may have one name, as copies of an example do.
        roots = self._modules | (own.local | {own.name: own.folder} if own else {})
        parts = specifier.split("/")
        for end in range(len(parts), 0, -1):
            if (name := "/".join(parts[:end])) in roots:
                return Package((f"/{join(roots[name], *parts[end:]).rstrip('/')}/",))
        if parts[0] in _library().words["all roots"]:
            return External(_STANDARD + specifier)
        if own:
            return External()
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((Package((f"/{each}/",)) for each in endings if each in self._folders), None)

    @per_snapshot
    def _modules(self) -> dict[str, str]:
        return {m.name: m.folder for m in reversed(modules(self.project.snapshot).values())}

    @per_snapshot
    def _folders(self) -> set[str]:
        return {dirname(path) for path in self.project.snapshot.paths if path.endswith(".go")}

    def plain_key(self, ref: Ref, resolve: Resolve) -> Value:
        """The key of a map or an array may be a constant."""
        found = resolve(ref._replace(receiver=""))
        return found if any(each.chunk.kind == "constant" for each in symbols_of(found)) else None

    def step(self, value: Value, step: str, origin: Outline) -> Value:
        """The standard library names no type of ours, so all that it gives is foreign."""
        held = self.evaluator.content(value)
        if step == _FIRST and not (isinstance(held, Foreign) and held.type == TUPLE):
            return held  # as in `value, ok := table[key]`
        if isinstance(held, Instance) and step.isidentifier():
            return self.evaluator.member(held, step) or self._promoted(held.type, step)
        if not isinstance(held, External | Foreign) or not _is_standard(held):
            return None
        package, _, name = held.type.removeprefix(_STANDARD).partition(" ")
        if package and not name:
            is_generic = step in _library().words.get(f"{package} generic", ())
            return External() if is_generic else External(f"{held.type} {step}")
        return None if step in (model.INSTANCE, model.MANY) else _SOMETHING_STANDARD

    def _promoted(self, type: Type, name: str) -> Value:
        """A member that a struct does not declare: a type that it embeds, or a member of one."""
        types = (type, *self.ancestry.ancestors([type]))
        for outline, base in (b for each in types for b in self.types.bound(each, model.BASE)):
            if base.name == name:
                return self.evaluator.evaluate(f"{base.value} {model.INSTANCE}", outline, base.line)
        foreign = self._foreign_bases(type)
        return _SOMETHING_STANDARD if foreign and all(map(_is_standard, foreign)) else None

    @memoized([])
    def _foreign_bases(self, type: Type) -> list[Value]:
        """The types from outside the repository that it embeds, at any depth."""
        types = (type, *self.ancestry.ancestors([type]))
        bases = (base for each in types for base in self.types.bound(each, model.BASE))
        evaluate = self.evaluator.evaluate
        values = (evaluate(b.value, outline, b.line, header=True) for outline, b in bases if b.name)
        return [each for each in values if not self.evaluator.as_type(each)]

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        """A standard value reaches our methods only through one of the library's interfaces."""
        if symbols_of(found) or not ref.receiver:
            return None
        receiver = self.evaluator.content(self.evaluator.evaluate(ref.receiver, outline, ref.line))
        if not isinstance(receiver, External | Foreign) or not _is_standard(receiver):
            return None
        name, library = receiver.type.removeprefix(_STANDARD), _library()
        if name and " " not in name:
            return None  # a package
        is_declared = name and isinstance(receiver, Foreign)
        interfaces = [library.words.get(name, frozenset())] if is_declared else library.returned
        needed = (",".join(sorted(each)) for each in interfaces if ref.name in each)
        return ForeignMember(_STANDARD + " ".join(needed))

    def built_with(self, symbols: Sequence[Symbol], outline: Outline) -> Sequence[Symbol]:
        """A package has a name twice only in files that build constraints keep apart."""
        return symbols

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        """A receiver that is a single name may be a package, or the type in `T.Method(value)`."""
        is_name = ref.receiver.isidentifier()
        if ref.role == "call" and target.chunk.kind in CALLABLE_KINDS:
            arity = self.arity(target, target.chunk.name)
            if not fits(arity, ref.arguments) and not (is_name and fits(arity, ref.arguments - 1)):
                return False
        return True if is_name else None

    def may_implement(self, type: Type, foreign: str) -> bool:
        """`foreign` is a type's name, or the lists of methods that `revise` made."""
        if not foreign.startswith(_STANDARD):
            return bool(foreign) and foreign != TUPLE  # a dependency's type may be an interface
        if type.kind == "interface":
            return False
        interfaces = (each.split(",") for each in foreign.removeprefix(_STANDARD).split())
        return any(self._may_have(type, methods) for methods in interfaces)

    @memoized(True)
    def may_satisfy(self, type: Type, interface: Type) -> bool:
        outline, symbol = interface.outline, interface.symbol
        if interface.kind != "interface" or symbol is None:
            return True
        wanted = [each for each in outline.definitions if each.chunk.parent == symbol.index]
        for method in wanted:
            name = method.chunk.name
            own = symbols_of(self.evaluator.member(Instance(type), name))
            arities = {self.arity(each, name) for each in own}
            if own and (arity := self.arity(method, name)) and arities.isdisjoint((arity, None)):
                return self._is_embedded(type)
        return self._may_have(type, [each.chunk.name for each in wanted])

    def _may_have(self, type: Type, methods: Sequence[str]) -> bool:
        """A foreign type that it embeds may add methods, and so may a type that embeds it."""
        if all(self.evaluator.member(Instance(type), name) for name in methods):
            return True
        return bool(self._foreign_bases(type)) or self._is_embedded(type)

    @memoized()
    def _is_embedded(self, type: Type) -> bool:
        for outline in map(self.project.outline, self.project.snapshot.users(type.name)):
            for base in outline.file.bindings if outline.family == "go" else ():
                if (base.kind, base.name) == (model.BASE, type.name):
                    value = self.evaluator.evaluate(base.value, outline, base.line, header=True)
                    if self.evaluator.as_type(value) == type:
                        return True
        return False
