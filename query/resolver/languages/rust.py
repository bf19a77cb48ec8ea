"""Rust. Modules follow the tree of files, and Cargo.toml names the crates."""

import re
from dataclasses import replace
from posixpath import basename, dirname, join, split

from ....indexer.extract.references import model
from ....indexer.extract.references.compounds import groups_of
from ....indexer.extract.references.model import Ref
from ....indexer.languages.rust.headers import implemented_trait, lacks_self
from ...index.snapshot import Symbol
from ...manifests.cargo import crate_of, crates
from ...manifests.files import relative
from ..family import Family, Resolve, per_snapshot
from ..library import described, library_of
from ..memo import memoized
from ..outline import Outline, folders_above, grouped, owner_name
from ..rules import words
from ..values import (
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

_STANDARD = words("std core alloc")
_PRELUDE = words("Box Option Result String Vec Iterator IntoIterator Into From AsRef Default")
_POSITIONS = ("_0", "_1")
_WRAPPERS = words("Option Result LockResult")
_PUBLIC = re.compile(r"(?:#\[.*?\] *)*pub\b(\()?")
_ROOT_FILES = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches")


class Rust(Family):
    open_types = detached_bases = structural = functions_as_members = True
    reexports_wildcards = objects_are_modules = separate_fields = calls_construct = True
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

    def in_scope(self, name: str, scope: Symbol, outline: Outline, line: int) -> Value:
        """Inside `mod a { ... }`, `super` is whatever lies around that block."""
        if name != "super" or scope.chunk.kind != "object":
            return None
        parent = scope.chunk.parent
        return Named((outline.symbols[parent],)) if parent >= 0 else self._module_of(outline)

    def unbound(self, name: str, outline: Outline) -> Value:
        own = self._module_of(outline)
        if name == "self":
            return own
        if name == "crate":
            return self._crate_root(outline)
        found = self.submodule(own, name, None) or self._from_root(name, outline)
        return found or self._other_crate(name, outline)

    def exported(self, module: Module, outline: Outline, name: str) -> Value:
        """A file's only exports are its `mod a;` statements, which `submodule` follows."""
        return None

    def submodule(self, module: Module, name: str, found: Value) -> Value:
        outline = module.outline
        if name == "super":
            return self._parent(outline) if outline else None
        child = self._child(outline, name) if outline else None
        # A module and a function may share a name, as in `pub use spawn::spawn`.
        if child and outline and any(name in path[:-1] for path in _imported(outline, name)):
            found = self.evaluator.member(child, name)
        if isinstance(found, Named) and (child or name == basename(module.stem)):
            return Named(found.symbols, found.variable, child or module)
        return child or found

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

    @memoized(True)
    def _is_below(self, inner: Outline, outer: Outline) -> bool:
        """Whether a module may lie within another. One without a known parent may."""
        if inner is outer or self._is_root(inner.path):
            return inner is outer
        parent = self._parent(inner)
        if parent is None or parent.outline is None:
            return True
        # Several programs may share a module, and its parent is then only one of them.
        is_shared = self._is_root(parent.outline.path) and self._is_root(outer.path)
        return is_shared or self._is_below(parent.outline, outer)

    @memoized(frozenset())
    def _crates_seen_by(self, folder: str) -> frozenset[str]:
        """A value may come from a dependency of a dependency."""
        known, found = crates(self.project.snapshot), {folder: None}
        waiting = [folder]
        while waiting:
            crate = known.get(waiting.pop())
            for each in crate.dependencies.values() if crate else ():
                if each is not None and each not in found:
                    found[each] = None
                    waiting.append(each)
        return frozenset(found)

    def _suits_call(self, ref: Ref, target: Symbol, holder: str) -> bool:
        """`x.f(a)` calls a method that takes `self`, which `T::f(x, a)` passes as an argument."""
        signature = self.project.outline(target.file).signature(target)
        if signature is None:
            return True
        is_path = holder[:1].isupper() or holder.startswith((model.SELF_TYPE, *"<'"))
        is_static = self.is_static(target)
        # `Default::default()` is stored as a call on the field that it fills.
        may_be_owner = ref.name == "default" or holder in (owner_name(target), model.UNKNOWN)
        if is_static and target.chunk.kind == "method" and not (is_path or may_be_owner):
            return False
        count = len(groups_of(signature.value, 2)[1]) + (is_path and not is_static)
        may_be_path = not is_path and holder == owner_name(target)  # as in `u32::f(x)`
        return ref.role != "call" or ref.arguments in (count, count + may_be_path, -1)

    # Types.

    def is_built_in(self, name: str, outline: Outline) -> bool:
        return name in _PRELUDE or super().is_built_in(name, outline)

    def behind(self, receiver: Value, name: str, origin: Outline, line: int) -> Value:
        """What `Deref` leads to. A type that nothing describes may be a pointer to its argument."""
        if isinstance(receiver, Foreign):
            known = described(receiver)  # `Path<T>` is not the `Path` that the library describes
            may_point = not (known and known.generics) or receiver.type == "LockResult"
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
        if name in ("await", "clone") or (name == "default" and isinstance(value, Instance)):
            return value
        if name in _POSITIONS and isinstance(value, Instance) and (symbol := value.type.symbol):
            outline, chunk = value.type.outline, symbol.chunk
            for binding in outline.results.get((chunk.name, chunk.line), ()):
                fields = self.evaluator.content(Named((), FileBinding(outline, binding), value))
                return self.evaluator.called(fields, name, origin, line)
        return None

    def component(self, value: Value, position: int, origin: Outline, line: int) -> Value:
        """The name of a variant has the first place in its pattern."""
        if isinstance(value, Function):
            return argument_at(value.parameters, position - 1)
        is_wrapper = isinstance(value, Foreign) and value.type in _WRAPPERS
        return self.evaluator.called(value, "unwrap", origin, line) if is_wrapper else None

    # Crates.

    def _from_root(self, name: str, outline: Outline) -> Value:
        """What a crate's first file lets all its modules name."""
        root = self._crate_root(outline)
        if root is None or root.outline is None or root.outline is outline:
            return None
        crate = crate_of(self.project.snapshot, outline.path)
        # In the first edition, the path of a `use` starts there.
        starts_there = crate is not None and crate.edition == "2015"
        if starts_there and (self._child(root.outline, name) or name in self._use_starts(outline)):
            return self.evaluator.member(root, name)
        is_renamed_crate = any(len(path) == 1 for path in _imported(root.outline, name))
        return self.evaluator.member(root, name) if is_renamed_crate else None

    @memoized(frozenset())
    def _use_starts(self, outline: Outline) -> frozenset[str]:
        uses = (b for b in outline.file.bindings if b.kind in (model.IMPORT, model.IMPORT_ALL))
        return frozenset(step for each in uses for step in each.value.split(" ")[1:2])

    def _other_crate(self, name: str, outline: Outline) -> Value:
        snapshot = self.project.snapshot
        own = crate_of(snapshot, outline.path)
        if own and name in own.dependencies:
            folder = own.dependencies[name]
        elif own and name == own.library:
            folder = own.folder
        elif name in _STANDARD or name in self._libraries:
            folder = None if name in _STANDARD else self._libraries[name]
        else:
            return None
        if folder is None:
            return External()
        crate = crates(snapshot).get(folder)
        return self._module_in(crate.roots[0] if crate else join(folder, "src/lib.rs"))

    @per_snapshot
    def _libraries(self) -> dict[str, str]:
        """For a file whose own manifest is missing or malformed."""
        return {c.library: c.folder for c in reversed(crates(self.project.snapshot).values())}

    @per_snapshot
    def _roots(self) -> dict[str, list[str]]:
        """The first files that manifests give to their targets, by folder."""
        snapshot = self.project.snapshot
        paths = (path for crate in crates(snapshot).values() for path in crate.roots)
        return grouped(filter(snapshot.file, paths), dirname)

    def _is_root(self, path: str) -> bool:
        folder, name = split(path)
        if name in _ROOT_FILES or path in self._roots.get(folder, ()):
            return True
        holds_crates = basename(folder) in (*_TARGET_FOLDERS, "bin")
        return holds_crates and not any(map(self.project.snapshot.file, _files_of(folder)))

    @memoized()
    def _crate_root(self, outline: Outline) -> Module | None:
        if self._is_root(outline.path):
            return self._module_of(outline)
        if (parent := self._parent(outline)) and parent.outline:
            return self._crate_root(parent.outline)
        # A module in between has no file, as it is a block or a macro declares it.
        if any(folder in _TARGET_FOLDERS for folder in outline.path.split("/")[-3:-1]):
            return None  # each file there is a crate, and any of them may use this one
        roots = (self._roots_in(folder) for folder in folders_above(dirname(outline.path)))
        return next((self._module_of(each[0]) for each in roots if each), None)

    def _roots_in(self, folder: str) -> list[Outline]:
        paths = (*(join(folder, name) for name in _ROOT_FILES), *self._roots.get(folder, ()))
        return list(filter(None, map(self.project.outline_at, paths)))

    # The tree of modules.

    def _module_in(self, path: str) -> Module | None:
        outline = self.project.outline_at(path)
        return outline and self._module_of(outline)

    def _module_of(self, outline: Outline) -> Module:
        folder, name = split(outline.path)
        owns_folder = name == "mod.rs" or self._is_root(outline.path)
        return Module(folder if owns_folder else outline.path.removesuffix(".rs"), outline, "rust")

    def _child(self, outline: Outline, name: str) -> Module | None:
        """Unknown if `#[cfg]` chooses among files. A macro may hide the `mod` statement."""
        folder, stem = dirname(outline.path), self._module_of(outline).stem
        written = {each.value[1:] for each in outline.bound(model.EXPORT, name)} or {""}
        found = {self._module_in(relative(folder, path)) for path in written if path}
        if "" in written:
            # A file that `#[path]` names has its own modules beside it.
            is_moved = outline.bound(model.EXPORT, name) and self._mover(outline)
            paths = _files_of(join(folder if is_moved else stem, name))
            found.add(next(filter(None, map(self._module_in, paths)), None))
        child = found.pop() if len(found) == 1 else None
        return child if child and child.outline is not outline else None

    @memoized()
    def _parent(self, outline: Outline) -> Module | None:
        if mover := self._mover(outline):
            return self._module_of(mover)
        folder, name = split(self._module_of(outline).stem)
        usual = filter(None, map(self.project.outline_at, _files_of(folder)))
        files = [*usual, *self._roots_in(folder)]
        files = [each for each in files if each is not outline]
        # A library and a program may share a folder.
        declaring = (each for each in files if each.bound(model.EXPORT, name))
        parent = next(declaring, files[0] if files else None)
        return parent and self._module_of(parent)

    @memoized()
    def _mover(self, outline: Outline) -> Outline | None:
        """The file that names this one in a `#[path]`."""
        stem = model.module_stem(outline.path)
        for user in map(self.project.outline, self.project.snapshot.users(stem)):
            mentions = (ref for ref in user.refs(stem) if ref.receiver == model.WHOLE_MODULE)
            if user.family == "rust" and user is not outline and any(mentions):
                paths = (each.value[1:] for each in user.file.bindings if each.kind == model.EXPORT)
                if outline.path in (relative(dirname(user.path), path) for path in paths):
                    return user
        return None


def _trait_of(member: Symbol) -> str:
    """The trait that the block around a member implements, if any."""
    parent = member.chunk.parent
    return implemented_trait(member.file.chunks[parent].signature) if parent >= 0 else ""


def _files_of(stem: str) -> tuple[str, str]:
    """Where a module's file may lie."""
    return f"{stem}.rs", join(stem, "mod.rs")


def _imported(outline: Outline, name: str) -> list[list[str]]:
    """The paths that a file imports under a name."""
    return [each.value.split(" ")[1:] for each in outline.bound(model.IMPORT, name)]
