"""What the hosts of JavaScript share: their scripts, and the statements that a template becomes."""

import re
from collections.abc import Iterator, Sequence

from ...extract.embedded import Piece, Program, Span
from ...extract.references import model
from ...extract.references.model import Binding
from .markup import Markup, Tag

COMPONENT = "component"
# By `lang` or `type`. Any other script holds data, or a language that is not read.
_DIALECTS = {
    **dict.fromkeys(b"js jsx javascript x-javascript ecmascript".split(), "javascript"),
    **dict.fromkeys(b"module babel".split(), "javascript"),
    **dict.fromkeys(b"ts typescript".split(), "typescript"),
    b"tsx": "tsx",
}
LETTERS = rb"\w\x80-\xff"  # for a character class: in bytes, `\w` alone is only ASCII
_PATH = re.compile(rb"(?!\d)[%b$]++(?:\??\.[%b$]++)*+" % (LETTERS, LETTERS))
_KEYWORDS = (b"null", b"undefined", b"true", b"false")


def _ended(source: bytes, pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Ends a `//` comment in the last span, which would hide what follows on the line.

    To JavaScript a carriage return ends a line, and the parser does not count it as one.
    """
    last = next((each for each in reversed(pieces) if isinstance(each, Span)), None)
    for piece in pieces:
        yield piece
        if last and piece is last and source.rfind(b"//", *last) > source.rfind(b"\n", *last):
            yield b"\r"


class Scripts:
    """The scripts of a file, as one program: they see each other's names."""

    def __init__(self, source: bytes, dialect: str = "javascript") -> None:
        self._source = source
        self._default = dialect
        self.program = Program(dialect)
        self.bindings: list[Binding] = []
        self._counted, self._line = 0, 1

    def content(self, markup: Markup, tag: Tag) -> Span | None:
        """Passes over a script, and gives its code if it has any."""
        span = markup.raw_text(tag)
        named = markup.value(tag, b"lang") or markup.value(tag, b"type") or b""
        name = named.lower().partition(b";")[0].strip().rpartition(b"/")[2]
        dialect = _DIALECTS.get(name) if name else self._default
        if dialect is None or tag.is_closing:
            return None
        if (path := markup.value(tag, b"src")) and name != b"module":
            self._see(path, tag)
        if dialect != "javascript" and self.program.dialect != "tsx":
            self.program.dialect = dialect
        return span if span.start < span.end else None

    def add(self, *pieces: Piece) -> None:
        self.program.add(b";" if self.program.pieces else b"", *_ended(self._source, pieces))

    def read(self, markup: Markup, tag: Tag) -> None:
        if span := self.content(markup, tag):
            self.add(span)

    def _see(self, path: bytes, tag: Tag) -> None:
        """A script that is loaded by a relative path lends the file its names."""
        if found := re.fullmatch(rb"([\w.][\w./@-]*+)(?:[?#]\S*)?", path):
            self._line += self._source.count(b"\n", self._counted, tag.place.start)
            self._counted = tag.place.start
            module = f"{model.MODULE}./{found[1].decode()}"
            self.bindings.append(Binding(self._line, "", model.IMPORT_ALL, module))


class Template:
    """The body of a function, so that the variables of a template are local."""

    def __init__(self, source: bytes, dialect: str = "typescript") -> None:
        self._source = source
        self._program = Program(dialect, defines=False, pieces=[b"async()=>{"])

    def add(self, *pieces: Piece) -> None:
        self._program.add(*_ended(self._source, pieces))

    def finish(self) -> Program:
        self.add(b"}")
        return self._program

    def expression(self, span: Span) -> None:
        """In brackets, it may be an object, a spread or a mere comment."""
        if span.start < span.end:
            self.add(b"[", span, b"];")

    def handler(self, span: Span) -> None:
        """A function that is only named is called by the event."""
        code = self._source[span.start : span.end]
        if _PATH.fullmatch(code) and code not in _KEYWORDS:
            self.add(span, b"();")
        elif code:
            self.add(b"{", span, b"};")

    def name(self, at: int, name: bytes, is_called: bool = False) -> None:
        """A use of a name that the markup at this offset stands for."""
        if _PATH.fullmatch(name):
            is_written = self._source.startswith(name, at)
            self.add(Span(at, at + len(name)) if is_written else Span(at, at))
            self.add(b"" if is_written else name, b"();" if is_called else b";")

    def component(self, tag: Tag, name: bytes) -> None:
        """As in JSX, an opening tag is a call, and a closing one is a use."""
        self.name(tag.place.start, name, is_called=not tag.is_closing)


def names_component(tag: Tag) -> bool:
    return tag.name[:1].isupper() or b"." in tag.name
