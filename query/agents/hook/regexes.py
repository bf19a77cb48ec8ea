"""Patterns in grep's dialects, as the RE2 that Scrooge reads, and the symbols that they name."""

import re
from keyword import iskeyword

_SPECIAL = "\\.^$*+?()[]{}|"
_ESCAPED_IN_BASIC = "+?(){}|"
_KEYWORDS = (
    *("def", "class", "function", "func", "fun", "fn", "interface", "struct", "enum", "trait"),
    *("type", "object", "const", "async", "export", "pub", "public", "data"),
)
_MARKERS = ("TODO", "FIXME", "HACK", "XXX", "NOTE", "BUG")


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
    for piece in re.findall(r"\\.|\(\?[^:iP]|\(\?P=|[*+?}]\+|\d{4,}[,}]", pattern):
        if piece[0] != "\\" or (piece[1].isalnum() and piece[1] not in "bBdDsSwWtx"):
            return False
    try:
        re.compile(re.sub(r"\[:\w+:\]", "a", pattern))
    except (re.error, OverflowError, RecursionError):
        return False
    return True


def symbol_in(pattern: str) -> tuple[str, bool] | None:
    """The name in a pattern such as `def name` or `\\.name\\(`, and whether it asks for calls."""
    text = pattern.replace("\\b", "").replace("\\s+", " ").replace("\\s*", " ").replace("\\.", ".")
    text = text.lstrip("^ ").rstrip()
    *keywords, name = text.removesuffix("\\(").split() or [""]
    name = name.removeprefix(".")
    is_name = all(part.isidentifier() for part in name.replace("::", ".").split("."))
    is_word = name in _MARKERS or name in _KEYWORDS or iskeyword(name)
    if not is_name or is_word or any(each not in _KEYWORDS for each in keywords):
        return None
    is_call = text.endswith("\\(") and not keywords
    if "." not in name or name[0].isupper():
        return name, is_call
    # Unlike `User.save`, `user.save` starts with a variable, which the index cannot look up.
    return (name.rpartition(".")[2], True) if is_call else None
