"""A function may be declared ahead, as in `local walk` and then `function walk() ... end`.

Read as a variable, the declaration would hide the function from all its calls.
"""

import re

from ...extract.recovery.blanking import blank

_DECLARATION = re.compile(
    rb"^[ \t]++local ++(\w++(?: *+, *+\w++)*+)(?=[ \t]*+(?:$|;|--|do\b))(?!\s*+[=,])",
    re.MULTILINE,
)
_FUNCTION = re.compile(rb"^[ \t]*+(?:function ++(\w++) *+\(|(\w++) *+= *+function\b)", re.MULTILINE)


def hide_forward_declarations(source: bytes) -> bytes:
    """Those at the top level hide nothing, and stay."""
    functions = {b"".join(names) for names in _FUNCTION.findall(source)}

    def without_functions(found: re.Match[bytes]) -> bytes:
        names = found[1].replace(b",", b" ").split()
        if functions.isdisjoint(names):
            return found[0]
        # A variable that stays keeps its offset, at which its name is read.
        hidden = re.sub(
            rb"(\w+) *,?", lambda n: blank(n[0]) if n[1] in functions else n[0], found[1]
        )
        hidden = hidden.rstrip(b", ").ljust(len(found[1]))
        keyword = found[0][: -len(hidden)]
        return (keyword if hidden.strip() else blank(keyword)) + hidden

    return _DECLARATION.sub(without_functions, source)
