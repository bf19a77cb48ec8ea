"""Extraction of one file: parse it once, then find its definitions and what they use."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from tree_sitter import Node, Parser, Tree

from ..languages import UNTITLED, Spec, spec_for
from .definitions.reader import DefinitionMatch, Definitions
from .definitions.tags import classify
from .embedded import extract_embedded
from .lines import cover, file_tags
from .model import DEFINITION, Chunk, Extraction
from .queries import TOO_DEEP, is_too_deep, load_grammar, load_query, query_files, query_matches
from .recovery.conditionals import configurations, joined
from .recovery.reparse import has_wide_error, other_readings, parse
from .references.model import Binding, Ref
from .references.reader import extract_references
from .regions import find_regions

# A file is parsed again for `#if` branches that split a declaration, within these limits.
_MAX_REPARSES = 31
_MAX_REPARSED_BYTES = 1_000_000
_TOO_MANY_BRANCHES = "some of its #if branches; there are too many"


def extract(text: str, dialect: str, title: str = "", references: bool = True) -> Extraction:
    """Bad syntax gives partial results. A grammar may crash or hang: call this in a worker."""
    spec = spec_for(dialect, text)
    extract_code = partial(_extract_code, references=references)
    if spec.embed:
        source, title = text.encode(), title or UNTITLED
        embedded = spec.embed(source, title)
        if embedded.shown is not None:
            source, text = embedded.shown, embedded.shown.decode()
        found = extract_embedded(source, embedded, spec, title, extract_code)
    elif spec.grammar:
        found = extract_code(text.encode(), spec)
    else:
        chunks = spec.read(text) if spec.read else []
        read = spec.read_references if references else None
        refs, bindings = read(text) if read else ([], [])
        found = Extraction(spec.language, chunks, refs, bindings)
    if not references and (spec.embed or spec.read_references or query_files(spec, "references")):
        found = found._replace(refs=[], bindings=[], lacks_references=True)
    return found._replace(chunks=cover(found.chunks, text.split("\n")), tags=file_tags(text))


def complete(
    text: str, dialect: str, title: str, chunks: Sequence[Chunk]
) -> tuple[list[Ref], list[Binding]]:
    """What `extract` leaves out without `references`. `chunks` are those that it found."""
    spec = spec_for(dialect, text)
    if spec.grammar and not spec.embed:
        source, *others = islice(configurations(text.encode(), spec), 2)
        if not others:
            return _references(
                *parse(load_grammar(spec.grammar), source, spec), source, spec, chunks
            )
    # Each of several parses needs its own definitions, and `chunks` has them merged.
    found = extract(text, dialect, title)
    return found.refs, found.bindings


def _references(
    tree: Tree, parsed: bytes, source: bytes, spec: Spec, chunks: Sequence[Chunk]
) -> tuple[list[Ref], list[Binding]]:
    detailed = spec.reparse(Parser(tree.language), tree, parsed) if spec.reparse else tree
    # The same list before and after `cover`, so that two passes find what one does.
    definitions = [chunk for chunk in chunks if chunk.role == DEFINITION]
    definitions.sort(key=lambda chunk: chunk.first)
    return extract_references(detailed, source, spec, definitions)


def _extract_code(
    source: bytes, spec: Spec, defines: bool = True, *, references: bool
) -> Extraction:
    lines = source.decode(errors="replace").split("\n")
    sources = configurations(source, spec)
    found = _extract_configuration(next(sources), source, spec, lines, defines, references)
    for other in islice(sources, min(_MAX_REPARSES, _MAX_REPARSED_BYTES // (len(source) + 1))):
        more = _extract_configuration(other, source, spec, lines, defines, references)
        found = _combined(found, more)
    return found if next(sources, None) is None else found._replace(problem=_TOO_MANY_BRANCHES)


def _extract_configuration(
    source: bytes, whole: bytes, spec: Spec, lines: Sequence[str], defines: bool, references: bool
) -> Extraction:
    """`source` is `whole` with some of its `#if` branches blanked."""
    grammar = load_grammar(spec.grammar)
    tree, parsed = parse(grammar, source, spec)
    matches = _matches([tree.root_node], source, spec)
    chunks, imports = _read(matches, source, parsed, spec)
    has_query = load_query(spec, "definitions") is not None
    if not defines:
        chunks = []
    elif has_query and has_wide_error(tree.root_node):
        for roots in other_readings(grammar, parsed, spec):
            other = _read(_matches(roots, source, spec), source, parsed, spec)
            if _score(other[0], lines) > _score(chunks, lines):
                chunks, imports = other
    chunks = classify(chunks, spec.tag_rules, imports, lines)
    refs, bindings = _references(tree, parsed, source, spec, chunks) if references else ([], [])
    problem = TOO_DEEP if has_query and is_too_deep(tree.root_node) else ""
    regions = b""
    if query_files(spec, "references") and not problem:
        regions = find_regions(tree.root_node, whole, parsed, (each for _, each in matches))
    return Extraction(spec.language, chunks, refs, bindings, imports, (), problem, regions)


def _combined(first: Extraction, second: Extraction) -> Extraction:
    return first._replace(
        chunks=joined(first.chunks, second.chunks),
        refs=sorted({*first.refs, *second.refs}),
        bindings=sorted({*first.bindings, *second.bindings}),
        imports=tuple(dict.fromkeys((*first.imports, *second.imports))),
    )


def _matches(roots: Iterable[Node], source: bytes, spec: Spec) -> list[DefinitionMatch]:
    matches = []
    for root in roots:
        if query := load_query(spec, "definitions"):
            matches += query_matches(query, root)
        elif spec.find_matches:
            matches += spec.find_matches(root, source)
    return matches


def _read(
    matches: Iterable[DefinitionMatch], source: bytes, parsed: bytes, spec: Spec
) -> tuple[list[Chunk], tuple[str, ...]]:
    definitions = Definitions(source, parsed, spec, matches)
    chunks = definitions.chunks()
    return spec.join_chunks(chunks) if spec.join_chunks else chunks, definitions.imports()


def _score(chunks: Sequence[Chunk], lines: Sequence[str]) -> int:
    """A point for each definition, and one more if its nesting agrees with its indentation.

    Constants get no point: when a function is misread, its variables look like constants.
    """
    return sum(
        1 + (lines[chunk.line - 1][:1].isspace() == (chunk.parent >= 0))
        for chunk in chunks
        if chunk.kind != "constant"
    )
