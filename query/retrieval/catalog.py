"""What ranking knows of a snapshot before any query, as arrays by chunk or file number."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ...indexer.artifacts.view import View
from ...indexer.languages import CALLABLE_KINDS
from ...indexer.terms import stem
from .lexical import Field
from .vocabulary import EXAMPLE_FOLDERS, LEGACY_FOLDERS

_PROSE = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".po", ".pot", ".tex")


def catalog(view: View) -> "Catalog":
    return view.memo(Catalog, lambda: Catalog(view))


def marked(view: View, field: str, terms: Iterable[str]) -> np.ndarray:
    """By chunk number: whether a field holds any of these terms."""
    found = np.zeros(len(view.chunk_files), bool)
    for term in terms:
        found[view.postings(field, term)[0]] = True
    return found


class Catalog:
    def __init__(self, view: View) -> None:
        self._view = view
        self.first, self.last = view.array("chunk.first"), view.array("chunk.last")
        self.is_definition = view.array("chunk.role") == 0
        self.is_callable = marked(view, "kind", CALLABLE_KINDS)
        self.is_test = marked(view, "tag", ["test"])
        self.is_generated = marked(view, "tag", ["generated"])
        self.is_example = self._in_folders(EXAMPLE_FOLDERS)
        self.is_legacy = self._in_folders(LEGACY_FOLDERS)
        paths = view.column("path")
        prose = np.array([path.endswith(_PROSE) for path in paths], bool)
        self.is_prose = prose[view.chunk_files]
        unparsed = np.array([dialect == "text" for dialect in view.column("dialect")], bool)
        self.is_data = (unparsed & ~prose)[view.chunk_files]
        self.is_aside = (
            self.is_test | self.is_generated | self.is_example | self.is_prose | self.is_data
        )

    @cached_property
    def files(self) -> Field:
        """The statistics of whole files."""
        view = self._view
        lengths = np.bincount(view.chunk_files, view.array("body.lengths"), len(view.ranks))
        return Field.of(lengths.astype(np.int64), view.ranks > 0)

    @cached_property
    def path_order(self) -> np.ndarray:
        """By file number: its place among the live paths, which is what breaks ties."""
        order = np.zeros(len(self._view.ranks), np.intp)
        order[self._view.file_numbers] = np.arange(len(self._view.file_numbers))
        return order

    def _in_folders(self, names: frozenset[str]) -> np.ndarray:
        view, paths = self._view, self._view.column("path")
        found = np.zeros(len(paths), bool)
        for term in {stem(name) for name in names}:
            for number in view.postings("path", term)[0].tolist():
                found[number] = not names.isdisjoint(paths[number].lower().split("/")[:-1])
        return found[view.chunk_files]
