"""Gradle's projects, from settings and build scripts in Groovy or Kotlin. No script is run."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join
from typing import NamedTuple

from ...indexer.languages.gradle.literals import LITERALS
from ..deadline import check_deadline
from ..index.gradle_settings import blank, read_settings, without_comments
from ..index.snapshot import Snapshot
from ..manifests.files import folders_with, nearest, text_at
from .model import TEST, Build, BuildModule, Dependency

_PROJECT = re.compile(
    r"""(?<![\w$])project\s*\(\s*(?:path\s*[:=]\s*)?(?:["'](?P<path>[^"'\n]*)["']|(?=\w))"""
    r"|(?<![\w.$])projects\.(?P<accessor>\w+(?:\.\w+)*)"
)
_TESTING = re.compile(r"(?<![A-Za-z])test(?![a-z]|Fixtures\s*\()|[a-z]Test(?![a-z])")
_BUILD_LOGIC = re.compile(r"(?:^|/)(?:buildSrc|build-logic|build-conventions)/")
_LONGEST_HEAD = 200  # characters of a statement that are searched for its configuration


class _Use(NamedTuple):
    """A project that a script names."""

    match: re.Match[str]
    line: int
    blocks: tuple[str, ...]  # what stands before each brace around it
    head: str  # its statement, up to the project


def read(snapshot: Snapshot) -> Build:
    settings = _scripts(snapshot, "settings")
    scripts = _scripts(snapshot, "build")
    roots = {folder: folder for folder in settings}
    members: dict[str, list[str]] = {root: [] for root in roots}
    for folder in scripts:
        members.setdefault(nearest(roots, folder) or "", []).append(folder)
    build = Build()
    for root, folders in members.items():
        projects = _projects(snapshot, root, settings.get(root, ""), folders, scripts)
        build.modules += projects.values()
        _add_dependencies(snapshot, build, root, projects)
    if build.modules:
        _add_shared_logic(snapshot, build, roots)
    return build


def _scripts(snapshot: Snapshot, stem: str) -> dict[str, str]:
    """Their paths, by folder."""
    names = f"{stem}.gradle.kts", f"{stem}.gradle"
    return {each: join(each, name) for name in names for each in folders_with(snapshot, name)}


def _projects(
    snapshot: Snapshot, root: str, settings: str, folders: list[str], scripts: dict[str, str]
) -> dict[str, BuildModule]:
    """One build's, by their Gradle paths. `folders` are those below it that have a script."""
    declared = read_settings(root, text_at(snapshot, settings))
    homes = dict(declared.homes)
    # Settings may include projects in a loop, so every script counts, under its folder's name.
    taken = set(homes.values())
    for folder in (each for each in folders if each not in taken):
        homes.setdefault(":" + folder[len(root) :].strip("/").replace("/", ":"), folder)

    projects = {}
    for path, folder in homes.items():
        own = [declared.scripts.get(path, "")]
        own += (f"{basename(folder)}.gradle{ending}" for ending in (".kts", ""))
        named = (join(folder, name) for name in own if name)
        script = scripts.get(folder) or next(filter(snapshot.file, named), settings)
        path = declared.shown(path)
        if path == ":":
            projects[path] = BuildModule(declared.title or root or ":", root, script, (":",))
        else:
            aliases = path[1:], f"projects.{_accessor(path)}"
            projects[path] = BuildModule(path, folder, script, aliases)
    return {path: each for path, each in projects.items() if each.manifest}


def _accessor(path: str) -> str:
    """`core.dataTest` for `:core:data-test`."""
    return re.sub(r"[-_]+(\w)", lambda found: found[1].upper(), path[1:]).replace(":", ".")


def _add_dependencies(
    snapshot: Snapshot, build: Build, root: str, projects: dict[str, BuildModule]
) -> None:
    accessors = {_accessor(path).lower(): each for path, each in projects.items()}
    if ":" in projects:
        accessors.setdefault(_accessor(f":{projects[':'].name}").lower(), projects[":"])

    def named(match: re.Match[str], origin: str) -> BuildModule | None:
        if match["accessor"]:
            return accessors.get(match["accessor"].lower().removesuffix(".dependencyproject"))
        path = match["path"] or "?"
        return projects.get(path if path[0] == ":" else f"{origin.rstrip(':')}:{path}")

    for origin, module in projects.items():
        if basename(module.manifest).startswith("settings."):
            continue
        for use in _uses(text_at(snapshot, module.manifest)):
            around = " ".join(use.blocks)
            is_declared = re.search(r"\bdependencies\b", f"{around} {use.head}")
            if not is_declared or re.search(r"\bconstraints\b", around):
                continue
            sources = [module]
            if block := _PROJECT.search(around):  # `project(":a") { dependencies { ... } }`
                sources = list(filter(None, [named(block, origin)]))
            elif shared := re.search(r"\b(sub|all)projects\b", around):
                below = (m for p, m in projects.items() if p.startswith(f"{origin.rstrip(':')}:"))
                sources = [each for each in below if each != module or shared[1] == "all"]
            target = named(use.match, origin)
            is_conditional = sources != [module] and re.search(r"\b(?:if|configure)\b", around)
            if target is None or not sources or is_conditional or "configure(" in around:
                build.unread[f"{module.manifest}:{use.line}"] = root
                continue
            scope = TEST if _TESTING.search(f"{_PROJECT.sub('', around)} {use.head}") else ""
            place = module.manifest, use.line
            build.dependencies += (Dependency(each, target, scope, *place) for each in sources)


def _uses(script: str) -> Iterator[_Use]:
    text = without_comments(script)
    bare = LITERALS.sub(lambda found: blank(found[0]), text)
    matches = {each.start(): each for each in _PROJECT.finditer(text)}
    blocks: list[tuple[str, int]] = []  # each with the parentheses that were open before it
    start, line, depth, first_use = 0, 1, 0, len(text)
    for token in re.finditer(r"[{}();\n]|\bprojects?\b", bare) if matches else ():
        check_deadline()
        at, sign = token.start(), token[0]
        line += sign == "\n"
        if at in matches:
            first_use = min(first_use, at)
            head = text[start : min(first_use, start + _LONGEST_HEAD)]
            yield _Use(matches[at], line, tuple(name for name, _ in blocks[-20:]), head)
        elif sign in "()":
            depth = depth + 1 if sign == "(" else max(0, depth - 1)
        elif sign == "{":
            blocks.append((text[max(start, at - _LONGEST_HEAD) : at], depth))
            start, depth, first_use = at + 1, 0, len(text)
        elif sign == "}":
            depth = blocks.pop()[1] if blocks else 0
            start, first_use = at + 1, len(text)
        elif sign in ";\n" and not depth and not bare[max(0, at - 4) : at].rstrip().endswith(","):
            start, first_use = at + 1, len(text)


def _add_shared_logic(snapshot: Snapshot, build: Build, roots: dict[str, str]) -> None:
    """Plugins and applied scripts add dependencies too, but only Gradle knows to which project."""
    own = {each.manifest for each in build.modules}
    for path in snapshot.paths:
        is_script = path.endswith((".gradle", ".gradle.kts"))
        logic = path.endswith((".kt", ".kts", ".gradle", ".groovy")) and _BUILD_LOGIC.search(path)
        if (is_script or logic) and path not in own and not basename(path).startswith("settings."):
            uses = (use for use in _uses(text_at(snapshot, path)) if use.match["path"])
            if use := next(uses, None):
                folder = path[: logic.start()] if logic else dirname(path)
                build.unread[f"{path}:{use.line}"] = nearest(roots, folder) or ""
