"""A definition's simple name and its owner, out of however the source spells them."""

import re
from collections.abc import Container

from tree_sitter import Node

from .code import Code
from .text import one_line

_MAX_NAME = 200
_MAX_STEPS = 16
_INNER_FIELDS = ("name", "property", "declarator")
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
# Words that are no part of an owner's name, as in `&'a mut Box` or `Box.prototype`.
_NO_OWNER = re.compile(
    r"'\w+|\b(?:mut|dyn|const|crate|super|self|this|prototype|module(?=\.)|exports|window"
    r"|globalThis)\b"
)
_WORDS = re.compile(r"[\w$]+")
_OPERATOR = re.compile(r"operator\b\s*(\(\s*\)|[^(]*)")


def innermost(node: Node, whole_names: Container[str]) -> Node:
    """The simple name within `a.b.c`, `A::b<T>` or `*b[3]`."""
    for _ in range(_MAX_STEPS):
        if not node.child_count or node.type in whole_names:
            break
        inner = next(filter(None, map(node.child_by_field_name, _INNER_FIELDS)), None)
        if inner is None and node.type.endswith("_declarator") and node.named_child_count:
            inner = node.named_children[-1]
        if inner is None:
            break
        node = inner
    return node


def simple_name(code: Code, node: Node) -> str:
    name = code.text(node.start_byte, node.end_byte)
    if name.isidentifier() and node.type != "operator":
        return name
    operator = _OPERATOR.match(code.text(node.start_byte, node.end_byte + _MAX_NAME))
    if operator and name.startswith("operator"):
        symbol = one_line(operator[1], _MAX_NAME)
        return "operator" + (f" {symbol}" if symbol[:1].isalpha() else symbol.replace(" ", ""))
    return one_line(name, _MAX_NAME).strip("`'\":") or name


def dotted(owner: str) -> str:
    """`ns::Box<T>`, `*Box[T]` and `Box.prototype` as `ns.Box`, `Box` and `Box`."""
    if owner.isidentifier() and owner[0].isupper():
        return owner
    owner = owner[:_MAX_NAME].replace("->", "")
    while (bare := _GENERICS.sub("", owner)) != owner and _WORDS.search(_NO_OWNER.sub("", bare)):
        owner = bare
    return ".".join(_WORDS.findall(_NO_OWNER.sub("", owner)))
