"""Patterns in grep's dialects, as the RE2 that Scrooge reads."""

import re

_SPECIAL = "\\.^$*+?()[]{}|"
_ESCAPED_IN_BASIC = "+?(){}|"
# What ripgrep understands, and RE2 would take for plain text without an error.
_WORD_EDGE = r"\\[<>]|\\b\{"
_CLASS_OF_CLASSES = r"\[[^]]*(?:&&|--|~~|\[(?!:))"


def from_fixed(text: str) -> str:
    return "".join(f"\\{each}" if each in _SPECIAL else each for each in text)


def from_posix(pattern: str, is_basic: bool) -> str:
    """In plain `grep`, `a\\|b` is a choice and `f(` is text."""

    def convert(found: re.Match[str]) -> str:
        piece = found[0]
        if piece in ("\\<", "\\>"):
            return "\\b"
        if is_basic and piece[0] != "[" and piece[-1] in _ESCAPED_IN_BASIC:
            return piece[1] if len(piece) == 2 else f"\\{piece}"
        return piece

    return re.sub(r"\[\^?\]?(?:\[:\w+:\]|[^]])*\]|\\.|.", convert, pattern)


def suits_re2(pattern: str) -> bool:
    """RE2 has no look-around, back references, possessive repeats or counts past 1,000."""
    unescaped = re.sub(r"\\[\\[]", "", pattern)  # without a literal backslash or bracket
    if re.search(_WORD_EDGE, unescaped) or re.search(_CLASS_OF_CLASSES, unescaped):
        return False
    for piece in re.findall(r"\\.|\(\?[^:iP]|\(\?P=|[*+?}]\+|\d{4,}[,}]", pattern):
        if piece[0] != "\\" or (piece[1].isalnum() and piece[1] not in "bBdDsSwWtx"):
            return False
    try:
        re.compile(re.sub(r"\[:\w+:\]", "a", pattern))
    except (re.error, OverflowError, RecursionError):
        return False
    return True


def whole_word(pattern: str, is_word: bool) -> str | None:
    """The name that a pattern finds as a whole word, if that is all that it finds."""
    found = re.fullmatch(r"(\\b)?([A-Za-z_]\w*)(\\b)?", pattern, re.ASCII)
    return found[2] if found and (is_word or (found[1] and found[3])) else None
