"""What a signature tells about the calls that can reach a function."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..index.snapshot import Symbol
from .outline import owner_of
from .rules import rules_of

_NESTED = re.compile(r"""<[^<>()]*>|\{[^{}]*\}|\[[^\[\]]*\]|"[^"]*"|'[^']*'|\([^()]*\)""")
_GETTER = re.compile(r"(^|\s)get [\w$#]+(\(|$| )")
_ACCESSOR = re.compile(r"[gs]et([A-Z])(\w*)")
_STATIC = re.compile(r"^def self\.|^[^(]*\bstatic\s")
_THIS_PARAMETER = re.compile(r"\((?:(?:in|ref) )?this (?:(?:in|ref) )?(?:\w+\.)*(\w+)")
_C_SOURCES = (".c", ".cc", ".cpp", ".cxx")


@lru_cache(maxsize=4096)
def _arity(signature: str, name: str) -> tuple[int, float] | None:
    """The fewest and the most arguments, if the signature tells."""
    opening = re.search(rf"\b{re.escape(name)}(<[^()]*>)? ?\(", signature)
    if opening is None or signature.startswith("#"):
        return None
    rest = signature[opening.end() :].replace("->", "")
    while (flat := _NESTED.sub("", rest)) != rest:
        rest = flat
    inside, closed, _ = rest.partition(")")
    parameters = [each for each in map(str.strip, inside.split(",")) if each not in ("", "void")]
    variadic = sum("..." in each or each.startswith(("params ", "vararg ")) for each in parameters)
    optional = sum("=" in each or each.startswith("this ") for each in parameters)
    most = float("inf") if variadic else len(parameters)
    return (len(parameters) - optional - variadic, most) if closed else None


def accepts(symbol: Symbol, count: int) -> bool:
    """Whether a call may pass this many arguments. True where that is not known."""
    chunk, language = symbol.chunk, symbol.file.language
    is_function = chunk.kind in ("function", "method")
    arity = _arity(chunk.signature, chunk.name) if is_function and count >= 0 else None
    if arity is None:
        return True
    is_apart = chunk.parent < 0 and "declaration" not in chunk.tags
    omits_defaults = is_apart if language == "cpp" else "override fun" in chunk.signature
    has_receiver = language == "kotlin" and is_apart and chunk.qualified != chunk.name
    # To Java, the receiver of a Kotlin extension is one more argument.
    return (omits_defaults or arity[0] <= count) and count <= arity[1] + has_receiver


def has_primary_constructor(type: Symbol) -> bool:
    """Whether the header of a class declares a constructor, as in `class A(x: Int)`."""
    return _header_arity(type) is not None


def fits_header(type: Symbol, count: int) -> bool:
    fewest, most = _header_arity(type) or (0, 0)
    return count < 0 or fewest <= count <= most


def _header_arity(type: Symbol) -> tuple[int, float] | None:
    if type.file.language not in ("kotlin", "csharp", "java"):
        return None
    signature = type.chunk.signature
    return _arity(signature, type.chunk.name) or _arity(signature, "constructor")


def fitting(symbols: Sequence[Symbol], count: int) -> tuple[Symbol, ...]:
    """The overloads that a call may mean."""
    return tuple(symbol for symbol in symbols if accepts(symbol, count))


def is_property(symbol: Symbol) -> bool:
    """Whether naming a method calls it."""
    chunk = symbol.chunk
    return (
        "property" in chunk.tags
        or any(each.endswith("property") for each in chunk.annotations)
        or bool(_GETTER.search(chunk.signature))
    )


def kotlin_property(symbol: Symbol) -> str:
    """The name by which Kotlin calls a Java getter or setter: `size` for `getSize`."""
    found = symbol.file.language == "java" and _ACCESSOR.fullmatch(symbol.chunk.name)
    return found[1].lower() + found[2] if found and symbol.chunk.kind == "method" else ""


def is_rust_macro(symbol: Symbol) -> bool:
    return symbol.chunk.signature.startswith("macro_rules!")


def is_static(symbol: Symbol) -> bool:
    return bool(_STATIC.search(symbol.chunk.signature))


def is_private_to_file(symbol: Symbol) -> bool:
    """Of a top-level definition."""
    signature = symbol.chunk.signature
    if rules_of(symbol.file).family == "c":
        is_internal = is_static(symbol) or signature.startswith("#")
        return is_internal and symbol.file.path.endswith(_C_SOURCES)
    return signature.startswith(("private ", "fileprivate "))


def is_constructor(symbol: Symbol) -> bool:
    owner, rules = owner_of(symbol).rpartition(".")[2], rules_of(symbol.file)
    name = rules.constructor or (owner if rules.implicit_self else "")
    return bool(owner) and symbol.chunk.name == name


def is_named_constructor(symbol: Symbol) -> bool:
    """Dart's `Point.origin()`."""
    chunk = symbol.chunk
    is_member = symbol.file.language == "dart" and chunk.parent >= 0
    return is_member and f"{chunk.qualified}(" in chunk.signature


def extended_type(symbol: Symbol) -> str:
    """The type that a C# extension method is called on."""
    found = symbol.file.language == "csharp" and _THIS_PARAMETER.search(symbol.chunk.signature)
    return found[1] if found else ""
