"""Blanks the comments and strings of a SQL script."""

import re

FLAGS = re.IGNORECASE | re.MULTILINE
COMMENT = r"--.*+|/\*(?s:.*?)(?:\*/|\Z)"
_VERSIONED = r"/\*M?!\d{5,6}+|\*/(?!\*)"  # MySQL runs what stands between these
_PLAIN = r"'[^']*+(?:'|\Z)"
_ESCAPING = r"'(?:[^'\\]++|\\(?s:.)?|'')*+(?:'|\Z)"
_COPIED = r"\bfrom stdin;$(?s:.*?)(?:^\\\.$|\Z)"  # the rows of a PostgreSQL dump
# Quoted names, and the apostrophe of a word in a `$$` text or a `#` comment, start no string.
_KEPT = (
    r""""[^"\n]{0,200}+"|`[^`\n]{0,200}+`|\[\w++'[\w ]++\]"""
    r"|(?<=[a-z]{2})'(?:[stdm]|re|ll|ve)\b(?!')"
)
_READINGS = [
    re.compile(
        rf"({_KEPT})|{_VERSIONED}|{COMMENT}|^# .*+|{_COPIED}|(?<=\be){_ESCAPING}|{string}", FLAGS
    )
    for string in (_PLAIN, _ESCAPING)
]


def without_literals(text: str) -> str:
    """`\\'` is a quote in MySQL and ends a string elsewhere. The whole script tells which."""
    literals = _READINGS[0]
    if "\\'" in text:
        literals = min(_READINGS, key=lambda reading: _oddness(reading, text))
    return literals.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)


def _oddness(literals: re.Pattern[str], text: str) -> int:
    """Read the wrong way, strings run over lines, end inside words, and leave backslashes out."""
    signs = text.count("\\")
    for found in literals.finditer(text):
        signs -= found[0].count("\\")
        if found[0].startswith("'"):
            signs += found[0].count("\n") + (not found[0][1:].endswith("'"))
            signs += bool(found[1]) or text[found.end() : found.end() + 1].isalnum()
    return signs
