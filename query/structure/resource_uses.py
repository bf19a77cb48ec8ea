"""Which resource a reference means, given that each Gradle module has an `R` class of its own."""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname, join
from typing import NamedTuple

from ...indexer.extract.references.compounds import FRAME
from ...indexer.extract.references.model import IMPORT, IMPORT_ALL, MODULE, Ref
from ...indexer.languages import family_of
from ...indexer.languages.xml.names import TYPES
from ..deadline import check_deadline
from ..index.gradle_settings import without_comments
from ..index.snapshot import File, Snapshot, Symbol
from ..manifests.files import nearest, once, text_at
from .model import BuildModule
from .modules import module_graph
from .resources import resources_named, type_of

_NAMESPACE = re.compile(r"""\bnamespace\s*[=(]?\s*["']([\w.]+)["']""")
_PACKAGE = re.compile(r"""<manifest\b[^>]*?\spackage\s*=\s*["']([\w.]+)""")
_MANIFESTS = ("src/main/AndroidManifest.xml", "AndroidManifest.xml")
_LIBRARIES = ("android.", "androidx.", "com.google.android.material.")


class Meaning(NamedTuple):
    symbols: Sequence[Symbol]  # none for a resource of a library, or one that is missing
    is_certain: bool = True


def resource_meant(snapshot: Snapshot, file: File, ref: Ref) -> Meaning | None:
    """None if the reference is not written as one to a resource."""
    if file.language != "xml" and family_of(file.language) != "jvm":
        return None
    steps = _full_name(snapshot, file, ref)
    if len(steps) < 3 or steps[-3] != "R" or steps[-2] not in TYPES:
        return None
    package, own = ".".join(steps[:-3]), nearest(_modules(snapshot), dirname(file.path))
    key = "resource", own, package, steps[-2], steps[-1]
    return snapshot.memo(key, lambda: _meaning(snapshot, own, package, *steps[-2:]))


def uses_of(
    snapshot: Snapshot, resources: Sequence[Symbol]
) -> Iterator[tuple[File, Ref, Symbol | None]]:
    """Each use, with the resource that it means, or None if it only may mean one."""
    wanted = set(resources)
    for name in dict.fromkeys(each.chunk.name for each in resources):
        for file in snapshot.users(name):
            check_deadline()
            imports = _imports(snapshot, file).items()
            for used in dict.fromkeys([name, *(k for k, path in imports if path[-1] == name)]):
                for ref in file.refs_named(used):
                    meant, is_certain = resource_meant(snapshot, file, ref) or Meaning(())
                    if hit := next((each for each in meant if each in wanted), None):
                        yield file, ref, hit if is_certain else None


def _full_name(snapshot: Snapshot, file: File, ref: Ref) -> list[str]:
    """Its steps, with an imported name replaced by what it stands for."""
    # In a lambda, a step says that the name before it may be a member of the receiver.
    steps = (step for step in ref.receiver.split() if not step.startswith(FRAME))
    first, *rest = *steps, ref.name
    if first == MODULE:
        return rest
    imports = _imports(snapshot, file)
    if not rest and first not in imports:
        for wildcard in (path for name, path in imports.items() if name.startswith("*")):
            if resources_named(snapshot, first, wildcard[-1]):
                return [*wildcard, first]
    return [*imports.get(first, [first]), *rest]


def _imports(snapshot: Snapshot, file: File) -> dict[str, list[str]]:
    """Those that lead through a class `R`, by the name that they bind. A wildcard's has a `*`."""

    def read() -> dict[str, list[str]]:
        found = {}
        for each in file.bindings:
            if each.kind in (IMPORT, IMPORT_ALL) and "R" in (path := each.value.split(" ")[1:]):
                found[each.name if each.kind == IMPORT else f"*{each.value}"] = path
        return found

    return snapshot.memo(("imports of R", file), read)


@once
def _modules(snapshot: Snapshot) -> dict[str, BuildModule]:
    """Gradle's, by folder."""
    return {m.folder: m for m in module_graph(snapshot).modules if ".gradle" in m.manifest}


@once
def _namespaces(snapshot: Snapshot) -> dict[BuildModule, str]:
    """The package of each module's `R`, where it is written out."""
    found = {}
    for module in _modules(snapshot).values():
        manifests = (text_at(snapshot, join(module.folder, each)) for each in _MANIFESTS)
        written = _NAMESPACE.search(without_comments(text_at(snapshot, module.manifest)))
        if written := written or next(filter(None, map(_PACKAGE.search, manifests)), None):
            found[module] = written[1]
    return found


def _visible(snapshot: Snapshot, module: BuildModule) -> list[BuildModule]:
    """A module and all that it depends on, the nearest first."""
    graph = module_graph(snapshot)

    def find() -> list[BuildModule]:
        return [module, *(e.module for e in graph.reach(module, "forward", len(graph.modules)))]

    return snapshot.memo(("visible modules", module), find)


def _meaning(
    snapshot: Snapshot, own: BuildModule | None, package: str, type: str, name: str
) -> Meaning:
    named = [each for each in resources_named(snapshot, name) if type_of(each) == type]
    homes: dict[BuildModule | None, list[Symbol]] = {}
    for each in named:
        homes.setdefault(nearest(_modules(snapshot), dirname(each.file.path)), []).append(each)
    namespaces = _namespaces(snapshot)
    if package not in namespaces.values() and f"{package}.".startswith(_LIBRARIES):
        return Meaning(())
    if own is None:
        return Meaning(homes.get(None) or named, None in homes)
    visible = _visible(snapshot, own)
    if package:
        owners = (each for each in (*visible, *namespaces) if namespaces.get(each) == package)
        if owner := next(owners, None):
            visible = _visible(snapshot, owner)
        else:  # the package is a library's, or that of a module whose script computes it
            unnamed = [each for each in homes if each and each not in namespaces]
            likely = [each for each in unnamed if each in visible]
            found = [symbol for each in likely or unnamed for symbol in homes[each]]
            return Meaning(found, len(likely) == 1)
    if home := next((each for each in visible if each in homes), None):
        return Meaning(homes[home])
    # A dependency that was not followed may bring it in.
    return Meaning(named if module_graph(snapshot).unread_around(own) else (), False)
