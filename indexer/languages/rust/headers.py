"""What the signature of a function or of an `impl` block says, as the index shows it."""

import re
from functools import lru_cache
from itertools import pairwise, takewhile

_TOKEN = re.compile(r"\w+|->|::|\S")
_CUT = "…"  # ends a signature that was too long to keep


@lru_cache(maxsize=4096)
def implemented_trait(signature: str) -> str:
    """`From` for `impl<T> convert::From<T> for Cart`. Empty if it implements none."""
    tokens = _outermost(signature)
    for before, token in pairwise(tokens):
        if token == "where":
            break
        if token == "for" and before != "dyn":  # `dyn for<'a>` only declares a lifetime
            return before
    return ""


@lru_cache(maxsize=4096)
def lacks_self(signature: str) -> bool:
    """False for a method, and where the signature is cut short before that shows."""
    tokens = _outermost(signature)
    if "fn" not in tokens:
        return True
    first = list(takewhile(lambda each: each not in (":", ")"), tokens[tokens.index("fn") :]))
    return "self" not in first and first[-1] != _CUT


def _outermost(signature: str) -> list[str]:
    """Its words and marks, without type parameters, type arguments and attributes."""
    depth, found = 0, []
    for token in _TOKEN.findall(signature):
        depth += token in ("<", "[")
        if depth == 0 or token == _CUT:
            found.append(token)
        depth -= token in (">", "]")
    return found
