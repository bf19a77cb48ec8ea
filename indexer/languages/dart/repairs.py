"""The grammar predates primary constructors, as in `class const Spot.at(final int x);`."""

import re

from ...extract.recovery.blanking import blank

_HEADER = re.compile(
    rb"^(?:(?:abstract|base|final|interface|sealed|mixin) )*+(?:class|enum) (?P<const>const )?\w++"
    rb"(?:<[^(){};]{1,200}>)?(?P<list>(?:\.\w++)?\((?:[^();]|\((?:[^();]|\([^();]*+\))*+\))*+\))"
    rb"[^{};]{0,500}+(?P<end>;)?",
    re.MULTILINE,
)
# Its initializers and body stand among the members: `this : assert(x > 0);` or `this {...}`.
_BODY = re.compile(
    rb"^([ \t]++)this[ \t]*+(?=[:{])[^;{}]{0,1000}+"
    rb"(?:;|\{.*\}$|\{(?:\n(?:\1[ \t].*+|(?=\n))){0,500}+\n\1\})",
    re.MULTILINE,
)


def hide_primary_constructors(source: bytes) -> bytes:
    shown = bytearray(source)
    for found in _HEADER.finditer(source):
        for part in ("const", "list"):
            if found[part]:
                shown[found.start(part) : found.end(part)] = blank(found[part])
        if found["end"]:  # A class with no body gets an empty one, which hides its supertypes.
            start, end = found.start("list"), found.start("end")
            shown[start : end + 1] = b"{" + blank(source[start + 1 : end]) + b"}"
    if shown != source:
        for found in _BODY.finditer(source):
            shown[found.start() : found.end()] = blank(found[0])
    return bytes(shown)
