"""Android's resources as symbols, named as code names them: `R.string.title`.

Values and ids are chunks. A layout or the like is named by its path, which extraction never sees,
so its symbol is made here.
"""

import re
from functools import cached_property

from ...indexer.extract.model import DEFINITION, Chunk
from ...indexer.languages.xml.names import RESOURCE, TYPES, field_of, qualified_name
from ...indexer.source.roles import is_translation
from ..index.snapshot import File, Snapshot, Symbol
from ..manifests.files import once

_FILE = re.compile(r"(?:^|/)res/([a-z]+)(?:-[^/]+)?/(\w+)\.[^/]+$")
_WRITTEN = re.compile(r"(?:@\+?|\?)(\w+)/([\w.]+)|(?:[\w.]+\.)?R\.(\w+)\.([\w.]+)")


class FileResource(Symbol):
    """A whole file. Its index lies just past the file's chunks."""

    @cached_property
    def chunk(self) -> Chunk:  # pyright: ignore[reportIncompatibleMethodOverride]
        found = _FILE.search(self.file.path)
        assert found
        type, name = found.groups()
        return Chunk(
            *(1, max(1, self.file.line_count), 1, RESOURCE, name, qualified_name(type, name)),
            signature=f"@{type}/{name}",
            tags=(RESOURCE,),
        )


def file_resource(file: File) -> Symbol | None:
    found = _FILE.search(file.path) if file.has_text and file.chunks else None
    return FileResource(file, len(file.chunks)) if found and found[1] in TYPES else None


def is_resource(symbol: Symbol) -> bool:
    return RESOURCE in symbol.chunk.tags and symbol.chunk.role == DEFINITION


def type_of(resource: Symbol) -> str:
    return resource.chunk.qualified.split(".")[1]


def resources_in(file: File) -> list[Symbol]:
    indexes = range(len(file.chunks) if file.language == "xml" else 0)
    inside = (Symbol(file, index) for index in indexes)
    return [*filter(None, [file_resource(file)]), *filter(is_resource, inside)]


def resources_named(snapshot: Snapshot, name: str, type: str = "") -> list[Symbol]:
    """Of any type unless one is given. Those of a folder with no qualifier come first."""
    name = field_of(name)
    files = (snapshot.file(path) for path in _files_by_name(snapshot).get(name, ()))
    found = [*filter(None, (file and file_resource(file) for file in files))]
    defined = (each for each in snapshot.definitions(name) if each.file.language == "xml")
    found += filter(is_resource, defined)
    return sorted((each for each in found if type in ("", type_of(each))), key=_plainest)


def _plainest(symbol: Symbol) -> tuple[bool, bool, bool, str]:
    path = symbol.file.path
    folder = path.rpartition("/")[0].rpartition("/")[2]
    return is_translation(path), "-" in folder, "/main/" not in f"/{path}", path


@once
def _files_by_name(snapshot: Snapshot) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in snapshot.paths:
        if "res/" in path and (match := _FILE.search(path)):
            found.setdefault(match[2], []).append(path)
    return found


def resources_written(snapshot: Snapshot, text: str) -> list[Symbol]:
    """Those that `R.string.x` or `@string/x` names; none for any other text."""
    found = _WRITTEN.fullmatch(text.strip("`"))
    if found is None:
        return []
    return resources_named(snapshot, found[2] or found[4], found[1] or found[3])


def are_variants(symbols: list[Symbol]) -> bool:
    """Whether they are one value of one module, for several qualifiers or source sets."""
    distinct = {(each.chunk.qualified, each.file.path.rpartition("src/")[0]) for each in symbols}
    return len(distinct) == 1 and all(map(is_resource, symbols))
