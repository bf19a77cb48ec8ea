"""The grammar predates primary constructors, as in `class const Spot.at(final int x);`.

A parameter with `var` or `final` declares a field. The parser sees such a field's type as `_`s and
its name as `$`s, by which the queries know them. Both are then read from the source as written.
"""

import re

from ...extract.recovery.blanking import blank, blank_all, without_literals

_HEADER = re.compile(
    rb"^(?:(?:abstract|base|final|interface|sealed|mixin) )*+(?:class|enum) (?P<const>const )?\w++"
    rb"(?P<generics><[^(){};]{1,200}>)?(?P<list>(?:\.\w++)?\((?:[^();]|\((?:[^();]|\([^();]*+\))*+\))*+\))"
    rb"[^{};]{0,500}+(?P<end>;)?",
    re.MULTILINE,
)
# Its initializers and body stand among the members: `this : assert(x > 0);` or `this {...}`.
_BODY = re.compile(
    rb"^([ \t]++)this[ \t]*+(?=[:{])[^;{}]{0,1000}+"
    rb"(?:;|\{.*\}$|\{(?:\n(?:\1[ \t].*+|(?=\n))){0,500}+\n\1\})",
    re.MULTILINE,
)
# `var` or `final`, perhaps a type, and a name. Of the type, only a plain first word is taken.
_FIELD = re.compile(
    rb"\b(?:var|final)\s++(?:(?P<type>[\w$]++)(?!\n)[ ?]++|[^,=;]{1,200}?\s)??"
    rb"(?P<name>[\w$]++)\s*+[,=)}\]]"
)
_INNER = re.compile(rb"\([^()]*+\)|<[^<>]*+>")
_MAX_NESTING = 8


def hide_primary_constructors(source: bytes) -> bytes:
    shown = bytearray(source)
    for found in _HEADER.finditer(source):
        for part in ("const", "list"):
            if found[part]:
                shown[found.start(part) : found.end(part)] = blank(found[part])
        start = found.start("list")
        fields = _fields(found["list"])
        if found["end"]:  # A class with no body gets one, which hides its supertypes.
            end = found.start("end")
            shown[start : end + 1] = b"{" + blank(source[start + 1 : end]) + b"}"
            _show_fields(shown, start, fields, b"", b";")
        elif fields:  # There is no way to put them into the body, so they pass for generics.
            at, mark = (start - 1, b",") if found["generics"] else (start, b"<")
            shown[at : at + 1] = mark
            _show_fields(shown, start, fields, b",", b",")
            shown[start + fields[-1].end() - 1] = ord(">")
    if shown != source:
        for found in _BODY.finditer(source):
            shown[found.start() : found.end()] = blank(found[0])
    return bytes(shown)


def _fields(parameters: bytes) -> list[re.Match[bytes]]:
    name, bracket, listed = without_literals(parameters).partition(b"(")
    for _ in range(_MAX_NESTING):  # the commas of a type's own lists end no parameter
        listed = blank_all(_INNER, listed)
    return list(_FIELD.finditer(name + bracket + listed))


def _show_fields(
    shown: bytearray, offset: int, fields: list[re.Match[bytes]], after_type: bytes, after: bytes
) -> None:
    def put(at: int, text: bytes) -> None:
        shown[offset + at : offset + at + len(text)] = text

    for field in fields:
        if field["type"]:
            put(field.start("type"), b"_" * len(field["type"]) + after_type)
        elif not after_type:
            put(field.start(), b"var")
        put(field.start("name"), b"$" * len(field["name"]))
        put(field.end() - 1, after)
