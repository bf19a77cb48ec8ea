"""What a signature tells about the calls that can reach a function."""

import re
from collections.abc import Sequence

from ..snapshot import Symbol

_NESTED = re.compile(r"""<[^<>()]*>|\{[^{}]*\}|\[[^\[\]]*\]|"[^"]*"|'[^']*'""")
_PARENTHESES = re.compile(r"\([^()]*\)")
_PROPERTY = re.compile(r"(^|\s)get [\w$#]+(\(|$| )")
_STATIC = re.compile(r"(^|\s)static\s")


def accepts(symbol: Symbol, count: int) -> bool:
    """Whether a call may pass this many arguments. True where the signature does not tell."""
    _, name, rest = symbol.chunk.signature.partition(f"{symbol.chunk.name}(")
    if count < 0 or not name or symbol.chunk.signature.startswith("#"):
        return True
    for pattern in (_NESTED, _PARENTHESES):
        while (flat := pattern.sub("", rest)) != rest:
            rest = flat
    inside, closed, _ = rest.partition(")")
    if not closed or symbol.chunk.kind not in ("function", "method"):
        return True
    parameters = [each.strip() for each in inside.split(",") if each.strip() not in ("", "void")]
    variadic = sum("..." in each or each.startswith("params ") for each in parameters)
    optional = sum("=" in each or each.startswith("this ") for each in parameters)
    if (
        symbol.file.language == "cpp"
        and "declaration" not in symbol.chunk.tags
        and symbol.chunk.parent < 0
    ):
        optional = len(parameters)  # the defaults stand in a declaration elsewhere
    return len(parameters) - optional - variadic <= count and (
        variadic > 0 or count <= len(parameters)
    )


def fitting(symbols: Sequence[Symbol], count: int) -> tuple[Symbol, ...]:
    """The overloads that a call may mean."""
    return tuple(symbol for symbol in symbols if accepts(symbol, count))


def is_property(symbol: Symbol) -> bool:
    """Whether naming a method calls it."""
    chunk = symbol.chunk
    return (
        "property" in chunk.tags
        or any(each.endswith(("property", "reify")) for each in chunk.annotations)
        or bool(_PROPERTY.search(chunk.signature))
    )


def is_static(symbol: Symbol) -> bool:
    signature = symbol.chunk.signature
    return signature.startswith("def self.") or bool(_STATIC.search(signature.partition("(")[0]))


def is_extension_method(symbol: Symbol) -> bool:
    """C#'s kind, which is a member of one class and is called on another."""
    return symbol.file.language == "csharp" and "(this " in symbol.chunk.signature
