"""Reads import and export statements as expressions."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from .model import DEFAULT, MODULE, module_stem
from .syntax import ReferenceMatch, Syntax, first

_WORD = re.compile(r"(?:r#)?[\w$]+")  # a keyword that is used as a name may have a prefix
_MAJOR_VERSION = re.compile(r"/v\d+$")  # the end of a Go import path, but not its package's name


class Import(NamedTuple):
    node: Node  # the name that is imported, or else the statement
    name: str  # what the file calls it
    steps: list[str]


def words(text: str) -> list[str]:
    """The names in a qualified name, whichever separator the language uses."""
    return _WORD.findall(text)


def module_step(specifier: str) -> str:
    return MODULE + specifier.strip("\"'`<>").replace(" ", "\t")


def imported_node(capture: str, match: ReferenceMatch) -> Node:
    """One for each import. An `@alternative` leaves the statement's plain import in place."""
    parts = (first(match, each) for each in ("alternative", "path", "alias"))
    return next(filter(None, parts), match[capture][0])


def read_import(
    capture: str, match: ReferenceMatch, syntax: Syntax, text: Callable[[Node], str]
) -> Import:
    module, path, alias = (first(match, part) for part in ("module", "path", "alias"))
    node = imported_node(capture, match)
    names = words(text(path)) if path else []
    before = match["flat"][0].prev_sibling if "flat" in match else None
    while before and (before.is_named or before.type == "."):
        names[:0] = words(text(before))
        before = before.prev_sibling
    outer = node.parent if syntax.prefixes else None
    while outer:
        prefix = syntax.prefixes.get(outer.id)
        if prefix and prefix.end_byte <= node.start_byte:
            names[:0] = words(text(prefix))
        outer = outer.parent
    if len(names) > 1 and names[-1] == "self":  # Rust's `use a::{self}`
        names.pop()
    if capture == "import.default":
        names.append(DEFAULT)
    start = module_step(text(module)) if module else MODULE
    if alias:
        name = text(alias)
    else:
        name = names[-1] if names else module_stem(_MAJOR_VERSION.sub("", start[1:]))
    return Import(node, name, [start, *names])
