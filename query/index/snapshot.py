"""What one request sees of the index. It never changes, whatever is built meanwhile."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from posixpath import basename, dirname

from ...indexer.artifacts.file import File, Symbol
from ...indexer.artifacts.load import Index
from ...indexer.artifacts.view import View
from ...indexer.base.decode import decode
from ...indexer.git.entries import SUBMODULE
from ...indexer.git.repository import Repository
from ...indexer.git.status import WorkTreeStatus
from ...indexer.settings import Settings
from ...indexer.source.build_units import GRADLE_SETTINGS, BuildUnits, is_build_file
from .gradle_settings import renamed_units

__all__ = ["File", "Snapshot", "Symbol"]


class Snapshot(View):
    """One repository. `JoinedSnapshot` is the same for one with others inside it."""

    def __init__(self, repo: Repository, settings: Settings, index: Index) -> None:
        super().__init__(index.layers)
        self.repo = repo
        self.settings = settings
        self.index = index
        self.commit = index.manifest.commit
        self.left_out: Mapping[str, str] = {}  # why each repository inside it was not opened
        # Not part of the index: git's view of the work tree, when this was last found to match it.
        self.status: WorkTreeStatus | None = None

    @property
    def parts(self) -> Mapping[str, Snapshot]:
        """Each repository's own snapshot, by what comes before its paths here, such as `lib/`."""
        return {"": self}

    def prefix_of(self, path: str) -> str:
        """The key in `parts` of the repository that holds a path."""
        return ""

    def only(self, prefixes: frozenset[str]) -> Snapshot:
        """The same with the files of these parts alone, under the same paths and numbers."""
        return self

    @property
    def whole(self) -> Snapshot:
        """The snapshot that `only` made this one from, or else this one."""
        return self

    @cached_property
    def modules(self) -> BuildUnits:
        repositories = (prefix[:-1] for prefix in self.parts)
        paths, renamed = self.paths_named(is_build_file), {}
        for path in (each for each in paths if basename(each) in GRADLE_SETTINGS):
            renamed |= renamed_units(dirname(path), self._text_at(path))
        return BuildUnits(paths, repositories, renamed.items())

    def _text_at(self, path: str) -> str:
        """Without `file`, since a `File` is told its module when it is made."""
        for segment, ranks, _ in self.layers:
            if (row := segment.row_of_path.get(path)) is not None and ranks[row]:
                content = segment.content(row)
                return decode(content, segment.column("encoding")[row]) if content else ""
        return ""

    @cached_property
    def nested(self) -> dict[str, str]:
        """The repositories directly inside it, by path, each with the commit recorded for it."""
        found = {}
        for segment, ranks, _ in self.layers:
            if SUBMODULE in (reasons := segment.column("skipped")):
                rows = zip(*map(segment.column, ("path", "blob")), reasons, ranks, strict=True)
                found |= {path: at for path, at, why, rank in rows if rank and why == SUBMODULE}
        return dict(sorted(found.items()))

    @property
    def has_own_files(self) -> bool:
        """False of a folder that holds nothing but clones."""
        return len(self.paths) > len(self.nested)
