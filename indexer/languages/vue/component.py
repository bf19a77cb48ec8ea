"""A single-file component: its scripts, its template, and `v-bind()` in its styles."""

import re
from collections import Counter

from ...extract.embedded import Embedded, Span, trimmed
from ..html.markup import Attribute, Markup, Tag
from ..html.scripts import COMPONENT, LETTERS, Scripts, Template

# Any other tag is a component, however it is spelt.
_NATIVE = b"""
    a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption
    cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input
    ins kbd label legend li link main map mark menu meta meter nav noscript object ol optgroup
    option output p param picture pre progress q rp rt ruby s samp script search section select
    small source span strong style sub summary sup table tbody td textarea tfoot th thead time title
    tr track u ul var video wbr component slot template math
    svg animate animateMotion animateTransform circle clipPath defs desc ellipse filter
    foreignObject g image line linearGradient marker mask path pattern polygon polyline
    radialGradient rect set stop switch symbol text textPath tspan use view
"""
_ELEMENTS = frozenset(_NATIVE.split())
_BUILT_IN = frozenset(
    b"bind cloak else else-if for html if is memo model on once pre show slot text".split()
)
_NAME, _DASHED = rb"[%b$]++" % LETTERS, rb"[%b-]++" % LETTERS
_DIRECTIVE = re.compile(rb"(?:v-(%b):?|([:.@#]))(?:\[([^\]]++)\]|(%b)?)" % (_DASHED, _DASHED))
_SHORT = {b":": b"bind", b".": b"bind", b"@": b"on", b"#": b"slot"}
_LOOP = re.compile(
    rb"\s*+\(?\s*+(\{.{0,500}?\}|\[.{0,500}?\]|%b)\s*+(?:,([%b$,\s]{0,200}?))?\)?"
    rb"\s*+(?<![%b$])(?:in|of)\s" % (_NAME, LETTERS, LETTERS),
    re.DOTALL,
)
# `<a-b>` may be `aB`.
_LOWER_CASE_IMPORT = re.compile(rb"\bimport\s++((?=[a-z])%b)\s++from\b" % _NAME)
_STYLE_BINDING = re.compile(rb"""v-bind\(\s*+(?:'([^'\n]++)'|"([^"\n]++)"|([%b$.]++))""" % LETTERS)


def embed(source: bytes, title: str) -> Embedded:
    markup, scripts, reader = Markup(source, "{{"), Scripts(source), _Reader(source)
    for item in markup:
        if isinstance(item, Tag) and _starts_script(source, item):
            reader.close_to(0)  # a template that is being edited may lack its end
        if not isinstance(item, Tag):
            if reader.open and not reader.is_verbatim:
                reader.template.expression(item)
        elif item.is_closing:
            reader.close(item)
        elif reader.open or _is_template(markup, item):
            reader.start(item)
        elif item.name == b"script":
            scripts.read(markup, item)
        else:
            block = markup.raw_text(item)
            for found in _STYLE_BINDING.finditer(source, *block) if item.name == b"style" else ():
                reader.template.expression(Span(*found.span(found.lastindex or 0)))
    reader.close_to(0)
    return Embedded([scripts.program, reader.template.finish()], COMPONENT, scripts.bindings)


def _starts_script(source: bytes, tag: Tag) -> bool:
    return tag.name == b"script" and source.endswith(b"\n<", 0, tag.place.start)


def _is_template(markup: Markup, tag: Tag) -> bool:
    return tag.name == b"template" and markup.value(tag, b"lang") in (None, b"html")


def _camel(name: bytes) -> bytes:
    return re.sub(rb"-(\w)", lambda found: found[1].upper(), name)


class _Reader:
    """Follows the elements, since a loop's or a slot's variables last until theirs is closed."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self.template = Template(source)
        self._imported = set(_LOWER_CASE_IMPORT.findall(source))
        self.open: list[tuple[bytes, bytes]] = []  # each element's name, and the glue that ends it
        self._counts: Counter[bytes] = Counter()
        self._verbatim_depth: int | None = None  # that of the element with `v-pre`

    @property
    def is_verbatim(self) -> bool:
        return self._verbatim_depth is not None

    def start(self, tag: Tag) -> None:
        depth, ending = len(self.open), b""
        if not self.is_verbatim and any(each.name == b"v-pre" for each in tag.attributes):
            self._verbatim_depth = depth
        if not self.is_verbatim:
            self._use(tag)
            for each in tag.attributes:
                ending = self._attribute(each) + ending
        self.open.append((tag.name, ending))
        self._counts[tag.name] += 1
        if tag.is_empty:
            self.close_to(depth)

    def close(self, tag: Tag) -> None:
        if self._counts[tag.name]:
            if not self.is_verbatim:
                self._use(tag)
            depth = len(self.open) - 1
            while self.open[depth][0] != tag.name:
                depth -= 1
            self.close_to(depth)

    def close_to(self, depth: int) -> None:
        while len(self.open) > depth:
            name, ending = self.open.pop()
            self._counts[name] -= 1
            self.template.add(ending)
        if self._verbatim_depth is not None and depth <= self._verbatim_depth:
            self._verbatim_depth = None

    def _use(self, tag: Tag) -> None:
        if tag.name not in _ELEMENTS:
            name = _camel(tag.name)
            is_as_imported = b"." in name or name in self._imported
            self.template.component(tag, name if is_as_imported else _camel(b"-" + name))

    def _attribute(self, attribute: Attribute) -> bytes:
        """Gives the glue that ends the scope which it opens."""
        found, template = _DIRECTIVE.match(attribute.name), self.template
        if found is None:
            return b""
        directive = found[1] or _SHORT[found[2]]
        if directive not in _BUILT_IN:
            template.name(attribute.start, _camel(b"v-" + directive))
        if found[3]:
            template.expression(Span(*(attribute.start + at for at in found.span(3))))
        if attribute.value is None:
            if directive == b"bind" and found[4]:  # `:size` is short for `:size="size"`
                template.name(attribute.start + found.start(4), _camel(found[4]))
            return b""
        value = trimmed(self._source, *attribute.value)
        if directive == b"slot":
            template.add(b"((", value, b")=>{")
            return b"});"
        if directive == b"for" and (loop := _LOOP.match(self._source, *value)):
            template.add(b"for(const ", Span(*loop.span(1)), b" of (")
            template.add(Span(loop.end(), value.end), b")){")
            if loop[2]:
                template.add(b"let ", Span(*loop.span(2)), b";")
            return b"}"
        (template.handler if directive == b"on" else template.expression)(value)
        return b""
