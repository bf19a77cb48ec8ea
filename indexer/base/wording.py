"""Small pieces of text that many answers share."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")


def show_path(path: str) -> str:
    """For text answers, in which a path must stay on its line."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], path)


def count_of(count: int, noun: str) -> str:
    """`1 file`, `2 files`, `3 more matches`."""
    if count == 1:
        return f"1 {noun}"
    if noun.endswith("y"):
        return f"{count:,} {noun[:-1]}ies"
    return f"{count:,} {noun}{'es' if noun.endswith('ch') else 's'}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def around(line: str, column: int, width: int) -> str:
    """At most `width` characters of a line, about a third of them before `column`."""
    start = max(0, min(column - width // 3, len(line) - width))
    before, after = "…" if start > 0 else "", "…" if start + width < len(line) else ""
    return before + line[start : start + width] + after
