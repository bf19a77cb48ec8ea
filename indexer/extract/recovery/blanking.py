"""Blanks out parts of a source for the parser, keeping every offset and line."""

import re

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_LITERALS = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|R"(\w{0,16})\(.*?(?:\)\1"|\Z)"""
    rb"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\[^\n]{1,9}?)'""",
    re.DOTALL,
)
DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*(\w*)((?:[^\n\\]|\\.)*+)", re.MULTILINE | re.DOTALL)


def blank(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def blank_all(pattern: re.Pattern[bytes], text: bytes) -> bytes:
    return pattern.sub(lambda match: blank(match[0]), text)


def without_literals(source: bytes) -> bytes:
    """A backslash that ends a line stays, even in a comment: it continues a macro."""
    return _LITERALS.sub(lambda found: b"\\\n".join(map(blank, found[0].split(b"\\\n"))), source)
