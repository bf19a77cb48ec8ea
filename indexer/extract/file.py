"""Extraction of one file: parse it once, then find its definitions and what they use."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any, cast

from tree_sitter import Language, Node, Query
from tree_sitter_language_pack import get_language

from .. import languages
from ..languages import SPECS, Spec, spec_for
from .definitions.generic import generic_matches, join_clauses
from .definitions.reader import Definitions
from .definitions.tags import classify
from .depth import TOO_DEEP, is_too_deep, query_matches
from .formats.android import resources
from .formats.gradle import build_blocks, settings_blocks
from .formats.markdown import sections
from .lines import cover, file_tags
from .model import Chunk, Extraction
from .recovery.conditionals import configurations, joined
from .recovery.reparse import has_wide_error, other_readings, parse
from .references.reader import extract_references

# A file is parsed again for `#if` branches that split a declaration, within these limits.
_MAX_REPARSES = 31
_MAX_REPARSED_BYTES = 1_000_000
_TOO_MANY_BRANCHES = "some of its #if branches; there are too many"

# Formats that are read without a grammar.
_READERS: dict[Spec, Callable[[str], list[Chunk]]] = {
    SPECS["markdown"]: lambda text: sections(text.split("\n")),
    SPECS["xml"]: resources,
    SPECS["gradle"]: build_blocks,
    SPECS["gradle_settings"]: settings_blocks,
}


def extract(text: str, dialect: str) -> Extraction:
    """Bad syntax gives partial results. A grammar may crash or hang: call this in a worker."""
    spec = spec_for(dialect, text)
    lines = text.split("\n")
    if not spec.grammar:
        chunks = _READERS[spec](text) if spec in _READERS else []
        return Extraction(spec.language, cover(chunks, lines), [], [], (), file_tags(text))

    source = text.encode()
    sources = configurations(source, spec.grammar)
    found = _extract_configuration(next(sources), spec, lines)
    for other in islice(sources, min(_MAX_REPARSES, _MAX_REPARSED_BYTES // (len(source) + 1))):
        found = _combined(found, _extract_configuration(other, spec, lines))
    problem = found.problem if next(sources, None) is None else _TOO_MANY_BRANCHES
    return found._replace(chunks=cover(found.chunks, lines), tags=file_tags(text), problem=problem)


def _extract_configuration(source: bytes, spec: Spec, lines: Sequence[str]) -> Extraction:
    grammar = _grammar(spec.grammar)
    tree, parsed = parse(grammar, source, spec)
    chunks, imports = _read([tree.root_node], source, parsed, spec)
    if spec.queries and has_wide_error(tree.root_node):
        for roots in other_readings(grammar, parsed, spec):
            other = _read(roots, source, parsed, spec)
            if _merit(other[0], lines) > _merit(chunks, lines):
                chunks, imports = other
    chunks = classify(chunks, spec.language, imports, lines)
    refs, bindings = extract_references(tree, source, spec.grammar, chunks)
    problem = TOO_DEEP if spec.queries and is_too_deep(tree.root_node) else ""
    return Extraction(spec.language, chunks, refs, bindings, imports, problem=problem)


def _combined(first: Extraction, second: Extraction) -> Extraction:
    return first._replace(
        chunks=joined(first.chunks, second.chunks),
        refs=sorted({*first.refs, *second.refs}),
        bindings=sorted({*first.bindings, *second.bindings}),
        imports=tuple(dict.fromkeys((*first.imports, *second.imports))),
    )


def _read(
    roots: Iterable[Node], source: bytes, parsed: bytes, spec: Spec
) -> tuple[list[Chunk], tuple[str, ...]]:
    if not spec.queries:
        matches = (match for root in roots for match in generic_matches(root, source))
        return join_clauses(Definitions(source, parsed, spec, matches).chunks()), ()
    query = _query(spec.grammar, spec.queries)
    matches = (match for root in roots for match in query_matches(query, root))
    definitions = Definitions(source, parsed, spec, matches)
    return definitions.chunks(), definitions.imports()


def _merit(chunks: Sequence[Chunk], lines: Sequence[str]) -> int:
    """A point for each definition, and one more if its nesting agrees with its indentation.

    Constants earn none, as the variables of a function that was misread look like them.
    """
    return sum(
        1 + (lines[chunk.line - 1][:1].isspace() == (chunk.parent >= 0))
        for chunk in chunks
        if chunk.kind != "constant"
    )


@cache
def _grammar(name: str) -> Language:
    return get_language(cast(Any, name))


@cache
def _query(grammar: str, names: str) -> Query:
    folder = files(languages)
    parts = [(folder / f"{name}.scm").read_text(encoding="utf-8") for name in names.split()]
    return Query(_grammar(grammar), "\n".join(parts))
