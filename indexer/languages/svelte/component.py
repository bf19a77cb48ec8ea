"""A component's scripts and markup, in the syntax of Svelte 3 to 5."""

import re

from ...extract.embedded import Embedded, Program, Span
from ...extract.references.model import Ref
from ..html.markup import Attribute, Markup, Tag
from ..html.scripts import COMPONENT, LETTERS, Scripts, Template, names_component

_RUNES = frozenset({"$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host"})
_KEYWORD = re.compile(rb"(:else\s++if\b|[#:@]\w++|/(?=\w))\s*+")
_AS = re.compile(rb"\sas\s++(?!const\b)")
_SETTLED = re.compile(rb"\s(?:then|catch)(?:\s++|\Z)")
_ITEM = re.compile(
    rb"(\{.*\}|\[.*\]|[%b$]++)\s*+(?:,\s*+([%b$]++))?\s*+(\(.*)?" % (LETTERS, LETTERS), re.DOTALL
)
_CALLING = (b"use", b"transition", b"in", b"out", b"animate")
_SHORTHANDS = (b"bind", b"class", b"style")


def embed(source: bytes, title: str) -> Embedded:
    markup, scripts, reader = Markup(source, "{"), Scripts(source), _Reader(source)
    for item in markup:
        if not isinstance(item, Tag):
            reader.block(item)
        elif item.name == b"script":
            scripts.read(markup, item)
        elif item.name == b"style":
            markup.raw_text(item)
        else:
            reader.tag(item)
    return Embedded([scripts.program, reader.finish()], COMPONENT, revise=_of_store)


def _of_store(ref: Ref) -> Ref:
    """`$cart` reads the store `cart`."""
    is_store = ref.name[:1] == "$" and ref.name[1:].isidentifier() and ref.name not in _RUNES
    is_read = is_store and not ref.receiver and ref.role != "import"
    return ref._replace(name=ref.name[1:]) if is_read else ref


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._template = Template(source)
        self._endings: list[bytes] = []  # the glue that ends each open block or `let:`
        self._elements: list[tuple[bytes, int]] = []  # those with `let:`, and their like within

    def finish(self) -> Program:
        self._template.add(*reversed(self._endings))
        return self._template.finish()

    def tag(self, tag: Tag) -> None:
        if names_component(tag):
            self._template.component(tag, tag.name)
        is_nested = bool(self._elements) and self._elements[-1][0] == tag.name
        if tag.is_closing:
            if is_nested:
                self._close_to(self._elements.pop()[1])
            return
        depth = len(self._endings)
        for each in tag.attributes:
            self._attribute(each)
        if tag.is_empty:
            self._close_to(depth)
        elif is_nested or len(self._endings) > depth:
            self._elements.append((tag.name, depth))

    def _attribute(self, attribute: Attribute) -> None:
        template, (directive, _, rest) = self._template, attribute.name.partition(b":")
        name, at = rest.partition(b"|")[0], attribute.start + len(directive) + 1
        if name and directive == b"let":
            self._bind(attribute.value or Span(at, at + len(name)))
            return
        if name and (directive in _CALLING or (directive in _SHORTHANDS and not attribute.value)):
            template.name(at, name, is_called=directive in _CALLING)
        for span in attribute.expressions:
            if not attribute.name:
                self.block(span)
            elif directive.startswith(b"on") and span == attribute.value:
                template.handler(span)
            else:
                template.expression(span)

    def block(self, span: Span) -> None:
        """What stands in braces: an expression, or a part of a block such as `{#if a}`."""
        template, found = self._template, _KEYWORD.match(self._source, *span)
        if found is None:
            template.expression(span)
            return
        keyword, rest = found[1], Span(found.end(), span.end)
        if keyword == b"/":
            self._close_to(max(0, len(self._endings) - 1))
        elif keyword == b"#each":
            self._each(rest)
        elif keyword == b"#snippet":
            template.add(b"function ", rest, b"{")
            self._endings.append(b"}")
        elif keyword == b"#await" and (settled := _SETTLED.search(self._source, *rest)):
            template.expression(Span(rest.start, settled.start()))
            self._bind(Span(settled.end(), rest.end))
        elif keyword in (b":then", b":catch") and self._endings:
            template.add(self._endings.pop())
            self._bind(rest)
        elif keyword == b"@const":
            template.add(b"const ", rest, b";")
        else:
            template.expression(rest)
            if keyword.startswith(b"#"):
                self._bind(Span(rest.end, rest.end))

    def _each(self, span: Span) -> None:
        *_, last = None, *_AS.finditer(self._source, *span)
        item = _ITEM.match(self._source, last.end(), span.end) if last else None
        if not last or not item:
            self._template.expression(span)
            self._bind(Span(span.end, span.end))
            return
        # The list is written first, and may lie on an earlier line.
        self._template.add(b"{const $$list=", Span(span.start, last.start()), b";")
        self._template.add(b"for(const ", Span(*item.span(1)), b" of $$list){")
        if item[2]:
            self._template.add(b"let ", Span(*item.span(2)), b";")
        if item[3]:
            self._template.expression(Span(*item.span(3)))
        self._endings.append(b"}}")

    def _bind(self, pattern: Span) -> None:
        """Opens a scope, with the variables of a pattern that may be empty."""
        self._template.add(b"((", pattern, b")=>{")
        self._endings.append(b"});")

    def _close_to(self, depth: int) -> None:
        while len(self._endings) > depth:
            self._template.add(self._endings.pop())
