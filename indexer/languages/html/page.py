"""A page's inline scripts and event attributes."""

import re
from collections.abc import Iterator

from ...extract.embedded import Embedded, Piece, Span, trimmed
from .markup import Markup, Tag
from .scripts import Scripts, Template

# A page is often a server's template. Its statements are left out, and its values stand as `0`.
# `{{ a: 1 }}` is an object in JSX.
_SERVER = re.compile(
    rb"(\{\{(?!\s*+\w++:)[^{}]*+\}\}|<[%?]=[^<>]*+(?<=[%?])>)"
    rb"|\{%[^{}]*+\}|\{#\s[^{}]*+\}|<[%?][^<>]*+(?<=[%?])>"
)


def embed(source: bytes, title: str) -> Embedded:
    markup, scripts, handlers = Markup(source, ""), Scripts(source), Template(source, "javascript")
    for tag in markup:
        if not isinstance(tag, Tag):
            continue
        for each in tag.attributes:
            if each.value and each.name[:2].lower() == b"on" and each.name.isalpha():
                handlers.add(b"{", *_without_server(source, trimmed(source, *each.value)), b"};")
        name = tag.name.lower()
        if name == b"script" and (span := scripts.content(markup, tag)):
            scripts.add(*_without_server(source, span))
        elif name in (b"style", b"textarea"):
            markup.raw_text(tag)
    return Embedded([scripts.program, handlers.finish()], bindings=scripts.bindings)


def _without_server(source: bytes, span: Span) -> Iterator[Piece]:
    at = span.start
    for found in _SERVER.finditer(source, *span):
        yield from (Span(at, found.start()), b"0" if found[1] else b" ")
        at = found.end()
    yield Span(at, span.end)
