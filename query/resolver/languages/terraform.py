"""Terraform. A folder is a module, whose files use each other's blocks by their addresses."""

import re
from posixpath import dirname, join, normpath

from ....indexer.extract.references.model import Ref
from ...index.snapshot import Symbol
from ..family import Family, Resolve
from ..outline import Outline
from ..values import External, Named, Value

_LOCAL_SOURCE = re.compile(r'\s*source\s*=\s*"(\.[^"]*)"')


class Terraform(Family):
    def revise(self, ref: Ref, outline: Outline, found: Value, resolve: Resolve) -> Value:
        steps, folders = [*ref.receiver.split(), ref.name], [dirname(outline.path)]
        if len(steps) == 3 and steps[0] == "module":  # an output of the module that it calls
            folders = [each for call in self._at(steps[:2], folders) for each in _sources(call)]
            steps = ["output", ref.name]
        symbols = self._at(steps, folders)
        return Named(symbols) if symbols else External()

    def _at(self, steps: list[str], folders: list[str]) -> tuple[Symbol, ...]:
        defined = self.project.definitions_by(_place, steps[-1], "terraform")
        return tuple(each for at in folders for each in defined.get((at, ".".join(steps)), ()))


def _place(symbol: Symbol) -> tuple[str, str]:
    return dirname(symbol.file.path), symbol.chunk.qualified


def _sources(call: Symbol) -> list[str]:
    """The folder that a `module` block names, if it is in the repository."""
    lines = call.file.lines[call.chunk.line - 1 : call.chunk.last]
    written = (found[1] for line in lines if (found := _LOCAL_SOURCE.match(line)))
    folders = (normpath(join(dirname(call.file.path), each)) for each in written)
    return ["" if each == "." else each for each in folders]
