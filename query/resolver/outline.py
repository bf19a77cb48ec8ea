"""One file's definitions and bindings, arranged for look-up by name and by line."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from posixpath import commonprefix
from typing import TypeVar

from ...indexer.extract.model import DEFINITION, PART
from ...indexer.extract.references import model
from ...indexer.extract.references.model import Binding, Ref
from ...indexer.languages import CALLABLE_KINDS, SPECS, family_of
from ..index.snapshot import File, Symbol
from .rules import Rules

T = TypeVar("T")
Key = TypeVar("Key")
LOCAL_SCOPES = CALLABLE_KINDS | {"generic_block", "constant"}  # what they define is no member
NAMES_READ_SINGLY = 4  # after so many, reading all of a file's references is the cheaper way
_LINE = attrgetter("line")
_NAME_AND_LINE = attrgetter("name", "line")
_WITH_IDS = model.LAMBDA, model.LAMBDA_RESULT, model.ANONYMOUS, model.SHARED
_WORD = re.compile(r"[\w$]+")


def grouped(items: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    found: dict[Key, list[T]] = {}
    for item in items:
        found.setdefault(key(item), []).append(item)
    return found


def folders_above(folder: str) -> Iterator[str]:
    """A folder and those around it, ending with the root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def closeness(path: str, other: str) -> int:
    """How many folders two paths share."""
    return commonprefix([path, other]).count("/")


def dotted(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def owner_of(symbol: Symbol) -> str:
    """The qualified name of what the symbol is a member of; empty at the top level."""
    return symbol.chunk.qualified.removesuffix(symbol.chunk.name).rstrip(".")


def owner_name(symbol: Symbol) -> str:
    return owner_of(symbol).rpartition(".")[2]


def outer_name(symbol: Symbol) -> str:
    parent = symbol.chunk.parent
    return symbol.file.chunks[parent].qualified if parent >= 0 else ""


def is_out_of_line(symbol: Symbol) -> bool:
    """Whether a definition names its own owner, as `void A::f()` does."""
    return symbol.chunk.role == DEFINITION and owner_of(symbol) != outer_name(symbol)


def _last_before(definitions: Iterable[Symbol], name: str, text: str) -> Symbol | None:
    """Of the definitions that a line names in turn, the last before the first use of `name`."""
    waiting, last = iter(definitions), None
    following = next(waiting, None)
    for word in _WORD.finditer(text):
        if following and word[0] == following.chunk.name:
            last, following = following, next(waiting, None)
        elif word[0] == name and last:
            return last
    return None


class Outline:
    def __init__(self, file: File, rules_of: Callable[[str], type[Rules]]) -> None:
        self.file, self.path, self.language = file, file.path, file.language
        self.family = family_of(file.language)
        self.is_typed = file.language in SPECS and SPECS[file.language].typed
        self._rules_of = rules_of
        self._refs: dict[str, list[Ref]] = {}
        self._users: dict[tuple[str, int], Symbol | None] = {}
        self._around: dict[int, tuple[Symbol, ...]] = {}

    @cached_property
    def rules(self) -> type[Rules]:
        """Found on first use, so that a file which is only passed over loads no family."""
        return self._rules_of(self.language)

    @cached_property
    def symbols(self) -> list[Symbol]:
        """One for each chunk, in order."""
        return [Symbol(self.file, index) for index in range(len(self.file.chunks))]

    @cached_property
    def definitions(self) -> list[Symbol]:
        return [each for each in self.symbols if each.chunk.role == DEFINITION]

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        return grouped(self.definitions, attrgetter("chunk.qualified"))

    def defined(self, qualified: str) -> list[Symbol]:
        return self._by_name.get(qualified, [])

    @cached_property
    def objects(self) -> dict[str, list[Symbol]]:
        """The definitions of kind `object`, by what they are members of."""
        return grouped((s for s in self.definitions if s.chunk.kind == "object"), owner_of)

    @cached_property
    def _children(self) -> dict[tuple[int, str], list[Symbol]]:
        return grouped(self.definitions, attrgetter("chunk.parent", "chunk.qualified"))

    def defined_in(self, parent: int, qualified: str) -> list[Symbol]:
        """The definitions of a name that lie directly in one chunk."""
        return self._children.get((parent, qualified), [])

    def inside(self, scope: Symbol, name: str) -> list[Symbol]:
        """The same by a simple name, which the chunk's own name may or may not qualify."""
        qualified = dotted(scope.chunk.qualified, name)
        return self.defined_in(scope.index, qualified if self.defined(qualified) else name)

    @cached_property
    def _signatures(self) -> dict[int, Binding]:
        """By chunk. Those of one name on one line are paired in order."""
        stored = (each for each in self.file.bindings if each.kind == model.SIGNATURE)
        waiting = grouped(sorted(stored, key=lambda each: -each.last), _NAME_AND_LINE)
        found = {}
        for symbol in self.definitions if waiting else ():
            if bindings := waiting.get(_NAME_AND_LINE(symbol.chunk)):
                found[symbol.index] = bindings.pop()
        return found

    def signature(self, symbol: Symbol) -> Binding | None:
        return self._signatures.get(symbol.index) if self.is_typed else None

    def has_receiver(self, symbol: Symbol) -> bool:
        stored = self.signature(symbol)
        return stored is not None and not stored.value.startswith("(;")

    def anonymous_owner(self, symbol: Symbol) -> str:
        """The id of the anonymous class that a function is a member of, if any."""
        return stored.owner if (stored := self.signature(symbol)) else ""

    @cached_property
    def _held(self) -> dict[tuple[str | int, str], list[Symbol]]:
        def holder(symbol: Symbol) -> str | int:
            chunks, parent = self.file.chunks, symbol.chunk.parent
            while parent >= 0 and chunks[parent].role != DEFINITION:
                parent = chunks[parent].parent
            return self.anonymous_owner(symbol) or parent

        return grouped(self.definitions, lambda each: (holder(each), each.chunk.name))

    def held_by(self, holder: str | int, name: str) -> list[Symbol]:
        """What is written inside a definition or an anonymous class, whatever it extends."""
        return self._held.get((holder, name), [])

    @cached_property
    def generics(self) -> dict[int, list[Binding]]:
        """The type parameters of the definitions on each line, in order."""
        stored = (each for each in self.file.bindings if each.kind == model.GENERIC)
        return grouped(sorted(stored, key=attrgetter("last")), _LINE)

    @cached_property
    def _by_id(self) -> dict[tuple[str, str], Binding]:
        return {(b.kind, b.name): b for b in self.file.bindings if b.kind in _WITH_IDS}

    def with_id(self, kind: str, id: str) -> Binding | None:
        return self._by_id.get((kind, id))

    @cached_property
    def results(self) -> dict[tuple[str, int], list[Binding]]:
        """What functions return, by their name and line."""
        returns = (b for b in self.file.bindings if b.kind == model.RETURNS and not b.owner)
        return grouped(returns, _NAME_AND_LINE)

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """For each name that the file imports, exports or assigns under others, those others."""
        found: dict[str, list[str]] = {}
        for binding in self.file.bindings:
            original = model.renamed(binding)
            if original and (binding.kind != model.VARIABLE or self.is_alias(binding)):
                found.setdefault(original, []).append(binding.name)
        return found

    def is_alias(self, binding: Binding) -> bool:
        """Whether it sets a variable to a name. What a method assigns to a field may change."""
        if binding.kind != model.VARIABLE or not _WORD.fullmatch(binding.value.rpartition(" ")[2]):
            return False
        within = self.within(binding.line) if binding.owner else None
        is_outside = within is None or within.chunk.kind not in CALLABLE_KINDS
        return is_outside or self.name_at(binding.line).endswith(f".{binding.name}")

    @cached_property
    def _bindings(self) -> dict[tuple[str, str, str], list[Binding]]:
        listed, bindings = (model.BASE, model.NAMESPACE), self.file.bindings
        return grouped(bindings, lambda b: (b.kind, "" if b.kind in listed else b.name, b.owner))

    def bound(self, kind: str, name: str = "", owner: str = "") -> list[Binding]:
        """Bases, namespaces and wildcards are asked for without a name."""
        return self._bindings.get((kind, name, owner), [])

    def refs(self, name: str) -> list[Ref]:
        if name in self._refs:
            return self._refs[name]
        if len(self._refs) < NAMES_READ_SINGLY:
            return self._refs.setdefault(name, self.file.refs_named(name))
        return self._all_refs.get(name, [])

    @cached_property
    def _all_refs(self) -> dict[str, list[Ref]]:
        return grouped(self.file.refs, attrgetter("name"))

    @cached_property
    def _refs_by_line(self) -> list[Ref]:
        return sorted(self.file.refs, key=_LINE)

    def refs_between(self, first: int, last: int) -> list[Ref]:
        refs = self._refs_by_line
        return refs[bisect_left(refs, first, key=_LINE) : bisect_right(refs, last, key=_LINE)]

    @cached_property
    def _innermost(self) -> list[int]:
        """By line: the index of the last chunk that holds it, or -1."""
        chunks = self.file.chunks
        found = [-1] * (max((chunk.last for chunk in chunks), default=0) + 1)
        for index, chunk in enumerate(chunks):
            if chunk.role != PART:
                found[chunk.first : chunk.last + 1] = [index] * (chunk.last + 1 - chunk.first)
        return found

    def around(self, line: int) -> tuple[Symbol, ...]:
        """The chunks that hold a line, from the innermost outwards."""
        if line not in self._around:
            chunks = self.file.chunks
            index = self._innermost[line] if line < len(self._innermost) else -1
            found = []
            while index >= 0:
                found.append(self.symbols[index])
                index = chunks[index].parent
            self._around[line] = tuple(found)
        return self._around[line]

    def within(self, line: int) -> Symbol | None:
        """The innermost definition that holds a line."""
        return next((each for each in self.around(line) if each.chunk.role == DEFINITION), None)

    def name_at(self, line: int) -> str:
        """The qualified name of that definition; empty at the top level."""
        return within.chunk.qualified if (within := self.within(line)) else ""

    def user_of(self, name: str, line: int) -> Symbol | None:
        """The definition that uses a name, even if it shares the line with others.

        No columns are stored, so it is the last one whose name stands before the use.
        """
        named = self._named_on.get(line, ())
        if len(named) < 2:
            return self.within(line)
        if (name, line) not in self._users:
            self._users[name, line] = _last_before(named, name, self.file.lines[line - 1])
        return self._users[name, line] or self.within(line)

    @cached_property
    def _named_on(self) -> dict[int, list[Symbol]]:
        return grouped(self.definitions, attrgetter("chunk.line"))

    @cached_property
    def _namespaces(self) -> tuple[list[int], list[list[str]]]:
        """The lines on which a namespace opens or has closed, and those open from each on."""
        spaces = self.bound(model.NAMESPACE)
        opening = grouped(spaces, _LINE)
        lines = sorted({0, *opening, *(space.last + 1 for space in spaces)})
        current, names = [], []
        for line in lines:
            current = [space for space in current + opening.get(line, []) if line <= space.last]
            names.append([space.name for space in current])
        return lines, names

    def package(self, line: int) -> str:
        """The package or namespace that a line lies in."""
        if not self.rules.packages:
            return ""
        lines, open_from = self._namespaces
        return self.rules.package_name(self.path, open_from[bisect_right(lines, line) - 1])

    def packages_around(self, line: int) -> list[str]:
        """The packages whose names a line sees without an import, the nearest first."""
        package = self.package(line)
        if not self.rules.nested_packages:
            return [package]
        parts = package.split(".") if package else []
        return [".".join(parts[:end]) for end in range(len(parts), -1, -1)]
