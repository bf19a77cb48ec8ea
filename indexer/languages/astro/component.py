"""A component's front matter, its scripts, and the expressions of its markup, which hold JSX."""

import re
from collections.abc import Iterator

from ...extract.embedded import Embedded, Piece, Span, trimmed
from ..html.markup import VOID, Markup, Tag
from ..html.scripts import COMPONENT, Scripts, Template, names_component

_FRONT_MATTER = re.compile(rb"\s*+---(.*?)^[ \t]*+---", re.DOTALL | re.MULTILINE)
_BRACES = rb"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_NOT_JSX = re.compile(
    rb"""<!--(?s:.*?)(?:-->|\Z)|(<(?:%b)(?=[\s>])(?:[^<>{"']|"[^"]*+"|'[^']*+'|%b)*+)(?<!/)>"""
    % (b"|".join(sorted(VOID)), _BRACES)
)


def embed(source: bytes, title: str) -> Embedded:
    scripts, template = Scripts(source, "typescript"), Template(source, "tsx")
    front = _FRONT_MATTER.match(source)
    if front:
        scripts.add(trimmed(source, *front.span(1)))
    markup = Markup(source, "{", front.end() if front else 0)
    for item in markup:
        if not isinstance(item, Tag):
            template.add(b"[", *_as_jsx(source, item), b"];")
            continue
        if names_component(item):
            template.component(item, item.name)
        for span in (span for each in item.attributes for span in each.expressions):
            template.expression(span)
        if item.name == b"script":
            scripts.read(markup, item)
        elif item.name == b"style" or markup.value(item, b"is:raw") is not None:
            markup.raw_text(item)
    return Embedded([scripts.program, template.finish()], COMPONENT)


def _as_jsx(source: bytes, span: Span) -> Iterator[Piece]:
    """Astro also allows HTML's comments, and tags such as `<br>` that are never closed."""
    at = span.start
    for found in _NOT_JSX.finditer(source, *span):
        yield from (Span(at, found.end(1)), b"/>") if found[1] else (Span(at, found.start()),)
        at = found.end()
    yield Span(at, span.end)
