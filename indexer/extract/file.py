"""Extraction of one file: parse it once, then find its definitions and what they use."""

from functools import cache
from importlib.resources import files
from typing import Any, cast

from tree_sitter import Language, Parser, Query, QueryCursor
from tree_sitter_language_pack import get_language

from .. import languages
from ..languages import spec_for
from .definitions import Definitions
from .lines import cover, extract_lines, file_tags
from .model import Extraction
from .usage import extract_usage

_READY = ("python", "typescript", "javascript", "kotlin")


def extract(text: str, dialect: str) -> Extraction:
    """Bad syntax gives partial results. A grammar may crash or hang: call this in a worker."""
    spec = spec_for(dialect, text)
    if spec.language not in _READY:
        return extract_lines(text, dialect)
    source = text.encode()
    tree = Parser(_grammar(spec.grammar)).parse(source)
    matches = QueryCursor(_query(spec.grammar, spec.queries)).matches(tree.root_node)
    definitions = Definitions(source, spec, matches)
    chunks = cover(definitions.chunks(), text.split("\n"))
    refs, bindings = extract_usage(tree, source, spec.grammar, spec.language, chunks)
    return Extraction(spec.language, chunks, refs, bindings, definitions.imports(), file_tags(text))


@cache
def _grammar(name: str) -> Language:
    return get_language(cast(Any, name))


@cache
def _query(grammar: str, names: str) -> Query:
    folder = files(languages)
    parts = [(folder / f"{name}.scm").read_text(encoding="utf-8") for name in names.split()]
    return Query(_grammar(grammar), "\n".join(parts))
