"""How a symbol is written. This is the one parser of it, and it needs no index."""

import re

SEPARATOR = r"::|->|[.#\\]"  # between an owner and its member, in any language

CHUNK_ID = re.compile(r"(.+):(\d{1,9})-(\d{1,9}):([0-9a-f]+)", re.DOTALL)
PATH_AND_LINES = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", re.DOTALL)
# The colon of a Windows drive is followed by a slash, and does not end the path.
PATH_AND_NAME = re.compile(r"(.*?[^:]):{1,2}(?![\\/])([^:].*)", re.DOTALL)
COLON_METHOD = re.compile(r"`?([\w.]+):(\w+)(?:\([^()]*\))?`?")  # as in Lua
# Innermost type arguments. The signs in the name of a C++ operator are none.
_PARAMETERS = re.compile(r"(?<=\w)\([^()/]*\)$")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)(?<!\boperator)(?:::)?<(?:->|[^<>])+>")
_AFTER_A_TYPE = re.compile(r"(?<=\w)(?:\[[^\[\]]+\]|\?(?=\.))")  # `Set[T]` and `String?.trim`
MAX_NESTING = 8


def name_parts(symbol: str) -> list[str]:
    """The owners, outermost first, and then the name: `a::B#c()` gives `a`, `B` and `c`."""
    *owners, name = re.split(SEPARATOR, _AFTER_A_TYPE.sub("", _bare(symbol)))
    return [*filter(None, owners), name]


def split_member(symbol: str) -> tuple[str, str]:
    """What stands before the last name, as it was written, and that name.

    `a.py:B::c()` gives `a.py:B` and `c`. The first is "" for a name that has no owner or path.
    """
    symbol = _bare(symbol)
    *before, name = re.split(f"({SEPARATOR}|:)", symbol)
    return ("".join(before[:-1]), name) if name else ("", symbol)


def _bare(symbol: str) -> str:
    """Without type arguments or parameters: overloads are told apart by `path:line`."""
    symbol = _PARAMETERS.sub("", symbol.strip().strip("`").removesuffix("()"))
    for _ in range(MAX_NESTING):
        symbol = _TYPE_ARGUMENTS.sub("", symbol)
    return symbol
