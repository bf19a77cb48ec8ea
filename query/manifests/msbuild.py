"""The project files of .NET, as far as they decide what names mean."""

from posixpath import basename, dirname
from typing import NamedTuple

from ..index.snapshot import Snapshot
from .files import once
from .xml import read_xml

_FILES = (".csproj", "Directory.Build.props", "Directory.Build.targets")


class Using(NamedTuple):
    folder: str  # it holds for the projects in and below it
    path: str  # of a namespace or a type
    alias: str


@once
def usings(snapshot: Snapshot) -> list[Using]:
    """Those under a condition too, since some build has them."""
    found = []
    for path in (path for path in snapshot.paths if path.endswith(_FILES)):
        root = read_xml(snapshot, path)
        for each in root.iter("Using") if root is not None else ():
            alias = each.get("Alias") or each.findtext("Alias", "").strip()
            names = filter(None, map(str.strip, each.get("Include", "").split(";")))
            found += (Using(dirname(path), name, alias) for name in names)
    return found


def root_namespace(snapshot: Snapshot, project: str) -> str:
    """By default, and where a property stands for it, that is the name of the project's file."""
    root = read_xml(snapshot, project)
    written = root.findtext(".//RootNamespace", "").strip() if root is not None else ""
    return written if written and "$" not in written else basename(project).removesuffix(".csproj")
