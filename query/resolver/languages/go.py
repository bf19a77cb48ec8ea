"""Go. A package is a folder, and go.mod gives the import path of the folders below it."""

from posixpath import dirname, join

from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ...manifests.files import nearest
from ...manifests.gomod import modules
from ..family import Family, Resolve, per_snapshot
from ..outline import Outline
from ..values import External, Package, Type, Value, symbols_of


class Go(Family):
    packages = open_types = partial_types = structural = True
    fields_override = False
    implicit_calls = ("String", "Error")

    @classmethod
    def package_name(cls, path: str, namespaces: list[str]) -> str:
        """A folder's external tests are a package of their own."""
        suffix = "_test" if "".join(namespaces).endswith("_test") else ""
        return f"/{dirname(path)}/{suffix}"

    def find_module(self, specifier: str, origin: Outline) -> Value:
        own = nearest(modules(self.project.snapshot), dirname(origin.path))
        # Several modules may have one name, as copies of an example do.
        roots = self._modules | (own.local | {own.name: own.folder} if own else {})
        parts = specifier.split("/")
        for end in range(len(parts), 0, -1):
            if (name := "/".join(parts[:end])) in roots:
                return Package((f"/{join(roots[name], *parts[end:]).rstrip('/')}/",))
        if own or "." not in parts[0]:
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

    def may_mean(self, ref: Ref, target: Symbol) -> bool | None:
        """A receiver that is a single name may be a package."""
        return True if ref.receiver.isidentifier() else None

    def may_implement(self, type: Type, foreign: str) -> bool:
        """Nothing declares an interface, so we go by how the names of interfaces usually end."""
        return foreign.endswith(("er", "or", "Interface", "Conn", "Context"))
