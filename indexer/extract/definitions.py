"""Turns the matches of a language's query into chunks. docs/languages.md lists the captures."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from ..languages import CALLABLE_KINDS, Spec
from .model import BLOCK, DEFINITION, Chunk
from .text import comment_summary, one_line, summary

Captures = Mapping[str, Sequence[Node]]

_MAX_SIGNATURE = 300
_MAX_VALUE = 100  # of a constant, a field or an annotation
_MAX_IMPORT = 200
_MAX_NAME = 200
_MAX_FIELDS = 200
_MAX_DEPTH = 32  # deeper definitions stay part of the one around them
_READ_AHEAD = 2000  # bytes of a node that can matter to its one-line form
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_SEPARATORS = re.compile(r"::|\\")
_NAME_PARTS = re.compile(r"[\w$]+")
_QUOTES = re.compile(r"""^[a-zA-Z]{0,2}["']+|["']+$""")


@dataclass(slots=True)
class Found:
    """A definition as the grammar shows it, before it has a place among the others."""

    node: Node
    kind: str
    role: str
    captures: Captures
    start: int
    end: int
    fields: list[str] = field(default_factory=list)


class Definitions:
    """The chunks and import lines of one file."""

    def __init__(self, source: bytes, spec: Spec, matches: Iterable[tuple[int, Captures]]) -> None:
        self._source = source
        self._wrappers = spec.wrappers.split()
        self._fields: dict[int, Captures] = {}
        self._imports: dict[int, Node] = {}
        # Comments and annotations: no part of a signature, and part of the definition below them.
        self._trivia: dict[int, tuple[Node, bool]] = {}
        best: dict[int, tuple[int, str, Captures]] = {}
        for pattern, captures in matches:
            for label, nodes in captures.items():
                node = nodes[0]
                if label.startswith(("definition.", "block.")):
                    # Of several patterns that match one name, the first in the file wins.
                    key = captures.get("name", nodes)[0].start_byte
                    if key not in best or pattern < best[key][0]:
                        best[key] = pattern, label, captures
                elif label in ("comment", "annotation"):
                    self._trivia[node.start_byte] = node, label == "comment"
                elif label == "field":
                    self._fields[node.start_byte] = captures
                elif label == "import":
                    self._imports[node.start_byte] = node
        self._starts = sorted(self._trivia)
        found = (self._found(label, captures) for _, label, captures in best.values())
        self._all = sorted(
            (item for item in found if item.start not in self._imports),
            key=lambda item: (item.start, -item.end),
        )

    def imports(self) -> tuple[str, ...]:
        nodes = (self._imports[start] for start in sorted(self._imports))
        lines = (self._code(node.start_byte, node.end_byte, _MAX_IMPORT) for node in nodes)
        return tuple(dict.fromkeys(line.rstrip(";") for line in lines))

    def chunks(self) -> list[Chunk]:
        self._hand_out_fields()
        chunks: list[Chunk] = []
        open_: list[tuple[Found, int]] = []
        for found in self._all:
            while open_ and (found.end > open_[-1][0].end or found.node == open_[-1][0].node):
                open_.pop()
            name = found.captures.get("name")
            if len(open_) >= _MAX_DEPTH or (name and name[0].start_byte == name[0].end_byte):
                continue
            chunks.append(self._chunk(found, open_[-1][1] if open_ else -1, chunks))
            open_.append((found, len(chunks) - 1))
        return chunks

    def _found(self, label: str, captures: Captures) -> Found:
        role, _, kind = label.partition(".")
        node = outer = captures[label][0]
        while self._wrappers and (parent := outer.parent) and parent.type in self._wrappers:
            if _is_group(parent, outer):
                break
            outer = parent
        start = captures["start"][0].start_byte if "start" in captures else outer.start_byte
        end = max(outer.end_byte, captures["body"][0].end_byte if "body" in captures else 0)
        return Found(node, kind, BLOCK if role == "block" else DEFINITION, captures, start, end)

    def _hand_out_fields(self) -> None:
        """Gives each field to the innermost definition around it, unless it is one itself."""
        following = 0
        open_: list[Found] = []
        for start in sorted(self._fields):
            while following < len(self._all) and self._all[following].start <= start:
                open_.append(self._all[following])
                following += 1
            while open_ and open_[-1].end <= start:
                open_.pop()
            if not open_ or open_[-1].start == start or open_[-1].kind in CALLABLE_KINDS:
                continue
            captures, fields = self._fields[start], open_[-1].fields
            end = captures["body"][0].start_byte if "body" in captures else None
            if len(fields) < _MAX_FIELDS:
                text = self._code(start, end or captures["field"][0].end_byte, _MAX_VALUE)
                fields.append(text.rstrip(";,= "))

    def _chunk(self, found: Found, parent: int, chunks: Sequence[Chunk]) -> Chunk:
        captures, kind = found.captures, found.kind
        named = captures["name"][0] if "name" in captures else None
        name = one_line(self._text(named), _MAX_NAME) if named else ""
        owner = _dotted(self._text(captures["owner"][0])) if "owner" in captures else ""
        around = chunks[parent] if parent >= 0 else None
        if around and kind == "function" and around.kind in _CLASS_KINDS:
            kind = "method"
        scope = around.qualified if around else ""
        qualified = ".".join(filter(None, (scope, owner, name)))

        anchor = named or found.node
        leading = self._leading(found.start)
        inner = self._between(found.start, anchor.start_byte)
        annotations = tuple(
            one_line(self._text(node), _MAX_VALUE)
            for node, is_comment in (*leading, *inner)
            if not is_comment
        )
        line = anchor.start_point[0] + 1
        top = leading[0][0].start_byte if leading else found.start
        end = found.end
        while end > anchor.end_byte and self._source[end - 1] in b" \t\n":
            end -= 1
        first = line - self._source.count(b"\n", top, anchor.start_byte)
        last = line + self._source.count(b"\n", anchor.start_byte, end)
        return Chunk(
            max(first, around.first) if around else first,
            last,
            line,
            kind,
            name,
            qualified,
            parent,
            found.role,
            self._signature(found),
            self._doc(found, leading),
            annotations,
            tuple(filter(None, found.fields)),
            tuple(label[4:] for label in captures if label.startswith("tag.")),
        )

    def _signature(self, found: Found) -> str:
        body = _body(found)
        end = body.start_byte if body else found.end
        limit = _MAX_VALUE if found.kind == "constant" else _MAX_SIGNATURE
        text = self._code(found.start, end, limit).rstrip(":;,={ ")
        return text.removesuffix(" =>")

    def _doc(self, found: Found, leading: Sequence[tuple[Node, bool]]) -> str:
        body = _body(found)
        if body and body.type == "block" and body.named_child_count:
            opening = body.named_child(0)
            if opening and opening.type == "string":  # a docstring
                return summary(_QUOTES.sub("", self._text(opening)))
        comments = [self._text(node).rstrip() for node, is_comment in leading if is_comment]
        marked = [comment for comment in comments if comment.startswith(("/**", "///"))]
        return comment_summary("\n".join(marked or comments)) if comments else ""

    def _leading(self, start: int) -> list[tuple[Node, bool]]:
        """The comments and annotations that stand directly above a position."""
        found: list[tuple[Node, bool]] = []
        for index in range(bisect_left(self._starts, start) - 1, -1, -1):
            node, is_comment = entry = self._trivia[self._starts[index]]
            begin, end = node.start_byte, node.end_byte
            gap = self._source[end:start] if start - end < _READ_AHEAD else b"far"
            if gap.strip() or (is_comment and self._source.count(b"\n", end - 1, start) > 1):
                break
            if is_comment and self._source[self._source.rfind(b"\n", 0, begin) + 1 : begin].strip():
                break  # it ends a line of code, and speaks of that
            found.append(entry)
            start = begin
        return found[::-1]

    def _between(self, start: int, end: int) -> Iterator[tuple[Node, bool]]:
        """The outermost comments and annotations that begin within a span."""
        for index in range(bisect_left(self._starts, start), bisect_left(self._starts, end)):
            entry = self._trivia[self._starts[index]]
            if entry[0].start_byte >= start:
                start = entry[0].end_byte
                yield entry

    def _code(self, start: int, end: int, limit: int) -> str:
        """A span on one line, without its comments and annotations."""
        pieces: list[bytes] = []
        size = 0
        for node, _ in self._between(start, end):
            pieces.append(self._source[start : min(node.start_byte, start + _READ_AHEAD)])
            size += len(pieces[-1])
            start = node.end_byte
            if size >= _READ_AHEAD:
                break
        else:
            pieces.append(self._source[start : min(end, start + _READ_AHEAD)])
        return one_line(b"".join(pieces).decode(errors="ignore"), limit)

    def _text(self, node: Node) -> str:
        start = node.start_byte
        return self._source[start : min(node.end_byte, start + _READ_AHEAD)].decode(errors="ignore")


_CLASS_KINDS = frozenset(
    {"class", "dataclass", "object", "interface", "struct", "trait", "enum", "mixin", "extension"}
)


def _body(found: Found) -> Node | None:
    captured = found.captures.get("body")
    return captured[0] if captured else found.node.child_by_field_name("body")


def _is_group(parent: Node, child: Node) -> bool:
    """Whether a wrapper holds several definitions, as `const a = 1, b = 2` does."""
    if parent.named_child_count == 1:
        return False
    return any(node.type == child.type and node != child for node in parent.named_children[:8])


def _dotted(owner: str) -> str:
    """`ns::Box<T>` and `*Box[T]` as `ns.Box` and `Box`."""
    while (bare := _GENERICS.sub("", owner)) != owner:
        owner = bare
    return ".".join(_NAME_PARTS.findall(owner))
