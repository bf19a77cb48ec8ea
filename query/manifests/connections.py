"""Which of a joined snapshot's repositories each one's code can use.

A repository uses those inside it, those that offer a package which it depends on, and those that
a path in one of its manifests leads into.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from posixpath import basename, dirname, splitext

from ..index.snapshot import Snapshot
from . import cargo, gomod, npm
from .files import once, read_json, read_toml, read_yaml, relative, string, strings, table, text_at

MOST_CHARACTERS = 200_000  # of a manifest that is searched rather than parsed

# From a manifest's path: the packages that it offers, and those that it depends on.
Names = tuple[Iterable[str], Iterable[str]]
Reader = Callable[[Snapshot, str], Names]

_REQUIREMENT = re.compile(r"[\w.-]*")
_PATH_UP = re.compile(r"(?<![\w./\\])\.\.[/\\][\w./\\@-]*")


def _npm(snapshot: Snapshot, path: str) -> Names:
    package = npm.packages(snapshot)[dirname(path)]
    return [package.name], package.dependencies


def _cargo(snapshot: Snapshot, path: str) -> Names:
    crates = cargo.crates(snapshot)
    if (crate := crates.get(dirname(path))) is None:
        return (), ()
    homes = crate.dependencies.values()
    return [crate.name], [
        crates[home].name for home in homes if home in crates and home is not None
    ]


def _go(snapshot: Snapshot, path: str) -> Names:
    module = gomod.modules(snapshot).get(dirname(path))
    return ([module.name], [*module.requires, *module.local]) if module else ((), ())


def _pub(snapshot: Snapshot, path: str) -> Names:
    manifest = read_yaml(snapshot, path)
    needs = table(manifest, "dependencies") | table(manifest, "dev_dependencies")
    return [string(manifest, "name")], needs


def _composer(snapshot: Snapshot, path: str) -> Names:
    manifest = read_json(snapshot, path)
    return [string(manifest, "name")], table(manifest, "require") | table(manifest, "require-dev")


def _pyproject(snapshot: Snapshot, path: str) -> Names:
    manifest = read_toml(snapshot, path)
    project, poetry = table(manifest, "project"), table(manifest, "tool", "poetry")
    lists = [project.get("dependencies"), project.get("optional-dependencies")]
    needs = [*strings([*lists, manifest.get("dependency-groups")]), *table(manifest, "packages")]
    for group in (poetry, *table(poetry, "group").values()):
        needs += table(group, "dependencies") | table(group, "dev-dependencies")
    names = (match[0] for each in needs if (match := _REQUIREMENT.match(each)))
    return [string(project, "name"), string(poetry, "name")], names


def _searched(offers: str, needs: str) -> Reader:
    """For a manifest that is a program, or has no parser here. Each pattern has one group."""

    def read(snapshot: Snapshot, path: str) -> Names:
        text = text_at(snapshot, path)[:MOST_CHARACTERS]
        return (re.findall(offers, text) if offers else ()), re.findall(needs, text)

    return read


def _maven(snapshot: Snapshot, path: str) -> Names:
    text, artifact = text_at(snapshot, path), r"<artifactId>\s*([\w.-]+)"
    own = re.findall(artifact, text.rpartition("</parent>")[2])[:1]
    return own, re.findall(artifact, text)


def _dotnet(snapshot: Snapshot, path: str) -> Names:
    read = _searched(r"<(?:PackageId|AssemblyName)>([\w.-]+)", r'Reference Include="([\w.-]+)"')
    offers, needs = read(snapshot, path)
    return [*offers, *([splitext(basename(path))[0]] if path.endswith("proj") else [])], needs


_PYTHON_NAME = r"""\bname ?= ?["']?([\w.-]+)"""
_PYTHON_NEED = (
    r"""(?m)(?:^[ \t]*+["']?|[\[,][ \t]*+["']|#egg=)([\w.-]++)[ \t]*+(?:[\[<>=~!@;"'#]|$)"""
)
_GRADLE_NAME = r"""(?:rootProject\.name|artifactId|ARTIFACT_ID) ?= ?["']?([\w.-]+)"""
_GRADLE_NEED = r"""(?:["'][\w-]++\.[\w.-]++:|", name = ")([\w.-]+)"""
# By file name: the registry within which names are compared, and the reader.
_READERS: dict[str, tuple[str, Reader]] = {
    r"package\.json": ("npm", _npm),
    r"Cargo\.toml": ("cargo", _cargo),
    r"go\.mod": ("go", _go),
    r"pubspec\.yaml": ("pub", _pub),
    r"composer\.json": ("composer", _composer),
    r"pyproject\.toml|Pipfile": ("pypi", _pyproject),
    r"setup\.(?:py|cfg)": ("pypi", _searched(_PYTHON_NAME, _PYTHON_NEED)),
    r".*requirements.*\.(?:txt|in)": ("pypi", _searched("", _PYTHON_NEED)),
    r"pom\.xml": ("maven", _maven),
    r".+\.gradle(?:\.kts)?|gradle\.properties|.+\.versions\.toml": (
        "maven",
        _searched(_GRADLE_NAME, _GRADLE_NEED),
    ),
    r".+\.[cf]sproj|Directory\.\w+\.props": ("nuget", _dotnet),
    r".+\.gemspec|Gemfile": (
        "gem",
        _searched(r"""\.name *= *["']([\w.-]+)""", r"""(?:\bgem|_dependency)[ (]["']([\w.-]+)"""),
    ),
    r"Package\.swift": (
        "swift",
        _searched(r'Package\(\s*name: "([\w.-]+)', r'(?:/|package: ")([\w-]++)(?:\.git)?"'),
    ),
    r"CMakeLists\.txt": (
        "cmake",
        _searched(r"(?i)\bproject ?\(\s*([\w-]+)", r"(?i)\bfind_package ?\(\s*([\w-]+)"),
    ),
    # These connect only by their paths.
    r"[jt]sconfig.*\.json|go\.work|pnpm-workspace\.yaml|Makefile|build\.zig\.zon": (
        "",
        lambda snapshot, path: ((), ()),
    ),
}
_MANIFEST = re.compile("|".join(f"({name})" for name in _READERS))


@once
def reaches(snapshot: Snapshot) -> dict[str, frozenset[str]]:
    """For each prefix in `parts`: itself, and those that it uses, directly or not."""
    uses, found = _uses(snapshot), {}
    for prefix in snapshot.parts:
        reached = [prefix]
        for each in reached:
            reached += uses[each].difference(reached)
        found[prefix] = frozenset(reached)
    return found


def _uses(snapshot: Snapshot) -> dict[str, set[str]]:
    uses: dict[str, set[str]] = {prefix: set() for prefix in snapshot.parts}
    offered: defaultdict[str, set[str]] = defaultdict(set)
    needed: set[tuple[str, str]] = set()
    for prefix, path, registry, read in _manifests(snapshot):
        offers, needs = read(snapshot, path)
        for name in filter(None, offers):
            offered[_key(registry, name)].add(prefix)
        needed.update((prefix, _key(registry, name)) for name in needs)
        uses[prefix].update(_led_into(snapshot, path))
    for prefix, package in needed:
        if prefix not in offered[package]:
            uses[prefix] |= offered[package]
    packages = set().union(*offered.values())
    for prefix in filter(None, snapshot.parts):
        holder = snapshot.prefix_of(prefix[:-1])
        uses[holder].add(prefix)
        # A submodule that is no package of its own is built as a part of what holds it.
        listed = re.findall(r"(?m)^[ \t]*path ?= ?(.*)", text_at(snapshot, f"{holder}.gitmodules"))
        if prefix not in packages and prefix[len(holder) : -1] in listed:
            uses[prefix].add(holder)
    return uses


def _manifests(snapshot: Snapshot) -> Iterator[tuple[str, str, str, Reader]]:
    """Without those among tests, whose names are made up."""
    readers = list(_READERS.values())
    for path in snapshot.paths:
        match = _MANIFEST.fullmatch(path, path.rfind("/") + 1)
        if match and match.lastindex and (file := snapshot.file(path)) and "test" not in file.tags:
            yield snapshot.prefix_of(path), path, *readers[match.lastindex - 1]


def _led_into(snapshot: Snapshot, path: str) -> Iterator[str]:
    for written in _PATH_UP.findall(text_at(snapshot, path)[:MOST_CHARACTERS]):
        target = relative(dirname(path), written)
        prefix = snapshot.prefix_of(f"{target}/")
        # A folder of clones is no project, and to reach it would be to reach them all.
        if target.partition("/")[0] != ".." and snapshot.parts[prefix].repo.is_git:
            yield prefix


def _key(registry: str, name: str) -> str:
    """Registries differ on case, and on which separators are the same."""
    return f"{registry} {name.lower().replace('_', '-').replace('.', '-')}"
