"""Rust: its traits, macros, pointers and patterns."""

import re
from dataclasses import replace

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ....indexer.languages.rust.headers import implemented_trait, lacks_self
from ...index.snapshot import Symbol
from ...manifests.cargo import crate_of
from ..family import Resolve
from ..library import described, library_of
from ..memo import memoized
from ..outline import Outline, owner_name
from ..outside import MAY_HOLD_OURS
from ..rules import words
from ..values import (
    SOMETHING_OUTSIDE,
    External,
    FileBinding,
    Foreign,
    ForeignMember,
    Function,
    Instance,
    Module,
    Named,
    Type,
    Value,
    argument_at,
)
from .parts.rust_modules import RustModules

_PRELUDE = words("Box Option Result String Vec Iterator IntoIterator Into From AsRef Default")
_POSITIONS = ("_0", "_1")
_WRAPPERS = words("Option Result LockResult")
_UNWRAPPERS = {"Some": "unwrap", "Ok": "unwrap", "Err": "unwrap_err"}  # by variant
# The caller chooses what these methods of the standard library give.
_CONVERTERS = words("into try_into parse collect sum product unzip partition as_ref as_mut borrow")
_OF_OWN_TYPE = ("default", "match")  # the second stands for a pattern that names a struct
_MAKERS = words("new default from")
_PLAIN_TYPE = re.compile(r"(\w+)[ .]!")  # in a stored expression
# As in `impl<'a, T: Shape> Shape for &'a T`. The groups are the parameter and its bounds.
_PASSED_ON = re.compile(
    r"impl ?<(?:'\w+, )*(\w+): ([\w +?:]+)> .* for (?:&(?:'\w+ )?(?:mut )?|Box<)\1>?$"
)
_PUBLIC = re.compile(r"(?:#\[.*?\] *)*pub\b(\()?")
_POINTERS = ("LockResult", "Deref", "DerefMut")  # described types that lead to their argument


class Rust(RustModules):
    open_types = detached_bases = structural = functions_as_members = True
    reexports_wildcards = objects_are_modules = separate_fields = calls_construct = True
    infers_later = True
    fields_override = False
    paths_start = "scope"
    iterates = ("for",)

    @classmethod
    def is_static(cls, member: Symbol) -> bool:
        return lacks_self(member.chunk.signature)

    def is_macro(self, symbol: Symbol) -> bool:
        return symbol.chunk.signature.startswith("macro_rules!")

    def special(self, name: str, outline: Outline, line: int) -> Value:
        macros = tuple(filter(self.is_macro, self.project.definitions(name, "rust")))
        own = tuple(each for each in macros if each.file is outline.file)
        return Named(own or macros) if macros else None

    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        # A module hides no function of its name that a wildcard brings in.
        if isinstance(found, Module) and ref.role == "call" and not ref.receiver:
            return self.first_member(self.wildcards(outline), ref.name)
        # `Trait::f(x)` may run any implementation, as a call on a value of the trait does.
        if isinstance(found, Named):
            if isinstance(found.receiver, Type) and found.receiver.kind == "trait":
                return replace(found, receiver=Instance(found.receiver))
            return None
        holder = ref.receiver.rpartition(" ")[2]
        if found and holder[:1].isupper() and holder in self._traits_with(ref.name):
            return ForeignMember(holder, receiver=library_of("rust").instance(holder))
        return None

    @memoized(frozenset())
    def _traits_with(self, name: str) -> frozenset[str]:
        """The traits whose implementations define a name."""
        return frozenset(filter(None, map(_trait_of, self.project.definitions(name, "rust"))))

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        """`Holder::f` must name the target's type, an alias, or a type with the target's trait."""
        if self.is_macro(target):
            return ref.role == "import"
        holder = ref.receiver.rpartition(" ")[2]
        if not self._suits_call(ref, target, holder):
            return False
        # A variable, a module, or what may be a type parameter or a constant.
        if len(holder) <= 2 or not holder[0].isupper() or holder.isupper():
            return None
        owner = self.types.owner(target)
        if holder in (owner_name(target), _trait_of(target)) or (owner and owner.kind == "trait"):
            return True
        return any(s.chunk.kind == "type_alias" for s in self.project.definitions(holder, "rust"))

    def may_override(self, member: Symbol) -> bool:
        """Only as a part of a trait, or of its implementation."""
        holder = member.file.chunks[member.chunk.parent] if member.chunk.parent >= 0 else None
        if holder is None or member.chunk.kind == "field":
            return False
        return holder.kind == "trait" or bool(_trait_of(member))

    def is_visible(self, symbol: Symbol, origin: Outline) -> bool:
        snapshot, home = self.project.snapshot, self.project.outline(symbol.file)
        own, other = crate_of(snapshot, origin.path), crate_of(snapshot, home.path)
        if self.is_macro(symbol) or own is None or other is None:
            return True
        public = _PUBLIC.match(symbol.chunk.signature)
        if self.may_override(symbol) or (public and not public[1]):
            return other.folder in self._crates_seen_by(own.folder)
        return own == other and bool(public or self._is_below(origin, home))

    def _suits_call(self, ref: Ref, target: Symbol, holder: str) -> bool:
        """`x.f(a)` calls a method that takes `self`, which `T::f(x, a)` passes as an argument."""
        arity = self.project.arity(target)
        if arity is None:
            return True
        is_path = holder[:1].isupper() or holder.startswith((model.SELF_TYPE, *"<'"))
        # `Default::default()` is stored as a call on the field that it fills.
        may_be_owner = ref.name == "default" or holder in (owner_name(target), model.UNKNOWN)
        is_static = self.is_static(target)
        if is_static and target.chunk.kind == "method" and not (is_path or may_be_owner):
            return False
        # A dot is stored like `::`, and a constant or a unit struct is named like a type.
        may_pass_self = not is_static and (is_path or holder == owner_name(target))
        fewest, most = arity
        is_counted = ref.role == "call" and ref.arguments >= 0
        return not is_counted or fewest <= ref.arguments <= most + may_pass_self

    # Types.

    def is_built_in(self, name: str, outline: Outline) -> bool:
        return name in _PRELUDE or super().is_built_in(name, outline)

    def behind(self, receiver: Value, name: str, origin: Outline, line: int) -> Value:
        """What `Deref` leads to. A type that nothing describes may be a pointer to its argument."""
        if isinstance(receiver, Foreign):
            known = described(receiver)  # `Path<T>` is not the `Path` that the library describes
            may_point = not (known and known.generics) or receiver.type in _POINTERS
            return argument_at(receiver.arguments, 0) if may_point else None
        if name == "deref" or not isinstance(receiver, Instance):
            return None
        is_pointer = self.ancestry.has_base_named(receiver.type, "Deref")
        return self.evaluator.called(receiver, "deref", origin, line) if is_pointer else None

    def generated(
        self, receiver: Value, name: str, count: int, origin: Outline, line: int
    ) -> Value:
        """The methods that `derive` writes, and the fields of a tuple struct.

        An `async fn` is stored with what it gives once it is awaited, so `await` keeps a type.
        """
        value = self.evaluator.typed(receiver)
        if name == "await" and value == MAY_HOLD_OURS:
            return None
        if name in ("await", "clone") or (name in _OF_OWN_TYPE and isinstance(value, Instance)):
            return value
        if name in _POSITIONS and isinstance(value, Instance) and (symbol := value.type.symbol):
            outline, chunk = value.type.outline, symbol.chunk
            for binding in outline.results.get((chunk.name, chunk.line), ()):
                fields = self.evaluator.content(Named((), FileBinding(outline, binding), value))
                return self.evaluator.called(fields, name, origin, line)
        return None

    def variant(
        self, whole: Value, name: str, meant: Value, position: int, origin: Outline, line: int
    ) -> Value:
        """The name has the first place in the pattern. The whole knows its type arguments."""
        evaluator = self.evaluator
        if isinstance(whole, Foreign) and whole.type in _WRAPPERS and name in _UNWRAPPERS:
            return evaluator.called(whole, _UNWRAPPERS[name], origin, line)
        if isinstance(whole, Instance) and whole.type.kind == "enum":
            meant = evaluator.typed(evaluator.member(whole, name)) or meant
        if isinstance(meant, Instance) and meant.type.kind == "struct":
            is_alike = isinstance(whole, Instance) and whole.type == meant.type
            return self.generated(whole if is_alike else meant, f"_{position - 1}", 0, origin, line)
        return argument_at(meant.parameters, position - 1) if isinstance(meant, Function) else None

    def from_outside(self, holder: Value, name: str, origin: Outline) -> Value:
        if name in _CONVERTERS or name == "match" or self._is_in_a_trait(name):
            return None
        made = holder.type if isinstance(holder, External) and name in _MAKERS else ""
        if made and made in self._plain_types(origin):
            return Foreign(made, is_outside=True)
        return SOMETHING_OUTSIDE

    @memoized(True)
    def _is_in_a_trait(self, name: str) -> bool:
        """Whether a trait of ours declares it, which a foreign type may implement."""
        members = (s for s in self.project.definitions(name, "rust") if s.chunk.parent >= 0)
        holders = (Symbol(each.file, each.chunk.parent) for each in members)
        return any(each.chunk.kind == "trait" and self._may_be_outside(each) for each in holders)

    @memoized(True)
    def _may_be_outside(self, trait: Symbol) -> bool:
        """Whether a foreign type may have a trait of ours. Only our own `impl` can give it one."""
        name = trait.chunk.name
        users = map(self.project.outline, self.project.snapshot.users(name))
        for outline in (each for each in users if each.language == "rust"):
            if outline.aliases.get(name):
                return True
            for ref in outline.refs(name):
                is_header = ref.role == "inherit"
                if is_header and not self._is_for_ours(outline, ref.line, name):
                    return True
                # A macro may write an `impl`. Its tokens are not known to be types.
                if ref.role == "other" and f"{name}::" not in outline.file.lines[ref.line - 1]:
                    return True
        return False

    def _is_for_ours(self, outline: Outline, line: int, trait: str) -> bool:
        """Whether a header gives a trait only to a type of ours, or to one that has it already."""
        block = outline.around(line)[:1]
        if not block or block[0].chunk.kind == "trait":
            return bool(block)
        if passed_on := _PASSED_ON.match(block[0].chunk.signature):
            return trait in re.findall(r"\w+", passed_on[2])
        type = self.types.opened_by(block[0])
        return type is not None and type.kind in ("struct", "enum")

    @memoized(frozenset())
    def _plain_types(self, outline: Outline) -> frozenset[str]:
        """Those that a file declares something with, without arguments: so they take none."""
        kinds = model.SIGNATURE, model.RETURNS, model.VARIABLE
        declared = (each.value for each in outline.file.bindings if each.kind in kinds)
        return frozenset(name for each in declared for name in _PLAIN_TYPE.findall(each))


def _trait_of(member: Symbol) -> str:
    """The trait that the block around a member implements, if any."""
    parent = member.chunk.parent
    return implemented_trait(member.file.chunks[parent].signature) if parent >= 0 else ""
