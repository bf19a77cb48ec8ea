"""Where a repository's programs start. Nothing calls these, so no rank can bring them up."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname

from ...indexer.languages import CALLABLE_KINDS, is_code
from ..index.snapshot import File, Snapshot, Symbol
from ..manifests.files import folders_with, read_json, read_toml, relative, strings, table

# For programs that start at the top of a file.
_START_FILE = re.compile(r"main\.(?:py|[cm]?[jt]sx?|rb|php|swift|lua)|__main__\.py|Program\.cs")
_ACTIVITY = re.compile(r"<activity\s[^>]*?android:name=\"[\w.]*?(\w+)\"[^>]*(?<!/)>")


def entry_points(snapshot: Snapshot, files: Sequence[File]) -> list[File]:
    """Those among `files`, in their order."""
    named = (each for name in ("main", "Main") for each in snapshot.definitions(name))
    paths = {each.file.path for each in named if _is_main(each)}
    paths.update(_commands(snapshot), _launched(snapshot))
    return [
        file
        for file in files
        if is_code(file.language)
        and (file.path in paths or _START_FILE.fullmatch(basename(file.path)) or _is_marked(file))
    ]


def _is_main(symbol: Symbol) -> bool:
    """An object's method of that name starts no program."""
    chunk = symbol.chunk
    is_static = "static" in " ".join((*chunk.annotations, chunk.signature)).lower()
    return chunk.kind in CALLABLE_KINDS and (chunk.qualified == "main" or is_static)


def _is_marked(file: File) -> bool:
    return file.language == "swift" and bool(re.search(r"^@main\b", file.text, re.MULTILINE))


def _commands(snapshot: Snapshot) -> Iterator[str]:
    """The paths that may be meant by the commands which packages install."""
    for folder in folders_with(snapshot, "package.json"):
        manifest = read_json(snapshot, relative(folder, "package.json"))
        yield from (relative(folder, each) for each in strings(manifest.get("bin")))
    for folder in folders_with(snapshot, "pyproject.toml"):
        manifest = read_toml(snapshot, relative(folder, "pyproject.toml"))
        scripts = table(manifest, "project", "scripts") | table(
            manifest, "tool", "poetry", "scripts"
        )
        for target in strings(scripts):
            module = target.partition(":")[0].strip().replace(".", "/")
            for path in (f"{module}.py", f"{module}/__init__.py"):
                yield from (relative(folder, path), relative(folder, f"src/{path}"))


def _launched(snapshot: Snapshot) -> Iterator[str]:
    """The files of the activities with which Android apps open."""
    for manifest in snapshot.files:
        if "manifest" in manifest.tags and "test" not in manifest.tags:
            for activity in re.split(r"(?=<activity\s)", manifest.text):
                if "LAUNCHER" in activity and (found := _ACTIVITY.match(activity)):
                    paths = (each.file.path for each in snapshot.definitions(found[1]))
                    yield from (p for p in paths if p.startswith(dirname(manifest.path)))
