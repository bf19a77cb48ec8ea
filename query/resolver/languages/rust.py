"""Rust. Modules follow the tree of files, and Cargo.toml names the crates."""

from posixpath import basename, dirname, join, split

from ....indexer.extract.references import model
from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ...manifests.cargo import crate_of, crates
from ...manifests.files import relative
from ..family import Family, Resolve, per_snapshot
from ..memo import memoized
from ..outline import Outline, folders_above, grouped, owner_name
from ..rules import words
from ..values import External, Module, Named, Value

_STANDARD = words("std core alloc")
_ROOT_FILES = ("lib.rs", "main.rs")


class Rust(Family):
    open_types = detached_bases = structural = functions_as_members = True
    reexports_wildcards = objects_are_modules = separate_fields = True
    fields_override = False
    paths_start = "scope"
    vague_types = Family.vague_types | words("Box Arc Rc Pin RefMut MutexGuard Cow")
    takes_element = Family.takes_element | words("unwrap expect")
    keeps_elements = Family.keeps_elements | words("iter iter_mut into_iter as_ref as_mut map_err")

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
        """A module hides no function of its name that a wildcard brings in."""
        if isinstance(found, Module) and ref.role == "call" and not ref.receiver:
            return self.first_member(self.wildcards(outline), ref.name)
        return None

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        """`Holder::f` must name the target's type, an alias, or a type with the target's trait."""
        if self.is_macro(target):
            return ref.role == "import"
        holder = ref.receiver.rpartition(" ")[2]
        if len(holder) <= 2 or not holder[0].isupper() or holder.isupper():
            return None
        owner = self.types.owner(target)
        if holder == owner_name(target) or (owner and owner.kind == "trait"):
            return True
        return any(s.chunk.kind == "type_alias" for s in self.project.definitions(holder, "rust"))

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
        holds_crates = basename(folder) in ("tests", "examples", "benches", "bin")
        return holds_crates and not any(map(self.project.snapshot.file, _files_of(folder)))

    @memoized()
    def _crate_root(self, outline: Outline) -> Module | None:
        if self._is_root(outline.path):
            return self._module_of(outline)
        if (parent := self._parent(outline)) and parent.outline:
            return self._crate_root(parent.outline)
        # A module in between has no file, as it is a block or a macro declares it.
        roots = (self._roots_in(folder) for folder in folders_above(dirname(outline.path)))
        is_shared = not {"tests", "examples", "benches"}.isdisjoint(outline.path.split("/")[-3:-1])
        return (
            None if is_shared else next((self._module_of(each[0]) for each in roots if each), None)
        )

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


def _files_of(stem: str) -> tuple[str, str]:
    """Where a module's file may lie."""
    return f"{stem}.rs", join(stem, "mod.rs")


def _imported(outline: Outline, name: str) -> list[list[str]]:
    """The paths that a file imports under a name."""
    return [each.value.split(" ")[1:] for each in outline.bound(model.IMPORT, name)]
