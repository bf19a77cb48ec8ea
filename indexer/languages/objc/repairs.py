"""A macro may declare a method, as in `EXPORT_METHOD(add:(int)n) {...}`."""

import re

from ...extract.recovery.blanking import blank

_WRAPPED = re.compile(
    rb"^([A-Z][A-Z_]{6,}+\()\s*+[a-z]\w*+\s*+(?::(?:[^(){};]|\([^(){};]*+\)){1,1000}+)?(\))\s*+\{",
    re.MULTILINE,
)


def unwrap_methods(source: bytes) -> bytes:
    shown = bytearray(source)
    for found in _WRAPPED.finditer(source):
        shown[found.start(1) : found.end(1)] = b"-(void)".ljust(len(found[1]))
        shown[found.start(2) : found.end(2)] = blank(found[2])
    return bytes(shown)
