"""Rust's modules follow the tree of files, and Cargo.toml names the crates."""

from posixpath import basename, dirname, join, split

from .....indexer.extract.references import model
from ....index.snapshot import Symbol
from ....manifests.cargo import crate_of, crates
from ....manifests.files import relative
from ...family import Family, per_snapshot
from ...memo import memoized
from ...outline import Outline, folders_above, grouped
from ...rules import words
from ...values import External, Module, Named, Value

_STANDARD = words("std core alloc")
_ROOT_FILES = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches")


class RustModules(Family):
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

    def wildcards(self, outline: Outline) -> list[Value]:
        """An included file sees all that the module around it does."""
        own = [self._module_of(outline)] if self._includer(outline) else []
        return [*own, *super().wildcards(outline)]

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

    # Privacy.

    @memoized(True)
    def _is_below(self, inner: Outline, outer: Outline) -> bool:
        """Whether a module may lie within another. One without a known parent may."""
        inner, outer = self._includer(inner) or inner, self._includer(outer) or outer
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
            return External(is_outside=True)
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
        if includer := self._includer(outline):
            return self._crate_root(includer)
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
        outline = self._includer(outline) or outline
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
            paths = _files_of(join(folder if is_moved else stem, name.removeprefix("r#")))
            usual = next(filter(None, map(self._module_in, paths)), None)
            found.update([usual] if usual or not found else [])
        child = found.pop() if len(found) == 1 else None
        return child if child and child.outline is not outline else None

    @memoized()
    def _parent(self, outline: Outline) -> Module | None:
        if includer := self._includer(outline):
            return self._parent(includer)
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

    def _mover(self, outline: Outline) -> Outline | None:
        """The file that names this one in a `#[path]`."""
        return self._named_by(outline, model.EXPORT)

    def _includer(self, outline: Outline) -> Outline | None:
        """The file that names this one in an `include!`."""
        return self._named_by(outline, model.IMPORT_ALL)

    @memoized()
    def _named_by(self, outline: Outline, kind: str) -> Outline | None:
        for user in self._naming_files(model.module_stem(outline.path)):
            paths = (each.value[1:] for each in user.file.bindings if each.kind == kind)
            is_named = outline.path in (relative(dirname(user.path), path) for path in paths)
            if is_named and user is not outline:
                return user
        return None

    @memoized([])
    def _naming_files(self, stem: str) -> list[Outline]:
        """Those that hold a path to some file of this name."""
        users = (each for each in self.project.snapshot.users(stem) if each.language == "rust")
        return [
            user
            for user in map(self.project.outline, users)
            if any(ref.receiver == model.WHOLE_MODULE for ref in user.refs(stem))
        ]


def _files_of(stem: str) -> tuple[str, str]:
    """Where a module's file may lie."""
    return f"{stem}.rs", join(stem, "mod.rs")


def _imported(outline: Outline, name: str) -> list[list[str]]:
    """The paths that a file imports under a name."""
    return [each.value.split(" ")[1:] for each in outline.bound(model.IMPORT, name)]
