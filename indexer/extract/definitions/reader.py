"""Turns the matches of `definitions.scm` into chunks. See docs/internals/adding-a-language.md."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from ...languages import CALLABLE_KINDS, Spec
from ..model import BLOCK, DEFINITION, Chunk
from .code import Code, Trivia
from .names import dotted, innermost, simple_name
from .text import MAX_FIELDS, MAX_SIGNATURE, MAX_VALUE, comment_summary, docstring_summary, one_line

Captures = Mapping[str, Sequence[Node]]
DefinitionMatch = tuple[int, Captures]  # the pattern's position in the query, and what it captured

_MAX_IMPORT = 200
_MAX_TEMPLATE = 60
_MAX_DEPTH = 32  # deeper definitions stay part of the one around them
_WITHOUT_MEMBERS = CALLABLE_KINDS | {"constant", "generic_block"}
_CALLBACK = re.compile(r", (?:async )?(?:function ?\w* ?)?\([^()]*\)(?: =>)?$")


@dataclass(slots=True)
class _RawDefinition:
    """A definition as the grammar shows it, before it is nested among the others."""

    kind: str
    role: str
    captures: Captures
    node: Node
    name: Node | None
    body: Node | None
    start: int
    end: int
    template: Node | None  # the type parameters, which can be long enough to hide the name
    fields: list[str] = field(default_factory=list)
    fields_end: int = 0
    # These are set when it becomes a chunk.
    index: int = -1
    scope: str = ""  # what qualifies the names of its members
    holds_locals: bool = False


class Definitions:
    """The chunks and import lines of one file."""

    def __init__(
        self, source: bytes, parsed: bytes, spec: Spec, matches: Iterable[DefinitionMatch]
    ) -> None:
        self._spec = spec
        self._wrappers = spec.wrappers.split()
        self._whole_names = spec.whole_names.split()
        self._fields: dict[int, Captures] = {}
        self._imports: dict[int, int] = {}
        self._exported: set[bytes] = set()
        trivia: list[Trivia] = []
        best: dict[int, tuple[int, str, Captures]] = {}
        for pattern, captures in matches:
            for label in captures:
                if label == "string":  # the commonest by far, and only regions need it
                    continue
                node = captures[label][0]
                if label in ("comment", "annotation"):
                    # A repair may have passed an annotation off as a comment.
                    is_comment = label == "comment" and not source.startswith(b"@", node.start_byte)
                    trivia.append(Trivia(node.start_byte, node.end_byte, is_comment))
                elif label.startswith(("definition.", "block.")):
                    # Of several patterns that match one name, the first in the query wins.
                    key = self._name(captures).id if "name" in captures else -node.id
                    if key not in best or pattern < best[key][0]:
                        best[key] = pattern, label, captures
                elif label == "field":
                    self._fields[node.start_byte] = captures
                elif label == "import":
                    self._imports[node.start_byte] = node.end_byte
                elif label == "export":
                    self._exported.add(source[node.start_byte : node.end_byte])
        self._code = Code(source, parsed, trivia)
        self._found = [self._locate(label, captures) for _, label, captures in best.values()]
        self._found.sort(key=lambda item: (item.start, -item.end, _anchor(item).start_byte))

    def imports(self) -> tuple[str, ...]:
        lines = (self._code.line(*span, _MAX_IMPORT) for span in sorted(self._imports.items()))
        return tuple(dict.fromkeys(self._spec.import_prefix + line.rstrip(";") for line in lines))

    def chunks(self) -> list[Chunk]:
        self._assign_fields()
        chunks: list[Chunk] = []
        previous: _RawDefinition | None = None
        around: list[_RawDefinition] = []
        for found in self._found:
            while around and not _contains(around[-1], found):
                around.pop()
            outer = around[-1] if around else None
            if previous and self._repeats(previous, found):
                continue
            previous = found
            if len(around) < _MAX_DEPTH and self._is_wanted(found, outer):
                found.index = len(chunks)
                chunks.append(self._chunk(found, outer, chunks[outer.index] if outer else None))
                around.append(found)
        return chunks

    def _name(self, captures: Captures) -> Node:
        return innermost(captures["name"][0], self._whole_names)

    def _locate(self, label: str, captures: Captures) -> _RawDefinition:
        role, _, kind = label.partition(".")
        node = outer = captures[label][0]
        body = captures["body"][0] if "body" in captures else node.child_by_field_name("body")
        while self._wrappers and (parent := outer.parent) and parent.type in self._wrappers:
            if _is_group(parent, outer):
                break
            outer = parent
            body = body or outer.child_by_field_name("body")
        start = self._code.with_hidden_prefix(outer.start_byte)
        if "whole_line" in captures:
            start = self._code.line_start(start)
        name = self._name(captures) if "name" in captures and role != "block" else None
        end = max(outer.end_byte, body.end_byte if body else 0)
        role = BLOCK if role == "block" else DEFINITION
        is_template = outer.type == self._spec.template
        template = outer.child_by_field_name("parameters") if is_template else None
        return _RawDefinition(kind, role, captures, node, name, body, start, end, template)

    def _is_wanted(self, found: _RawDefinition, outer: _RawDefinition | None) -> bool:
        if found.name and found.name.start_byte == found.name.end_byte:
            return False  # the parser made it up to get past an error
        if found.kind == "constant" and self._is_import(found):
            return False
        only_outside = found.kind == "constant" or "nonlocal" in found.captures
        return not (
            only_outside and outer and outer.holds_locals and outer.kind in _WITHOUT_MEMBERS
        )

    def _repeats(self, first: _RawDefinition, second: _RawDefinition) -> bool:
        """One name given twice, as in `typedef struct a {...} a` or `a.f = function f`."""
        if not (first.name and second.name and first.body and first.body == second.body):
            return False
        return self._text(first.name) == self._text(second.name)

    def _is_import(self, found: _RawDefinition) -> bool:
        """Whether its statement was captured as an import, as `const a = require("a")` is."""
        parent = found.node.parent if self._wrappers else None
        return bool(
            parent and parent.parent and self._imports.get(parent.start_byte) == parent.end_byte
        )

    def _assign_fields(self) -> None:
        """Gives each field to the innermost definition around it, unless it is one itself."""
        following = 0
        around: list[_RawDefinition] = []
        ends = {found.end for found in self._found if found.kind in CALLABLE_KINDS}
        for start, captures in sorted(self._fields.items()):
            node = captures["field"][0]
            end = captures["body"][0].start_byte if "body" in captures else node.end_byte
            while following < len(self._found) and self._found[following].start <= start:
                around.append(self._found[following])
                following += 1
            while around and around[-1].end <= start:
                around.pop()
            if not around or around[-1].kind in _WITHOUT_MEMBERS or node.end_byte in ends:
                continue
            owner = around[-1]
            if start > owner.start and start >= owner.fields_end and len(owner.fields) < MAX_FIELDS:
                text = self._code.line(start, end, MAX_VALUE).rstrip(";,= ")
                # `typedef struct a {...} b` is two definitions with one body.
                for each in around[-2:]:
                    if each is owner or (owner.body and each.body == owner.body):
                        each.fields.append(text)
                owner.fields_end = node.end_byte

    def _chunk(
        self, found: _RawDefinition, outer: _RawDefinition | None, parent: Chunk | None
    ) -> Chunk:
        code, captures, kind = self._code, found.captures, found.kind
        name = simple_name(code, found.name) if found.name else ""
        owner = self._owner(found)
        scope = outer.scope if outer else ""
        qualified = ".".join(filter(None, (scope, owner, name)))
        extended = captures.get("extends")
        found.scope = self._text(extended[0]) if extended else qualified
        if found.role == DEFINITION:
            found.holds_locals = kind in CALLABLE_KINDS or bool(outer and outer.holds_locals)
        else:
            found.holds_locals = kind in CALLABLE_KINDS or "tag.test" in captures
        if kind == "function" and outer and outer.kind not in _WITHOUT_MEMBERS:
            kind = "function" if "namespace" in outer.captures else "method"
        elif kind == "method" and qualified == name:
            kind = "function"

        anchor = _anchor(found)
        at, line = anchor.start_byte, anchor.start_point[0] + 1
        above = code.above(found.start)
        first = line - code.breaks(above[0].start if above else found.start, at)
        last = line + code.breaks(at, code.last_character(at, found.end))
        annotations = tuple(
            one_line(code.text(each.start, each.end), MAX_VALUE)
            for each in (*above, *code.within(found.start, at))
            if not each.is_comment
        )
        return Chunk(
            min(line, max(first, parent.first)) if parent else first,
            max(line, min(last, parent.last)) if parent else last,
            line,
            kind,
            name,
            qualified,
            outer.index if outer else -1,
            found.role,
            self._signature(found),
            self._doc(found, above),
            annotations,
            tuple(filter(None, found.fields)),
            self._tags(found, name, outer),
        )

    def _owner(self, found: _RawDefinition) -> str:
        if "owner" in found.captures:
            return dotted(self._text(found.captures["owner"][0]))
        whole = found.captures["name"][0] if found.name else None
        if whole is None or found.name is None or whole.type.endswith("_declarator"):
            return ""
        before = self._code.text(whole.start_byte, found.name.start_byte)
        return before and dotted(before)

    def _signature(self, found: _RawDefinition) -> str:
        code, body = self._code, found.body
        end = body.start_byte if body else found.end
        if "head" in found.captures:
            end = found.captures["head"][0].end_byte
        elif "first_line" in found.captures and not body:
            line_end = code.source.find(b"\n", _anchor(found).start_byte, found.end)
            end = found.end if line_end < 0 else line_end
        limit = MAX_VALUE if found.kind == "constant" else MAX_SIGNATURE
        start, prefix = found.start, ""
        if found.template and found.template.end_byte - start > _MAX_TEMPLATE:
            keyword = self._text(found.template.prev_sibling or found.template)
            start, prefix = found.template.end_byte, f"{keyword}<…> "
        text = prefix + code.line(start, end, limit, found.name.start_byte if found.name else end)
        if "head" not in found.captures or text.endswith(","):
            text = text.rstrip(":;,={ ")
        if body and found.name and found.name.start_byte >= body.end_byte:
            return f"{text} {{…}} {self._text(found.name)}"  # C's `typedef struct {...} name`
        unclosed = text.count("(") - text.count(")")
        if body and unclosed > 0 and body.end_byte < found.end:  # the body is a callback's
            if found.role == BLOCK:
                return _CALLBACK.sub("", text) + ")"
            return f"{text} …{')' * unclosed}"
        return text + "…>" if text.endswith("<") and body and found.kind == "type_alias" else text

    def _doc(self, found: _RawDefinition, above: Sequence[Trivia]) -> str:
        if "doc" in found.captures:
            return docstring_summary(self._text(found.captures["doc"][0]))
        comments = [self._code.text(each.start, each.end) for each in above if each.is_comment]
        return comment_summary(comments) if comments else ""

    def _tags(
        self, found: _RawDefinition, name: str, outer: _RawDefinition | None
    ) -> tuple[str, ...]:
        tags = [label.removeprefix("tag.") for label in found.captures if label.startswith("tag.")]
        has_code = found.body or "head" in found.captures or "first_line" in found.captures
        if found.kind in CALLABLE_KINDS and not has_code:
            tags.append("declaration")
        if self._exported and not outer and name.encode() in self._exported:
            tags.append("export")
        return tuple(tags)

    def _text(self, node: Node) -> str:
        return self._code.text(node.start_byte, node.end_byte)


def _anchor(found: _RawDefinition) -> Node:
    return found.name or found.node


def _contains(outer: _RawDefinition, inner: _RawDefinition) -> bool:
    """Names that share one body or statement, as in `a.x = a.y = function () {}`, are siblings."""
    shared = inner.node == outer.node or (inner.body is not None and inner.body == outer.body)
    return inner.end <= outer.end and inner.start < outer.end and not shared


def _is_group(parent: Node, child: Node) -> bool:
    """Whether a wrapper holds several definitions, as `const a = 1, b = 2` does."""
    if parent.child_count > 1 and (second := parent.child(1)) and second.type == "(":
        return True
    if parent.named_child_count == 1:
        return False
    some = map(parent.named_child, range(min(8, parent.named_child_count)))
    return any(node and node.type == child.type and node != child for node in some)
