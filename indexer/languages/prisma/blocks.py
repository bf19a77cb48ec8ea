"""Reads a Prisma schema: blocks that do not nest, with one field on each line."""

import re
from collections.abc import Iterator

from ...extract.definitions.text import MAX_FIELDS, MAX_VALUE, comment_summary, one_line
from ...extract.model import Chunk
from ...extract.references.model import UNKNOWN, VARIABLE, Binding, Ref

_KINDS = {"enum": "enum", "datasource": "object", "generator": "object"}  # any other is a struct
_HEADER = re.compile(r"\s*+((model|view|type|enum|datasource|generator)\s++(\w++))\s*+\{")
_CODE = re.compile(r'(?:[^"/]|"(?:[^"\\]|\\.)*+"?|/(?!/))*+')  # a line up to its comment
_FIELD = re.compile(r"(\w++)(?:\s++(\w++))?")
_Field = tuple[int, str]  # its line and text


def definitions(text: str) -> list[Chunk]:
    return [
        chunk._replace(fields=tuple(one_line(each, MAX_VALUE) for _, each in fields[:MAX_FIELDS]))
        for chunk, fields in _blocks(text)
    ]


def references(text: str) -> tuple[list[Ref], list[Binding]]:
    refs, bindings = [], []
    for chunk, fields in _blocks(text):
        for line, field in fields if chunk.kind != "object" else ():
            if found := _FIELD.match(field):
                bindings.append(Binding(line, found[1], VARIABLE, UNKNOWN, chunk.name))
                refs += [Ref(line, found[2], "type")] if found[2] else []
    return refs, bindings


def _blocks(text: str) -> Iterator[tuple[Chunk, list[_Field]]]:
    """A block that is left open ends before the next."""
    chunk: Chunk | None = None
    fields: list[_Field] = []
    comments: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        code = found[0].strip() if (found := _CODE.match(line)) else ""
        if header := _HEADER.match(code):
            if chunk:
                yield chunk, fields
            kind, name = _KINDS.get(header[2], "struct"), header[3]
            chunk = Chunk(number - len(comments), number, number, kind, name, name)
            chunk = chunk._replace(signature=one_line(header[1], MAX_VALUE))
            chunk = chunk._replace(doc=comment_summary(comments))
            fields, code = [], code[header.end() :].strip()
        comments = [] if code or header or not line.strip() else comments
        if not (code or header) and line.strip():
            comments.append(line.strip())
        if chunk and code:
            chunk = chunk._replace(last=number)
            if field := code.removesuffix("}").strip():
                fields.append((number, field))
            if code.endswith("}"):
                yield chunk, fields
                chunk = None
    if chunk:
        yield chunk, fields
