"""A Razor file, as the class that its compiler makes of it.

Markup and C# nest in each other: `@` leads into code, and a tag at the start of a statement leads
back out. There is a program for the class's members, one for its markup, and one for the
directives, which may stand on any line but belong before the class.
"""

import re

from ...extract.embedded import Embedded, Program, Span, trimmed
from ..html.markup import VOID

_LITERAL = (
    rb'''//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|(?:@\$?|\$@)"(?:[^"]|"")*+"?'''
    rb"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.[^'\n]{0,8}+)'"""
)
_IN_BRACKETS = re.compile(_LITERAL + rb"|([(\[{])|([)\]}])")
_IN_CODE = re.compile(_LITERAL + rb"|(?P<mark>[{}]|@[*:<]?|<(?=[A-Za-z]))")
_IN_MARKUP = re.compile(rb"@@|(?<![^\W_])@|@(?=[(*])|<(/?)([A-Za-z][\w.:-]*+)|/?>|\n")
_IN_TAG = re.compile(
    rb"""\s(@[\w:-]++|On[A-Z]\w*+|\w+Changed)\s*+=\s*+"(?!@)|["']|""" + _IN_MARKUP.pattern
)
_ATTRIBUTE_CODE = re.compile(rb'(?:[^"()]++|\((?:[^()]++|\([^()]*+\))*+\))*+')
_NAME = re.compile(rb"(?:await[ \t]++)?[A-Za-z_]\w*+")
_STEP = re.compile(rb"[?!]?\.[A-Za-z_]\w*+|[?!]?(?=[(\[])")
_DIRECTIVE = re.compile(
    rb"(using|namespace|inject|model|inherits|implements|layout|attribute|page|typeparam"
    rb"|rendermode|preservewhitespace|(?:add|remove)TagHelper|tagHelperPrefix)"
    rb"(?:[ \t]++(?!\()([^\n]*+)|$)",
    re.MULTILINE,
)
_MEMBERS = re.compile(rb"(?:code|functions)\s*+\{")
_SECTION = re.compile(rb"section[ \t]++\w++\s*+\{")
_STATEMENT = re.compile(
    rb"(?:if|for|foreach|while|switch|lock|using)\s*+(?=\()|(?:try|do)\s*+(?=\{)"
)
_SEQUEL = re.compile(rb"\s*+(?:else(?:\s++if)?|catch|finally|while|when)\s*+(?=[({])")
_OPENING = re.compile(rb"\s*+\{")


def embed(source: bytes, title: str) -> Embedded:
    whole = trimmed(source, 0, len(source))
    if whole.start == whole.end:
        return Embedded([])
    reader = _Reader(_with_ascii_names(source), title.encode())
    header = b"partial class %b {" % title.encode()
    reader.members.add(Span(whole.start, whole.start), header)
    reader.markup.add(header, b"async void _(){")
    reader.read_markup()
    reader.members.add(Span(whole.end, whole.end), b"}")
    reader.markup.add(b"}}")
    return Embedded([reader.members, reader.markup, reader.directives])


def embed_view(source: bytes, title: str) -> Embedded:
    """No code names a view's class, and the file is often named after its model."""
    return embed(source, f"{title}_cshtml")


def _with_ascii_names(source: bytes) -> bytes:
    """The source with `x`s for the bytes of other letters, which `\\w` would not match."""

    def stand_in(found: re.Match[str]) -> str:
        sign, size = found[0], len(found[0].encode(errors="surrogateescape"))
        if not f"a{sign}".isidentifier():
            return sign
        return ("x" if sign.islower() else "X").ljust(size, "x")

    text = re.sub(r"[^\0-\x7f]", stand_in, source.decode(errors="surrogateescape"))
    return text.encode(errors="surrogateescape")


class _Reader:
    def __init__(self, source: bytes, title: bytes) -> None:
        self._source, self._title, self._at = source, title, 0
        self._is_balanced = True
        self.members = Program("csharp")
        self.markup = Program("csharp", defines=False)
        self.directives = Program("csharp", defines=False)

    def read_markup(self, until: str = "") -> None:
        """To the end of the file, or else of the `line` or the `element` that starts here."""
        outermost, depth = b"", 0
        tag: re.Match[bytes] | None = None  # the one that is still open
        quote = b""
        while found := (_IN_TAG if tag else _IN_MARKUP).search(self._source, self._at):
            self._at, mark = found.end(), found[0]
            if mark == b"@":
                self._transition()
            elif mark == b"\n":
                if until == "line":
                    return
            elif mark.startswith(b"<"):
                if tag is None:
                    tag, outermost = found, outermost or found[2]
                    self._component(found)
            elif tag and found[1]:
                self._attribute(found[1])
            elif mark in (b'"', b"'"):
                quote = b"" if mark == quote else quote or mark
            elif tag and not quote and mark.endswith(b">"):
                if tag[2] == outermost and mark == b">" and outermost not in VOID:
                    depth += -1 if tag[1] else 1
                tag = None
                if until == "element" and depth <= 0:
                    return
        self._at = len(self._source)

    def _component(self, tag: re.Match[bytes]) -> None:
        if re.fullmatch(rb"[A-Z]\w*+(?:\.\w++)*+", tag[2]) and not tag[2].isupper():
            before, after = (b"_=typeof(", b");") if tag[1] else (b"new ", b"();")
            self.markup.add(Span(tag.start(), tag.start()), before, Span(*tag.span(2)), after)

    def _attribute(self, name: bytes) -> None:
        """The value of a directive or of a component's event is C#, without any `@`."""
        found = _ATTRIBUTE_CODE.match(self._source, self._at, self._at + 2000)
        if found and self._source.startswith(b'"', found.end()):
            self._at = found.end() + 1
            if found[0].strip() and not name.endswith((b":event", b":format", b"@formname")):
                # Like `@onclick="Save"`, with a handler that may take the event or not.
                self._value(Span(*found.span()))

    def _value(self, span: Span) -> None:
        self.markup.add(Span(span.start, span.start), b"_=", span, b";")

    def _transition(self) -> None:
        """From after an `@`."""
        source, start = self._source, self._at
        if source.startswith(b"*", start):
            self._pass_comment()
        elif source.startswith(b"{", start):
            self._at += 1
            self._code(self.markup)
            self.markup.add(b";")
        elif source.startswith(b"(", start):
            self._pass_brackets()
            self._value(Span(start, self._at))
        elif self._take(_MEMBERS):
            self._code(self.members)
        elif self._take(_STATEMENT):
            self._statement(start)
        elif self._starts_line(start - 1) and (found := self._take(_DIRECTIVE)):
            if found[2]:
                self._directive(found[1], trimmed(source, *found.span(2)))
        elif not self._take(_SECTION) and self._take(_NAME):
            while step := self._take(_STEP):
                if b"." not in step[0]:
                    self._pass_brackets()
            self._value(Span(start, self._at))

    def _directive(self, name: bytes, value: Span) -> None:
        here = Span(value.start, value.start)
        if name == b"using":
            self.directives.add(here, b"using ", value, b";")
        elif name == b"inject":
            self.members.add(value, b";")
        elif name == b"model":
            self.members.add(value, b" Model;")
        elif name in (b"inherits", b"implements"):
            self.directives.add(here, b"partial class %b:" % self._title, value, b"{}")
        elif name == b"attribute":
            self.directives.add(value, b"partial class %b{}" % self._title)
        elif name == b"layout":
            self.markup.add(here, b"_=typeof(", value, b");")

    def _statement(self, start: int) -> None:
        """Such as `if (a) { ... } else { ... }`, from after its keyword."""
        while True:
            if self._source.startswith(b"(", self._at):
                self._pass_brackets()
            has_block = self._take(_OPENING)
            self.markup.add(Span(start, self._at))
            if has_block:
                self._code(self.markup)
                self.markup.add(b"}")
            start = self._at
            if not self._take(_SEQUEL):
                self.markup.add(b";")
                return

    def _code(self, program: Program) -> None:
        """From after an opening brace to after its closing one."""
        source, start, depth = self._source, self._at, 1
        passed, last = start, b"{"  # the last character of code, before the offset `passed`
        while found := _IN_CODE.search(source, self._at):
            self._at, mark = found.end(), found["mark"]
            last = source[passed : found.start()].rstrip()[-1:] or last
            passed, starts_statement = found.end(), last in b"{};:"
            if not found[0].startswith(b"/") and mark != b"@*":
                last = found[0][-1:]
            depth += (mark == b"{") - (mark == b"}")
            if mark in (None, b"{") or (mark == b"}" and depth):
                continue
            if mark in (b"<", b"@") and not starts_statement:
                continue
            program.add(Span(start, found.start()))
            if mark == b"}":
                return
            if mark == b"@*":
                self._pass_comment()
            else:
                self._leave_code(mark, program)
                last = b";"
            start = passed = self._at
        self._at = len(source)
        program.add(Span(start, self._at))

    def _leave_code(self, mark: bytes, program: Program) -> None:
        if mark == b"@":
            self._transition()
        elif mark == b"@:":
            self.read_markup("line")
        else:
            self._at -= 1
            is_value = mark == b"@<"  # a template, which is a function
            program.add(b"()=>{" if is_value else b"")
            self.read_markup("element")
            program.add(b"}" if is_value else b"")

    def _take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        if found := pattern.match(self._source, self._at):
            self._at = found.end()
        return found

    def _starts_line(self, at: int) -> bool:
        return not self._source[max(0, at - 200) : at].rpartition(b"\n")[2].strip()

    def _pass_comment(self) -> None:
        end = self._source.find(b"*@", self._at)
        self._at = end + 2 if end >= 0 else len(self._source)

    def _pass_brackets(self) -> None:
        """From an opening bracket to after its closing one, or else to the end of the line."""
        source, depth = self._source, 0
        end = len(source) if self._is_balanced else self._line_end()
        for found in _IN_BRACKETS.finditer(source, self._at, end):
            depth += bool(found[1]) - bool(found[2])
            if depth == 0:
                self._at = found.end()
                return
        self._is_balanced = False  # looking that far for each bracket would take quadratic time
        self._at = self._line_end()

    def _line_end(self) -> int:
        end = self._source.find(b"\n", self._at)
        return end if end >= 0 else len(self._source)
