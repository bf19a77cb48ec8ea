"""What each build system's reader gives."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..index.snapshot import File, Snapshot
from ..manifests.files import text_at

TEST = "test"
DEV = "dev"  # npm does not tell tests from other tools
# A package of this name is in the repository, but the build fetches a published copy.
BY_VERSION = "by version"


class BuildModule(NamedTuple):
    name: str  # as its build system calls it, which another build may repeat
    folder: str
    manifest: str
    aliases: tuple[str, ...] = ()


class Dependency(NamedTuple):
    source: BuildModule
    target: BuildModule
    scope: str  # empty for an ordinary one
    path: str  # of the file that declares it
    line: int


@dataclass
class Build:
    modules: list[BuildModule] = field(default_factory=list)
    dependencies: list[Dependency] = field(default_factory=list)
    # The `path:line` of each declaration that was not followed, with the folder that it bears on.
    unread: dict[str, str] = field(default_factory=dict)

    def add_unreadable(self, snapshot: Snapshot, paths: Iterable[str]) -> None:
        """Manifests that gave nothing. Those among tests are often broken on purpose."""
        for path in paths:
            file = snapshot.file(path)
            if file and "test" not in file.tags and not _is_blank(file):
                self.unread[f"{path} (unreadable)"] = ""


def _is_blank(file: File) -> bool:
    return file.has_text and not re.sub(r"#.*|[\s{}]", "", file.text)


def line_of(snapshot: Snapshot, path: str, *texts: str) -> int:
    """Where the last text stands after the others, since the parsers keep no positions."""
    content, at = text_at(snapshot, path), 0
    for text in texts:
        at = max(at, content.find(text, at))
    return content.count("\n", 0, at) + 1
