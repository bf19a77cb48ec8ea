"""Android's XML: manifests, navigation graphs, layouts and values. Other XML gets line chunks."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from ...extract.definitions.text import MAX_FIELDS, MAX_SIGNATURE, MAX_VALUE, one_line
from ...extract.model import BLOCK, Chunk

_IS_ANDROID = re.compile(r"schemas\.android\.com|<resources\b|<manifest\b")
_COMPONENTS = frozenset({"activity", "activity-alias", "service", "receiver", "provider"})
_DESTINATIONS = frozenset({"fragment", "activity", "dialog", "navigation"})
_SHOWN = (
    *("package", "id", "name", "parent", "exported", "permission", "authorities"),
    *("startDestination", "destination", "argType", "uri", "scheme", "host", "layout", "type"),
)


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]  # without their prefixes
    first: int
    last: int = 0
    text: str = ""
    children: list["_Element"] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.attributes.get("id", "").rpartition("/")[2]

    def descendants(self) -> Iterator["_Element"]:
        pending = self.children[::-1]
        while pending:
            yield (element := pending.pop())
            pending += element.children[::-1]

    def line(self, limit: int) -> str:
        shown = (f' {key}="{self.attributes[key]}"' for key in _SHOWN if key in self.attributes)
        return one_line(f"<{self.tag}{''.join(shown)}>{self.text.strip()}", limit)


def resources(text: str) -> list[Chunk]:
    root = _parse(text) if _IS_ANDROID.search(text, 0, 4000) else None
    if root is None:
        return []
    inside = list(root.descendants())
    if root.tag == "manifest":
        components = (each for each in inside if each.tag in _COMPONENTS)
        rest = (each for each in inside if each.tag.startswith(("uses-", "perm", "application")))
        return [
            _chunk(root, "generic_block", "manifest", rest),
            *(_component(each) for each in components),
        ]
    if root.tag == "navigation":
        return _destinations(root)
    if root.tag == "resources":
        return [_chunk(root, "values", "", root.children)]
    if any("layout_width" in each.attributes for each in (root, *inside)):
        named = (each for each in inside if each.id or each.tag in ("include", "variable"))
        return [_chunk(root, "layout", "layout", named)]
    return []


def _component(element: _Element) -> Chunk:
    name = element.attributes.get("name", "").rpartition(".")[2]
    details = (each for each in element.descendants() if not each.children)
    return _chunk(element, "manifest_component", "manifest", details, name, 0)


def _destinations(root: _Element) -> list[Chunk]:
    chunks: list[Chunk] = []
    pending = [(root, -1)]
    while pending:
        element, parent = pending.pop()
        inner = [each for each in element.children if each.tag in _DESTINATIONS]
        details = (each for each in element.children if each.tag not in _DESTINATIONS)
        pending += [(each, len(chunks)) for each in reversed(inner)]
        chunks.append(_chunk(element, "nav_destination", "navigation", details, element.id, parent))
    return chunks


def _chunk(
    element: _Element,
    kind: str,
    tag: str,
    details: Iterable[_Element],
    name: str = "",
    parent: int = -1,
) -> Chunk:
    fields = tuple(each.line(MAX_VALUE) for each in list(details)[:MAX_FIELDS])
    first = element.first
    chunk = Chunk(first if parent >= 0 else 1, element.last, first, kind, name, name, parent)
    return chunk._replace(
        role=chunk.role if name else BLOCK,
        signature=element.line(MAX_SIGNATURE),
        fields=fields,
        tags=(tag,) if tag else (),
    )


def _parse(text: str) -> _Element | None:
    """The root element, with as much as lies before the first error."""
    parser = expat.ParserCreate("utf-8")
    around = [document := _Element("", {}, 1)]
    closed: list[_Element] = []

    def settle(*_: object) -> None:
        # Expat reports where an event starts, so an element ends where the next event begins.
        while closed:
            closed.pop().last = parser.CurrentLineNumber

    def start(tag: str, attributes: dict[str, str]) -> None:
        settle()
        bare = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        element = _Element(tag, bare, parser.CurrentLineNumber)
        around[-1].children.append(element)
        around.append(element)

    def characters(data: str) -> None:
        settle()
        if len(around[-1].text) < MAX_VALUE and not around[-1].children:
            around[-1].text += data

    def end(tag: str) -> None:
        settle()
        closed.append(around.pop())

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = characters
    parser.DefaultHandler = settle  # with a default handler, entities are not expanded
    with contextlib.suppress(expat.ExpatError):
        parser.Parse(text.encode(), True)
    for element in (*closed, *around):
        element.last = text.rstrip().count("\n") + 1
    return next(iter(document.children), None)
