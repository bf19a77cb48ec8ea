"""Objective-C's selectors. A method is stored under the first word of its own."""

import re
from typing import NamedTuple

from .syntax import MAX_NESTING

_WORDS = r"(?P<words>\w++(?::(?:\w*+:)*+)?)"
_FORMS = (
    rf"(?P<sign>[-+]?) ?\[(?P<owner>\w++)(?: ?\(\w*+\))? ++{_WORDS}\]",  # as in a crash report
    rf"@selector\({_WORDS}\)",
    rf"(?P<sign>[-+]?)(?:(?P<owner>\w++)[.#])?{_WORDS}",
)
_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)")
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)")


class Selector(NamedTuple):
    sign: str  # `+` for a class method, `-` for another, or ""
    name: str  # such as `Cart.add`
    words: str  # such as `add:count:`


def parse_selector(text: str) -> Selector | None:
    """From `add:count:`, `Cart.add:count:`, `-[Cart add:count:]` or `@selector(add:count:)`."""
    for form in _FORMS:
        if found := re.fullmatch(form, text.strip("`")):
            parts = found.groupdict("")
            name = ".".join(filter(None, (parts.get("owner"), found["words"].partition(":")[0])))
            return Selector(parts.get("sign", ""), name, found["words"])
    return None


def selector_in(header: str, name: str) -> str:
    """That of the method whose text starts with these lines."""
    header = re.split(r"[{;]", _COMMENT.sub(" ", header), maxsplit=1)[0]
    header = re.sub(r"^\s*[A-Z_]+\(", "", header)  # a macro that declares it
    for _ in range(MAX_NESTING):
        header = _INNERMOST_BRACKETS.sub(" ", header)
    # Each colon is followed by a parameter's name, which is no word of the selector.
    return "".join(f"{word}:" for word in re.findall(r"\b(\w*+)\s*+:\s*+\w*+", header)) or name
