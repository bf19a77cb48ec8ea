"""Rust. Modules follow the tree of files, and Cargo.toml names the crates."""

import re
from posixpath import basename, dirname, join, split

from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, per_snapshot
from ..outline import Outline, folders_above, owner_name
from ..rules import words
from ..values import External, Module, Named, Value

_CRATE_NAME = re.compile(r'^\[(?:package|lib)\][^\[]*?^name\s*=\s*"([^"]+)"', re.MULTILINE)
_DEPENDENCY = re.compile(r'^([\w-]+)(?:\.workspace|\s*=\s*(?:\{|"[\d^~=]))', re.MULTILINE)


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
            return self._crate_root(own, outline)
        if found := self.submodule(own, name, None):
            return found
        if name in self._crates:
            return self._module(self._crates[name])
        return External() if name in self._dependencies else None

    def submodule(self, module: Module, name: str, found: Value) -> Value:
        if name == "super":
            return self._module(dirname(module.stem))
        submodule = self._module(join(module.stem, name))
        if submodule and isinstance(found, Named):
            # A module and a function may share a name, as in `pub use spawn::spawn`.
            return Named(found.symbols, None, submodule)
        return submodule or found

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

    def _module(self, stem: str) -> Module | None:
        paths = (f"{stem}.rs", *(join(stem, name) for name in ("mod.rs", "lib.rs", "main.rs")))
        return next(filter(None, (self.module_at(path, stem) for path in paths)), None)

    def _module_of(self, outline: Outline) -> Module:
        folder, name = split(outline.path)
        is_root = name in ("mod.rs", "lib.rs", "main.rs") or self._holds_crates(folder)
        return Module(folder if is_root else outline.path.removesuffix(".rs"), outline, "rust")

    def _holds_crates(self, folder: str) -> bool:
        """Whether each file in the folder is a crate of its own."""
        is_special = basename(folder) in ("tests", "examples", "benches", "bin")
        return is_special and not self._module(folder)

    def _crate_root(self, own: Module, outline: Outline) -> Module | None:
        for folder in folders_above(dirname(outline.path)):
            if self._holds_crates(folder):
                return own if folder == own.stem else None
            for root in ("lib.rs", "main.rs"):
                if found := self.module_at(join(folder, root), folder):
                    return found
        return None

    @per_snapshot
    def _crates(self) -> dict[str, str]:
        found = self.manifests("Cargo.toml", _CRATE_NAME)
        return {name.replace("-", "_"): join(folder, "src") for name, folder in found}

    @per_snapshot
    def _dependencies(self) -> set[str]:
        found = self.manifests("Cargo.toml", _DEPENDENCY)
        return {"std", "core", "alloc"} | {name.replace("-", "_") for name, _ in found}
