"""The modules of Maven and .NET, whose project files are XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename, dirname, join, splitext
from xml.etree.ElementTree import Element

from ..index.snapshot import Snapshot
from ..manifests.files import folders_with, nearest, relative
from ..manifests.xml import read_xml
from .model import TEST, Build, BuildModule, Dependency, line_of

_DOTNET_PROJECTS = (".csproj", ".fsproj", ".vbproj")
_DOTNET_SHARED = ("Directory.Build.props", "Directory.Build.targets")
_TEST_PACKAGES = ("microsoft.net.test.sdk", "xunit", "xunit.v3", "nunit", "mstest", "tunit")
_OWN_FOLDER = re.compile(r"^\$\(MSBuildThisFileDirectory\)[\\/]?")
_MOST_PARENTS = 20


def _parse(snapshot: Snapshot, path: str, build: Build) -> Element:
    """Empty if it cannot be read."""
    root = read_xml(snapshot, path)
    if root is None:
        build.add_unreadable(snapshot, [path])
        return Element("")
    return root


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def read_maven(snapshot: Snapshot) -> Build:
    build = Build()
    poms: dict[BuildModule, Element] = {}
    by_artifact: defaultdict[str, list[BuildModule]] = defaultdict(list)
    for folder in folders_with(snapshot, "pom.xml"):
        pom = _parse(snapshot, path := join(folder, "pom.xml"), build)
        if name := _text(pom, "artifactId"):
            group = _text(pom, "groupId") or _text(pom, "parent/groupId")
            poms[module := BuildModule(name, folder, path, (f"{group}:{name}", f":{name}"))] = pom
            by_artifact[name].append(module)

    def named(element: Element, origin: BuildModule) -> BuildModule | None:
        group, name = _text(element, "groupId"), _text(element, "artifactId")
        # A group that is a property is nearly always the project's own.
        fitting = [m for m in by_artifact[name] if "$" in group or f"{group}:{name}" in m.aliases]
        return max(fitting, key=lambda each: _shared(each.folder, origin.folder), default=None)

    def lineage(module: BuildModule | None) -> Iterator[BuildModule]:
        for _ in range(_MOST_PARENTS):
            if module:
                yield module
                parent = poms[module].find("parent")
                module = None if parent is None else named(parent, module)

    build.modules += poms
    for module in poms:
        line = list(dict.fromkeys(lineage(module)))
        if len(line) > 1:
            place = module.manifest, line_of(snapshot, module.manifest, "<parent>")
            build.dependencies.append(Dependency(module, line[1], "parent", *place))
        managed = {
            _text(each, "artifactId"): _text(each, "scope")
            for holder in reversed(line)
            for each in poms[holder].findall("dependencyManagement/dependencies/dependency")
        }
        for holder in line:  # a module inherits its parents' dependencies
            for prefix, usual in (("", ""), ("profiles/profile/", "profile")):
                for each in poms[holder].findall(f"{prefix}dependencies/dependency"):
                    name = _text(each, "artifactId")
                    target = named(each, holder)
                    if target is None and "$" not in name:
                        continue
                    number = line_of(snapshot, holder.manifest, "<dependencies>", f">{name}<")
                    if target is None:
                        build.unread[f"{holder.manifest}:{number}"] = line[-1].folder
                        continue
                    scope = _text(each, "scope") or managed.get(name, "")
                    scope = usual if scope in ("", "compile") else scope
                    edge = Dependency(module, target, scope, holder.manifest, number)
                    build.dependencies.append(edge)
    return build


def _shared(folder: str, other: str) -> int:
    pairs = zip(folder.split("/"), other.split("/"), strict=False)
    return next((at for at, (a, b) in enumerate([*pairs, (0, 1)]) if a != b), 0)


def read_dotnet(snapshot: Snapshot) -> Build:
    paths = [path for path in snapshot.paths if path.endswith(_DOTNET_PROJECTS)]
    modules = {p: BuildModule(splitext(basename(p))[0], dirname(p), p) for p in paths}
    by_path = {path.lower(): each for path, each in modules.items()}  # as on Windows
    by_file: defaultdict[str, list[BuildModule]] = defaultdict(list)
    for path, module in by_path.items():
        by_file[basename(path)].append(module)
    shared = [
        {folder: join(folder, name) for folder in folders_with(snapshot, name)}
        for name in (_DOTNET_SHARED if paths else ())
    ]
    build = Build(list(modules.values()))
    for module in modules.values():
        files = [module.manifest, *filter(None, (nearest(each, module.folder) for each in shared))]
        scope = TEST if _is_test_project(_parse(snapshot, module.manifest, build)) else ""
        for path in files:
            for written, is_conditional in _references(_parse(snapshot, path, build)):
                # A plain path starts at the project, even if a shared file holds it.
                start = dirname(path) if _OWN_FOLDER.match(written) else module.folder
                full = relative(start, _OWN_FOLDER.sub("", written)).lower()
                namesakes = by_file[basename(full).rpartition(")")[2]] if "$(" in full else []
                target = by_path.get(full) or (namesakes[0] if len(namesakes) == 1 else None)
                line = line_of(snapshot, path, "<ProjectReference", written)
                if target and not (is_conditional and path != module.manifest):
                    build.dependencies.append(Dependency(module, target, scope, path, line))
                else:
                    build.unread[f"{path}:{line}"] = ""
    return build


def _references(project: Element) -> Iterator[tuple[str, bool]]:
    """Each path as it is written, and whether a condition guards it."""
    for group in project.iter("ItemGroup"):
        for each in group.findall("ProjectReference"):
            is_conditional = "Condition" in group.attrib or "Condition" in each.attrib
            paths = filter(None, map(str.strip, each.get("Include", "").split(";")))
            yield from ((path, is_conditional) for path in paths)


def _is_test_project(project: Element) -> bool:
    packages = (each.get("Include", "").lower() for each in project.iter("PackageReference"))
    is_marked = _text(project, ".//IsTestProject").lower() == "true"
    return is_marked or any(each in _TEST_PACKAGES for each in packages)
