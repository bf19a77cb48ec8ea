"""pytest passes a test the fixtures that its parameters name."""

from __future__ import annotations

import re
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from ..index.snapshot import Symbol
from .outline import Outline
from .scripts import folders_above
from .values import Named

if TYPE_CHECKING:
    from .resolver import Resolver

_FIXTURE = re.compile(r"@(\w+\.)?fixture\b")
_YIELD = re.compile(r"\s*yield\b")


def find_fixture(resolver: Resolver, name: str, outline: Outline, line: int) -> Named | None:
    """In the test's class or file, in a conftest.py above it, or else in a plugin."""
    around = outline.around(line)
    annotations = (text for symbol in around for text in symbol.chunk.annotations)
    if any("parametrize" in text and re.search(rf"\b{name}\b", text) for text in annotations):
        return None
    fixtures = [
        each
        for each in resolver.definitions(name, "python")
        if each not in around and any(map(_FIXTURE.match, each.chunk.annotations))
    ]
    homes = [(outline.path, symbol.index) for symbol in around] + [(outline.path, -1)]
    homes += [
        (f"{folder}/conftest.py".lstrip("/"), -1) for folder in folders_above(dirname(outline.path))
    ]
    for home in homes:
        if found := [each for each in fixtures if (each.file.path, each.chunk.parent) == home]:
            return Named((found[-1],))
    plugins = [each for each in fixtures if not _is_collected(each)]
    return Named(tuple(plugins)) if plugins else None


def _is_collected(symbol: Symbol) -> bool:
    name = basename(symbol.file.path)
    is_test_file = name == "conftest.py" or name.startswith("test_") or name.endswith("_test.py")
    return is_test_file or symbol.chunk.parent >= 0


def yields(fixture: Named) -> bool:
    return any(_YIELD.match(line) for line in fixture.symbols[0].source)
