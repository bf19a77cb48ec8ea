"""Android's XML: manifests, navigation, layouts, menus and values. Other XML gets line chunks."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from ...extract.definitions.text import MAX_FIELDS, MAX_SIGNATURE, MAX_VALUE, one_line
from ...extract.model import BLOCK, DEFINITION, Chunk
from .names import RESOURCE, TYPES, field_of, qualified_name

_IS_ANDROID = re.compile(r"schemas\.android\.com|<resources\b|<manifest\b")
_COMPONENTS = frozenset({"activity", "activity-alias", "service", "receiver", "provider"})
_DESTINATIONS = frozenset({"fragment", "activity", "dialog", "navigation"})
_TYPE_OF_TAG = {"string-array": "array", "integer-array": "array", "declare-styleable": "styleable"}
_SHOWN = (
    *("package", "id", "name", "parent", "exported", "permission", "authorities"),
    *("startDestination", "destination", "argType", "uri", "scheme", "host", "layout", "type"),
    "quantity",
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

    @property
    def new_id(self) -> str:
        """The id, if this is where it is defined."""
        return self.id if self.attributes.get("id", "").startswith("@+id/") else ""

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
        return _with_ids(root, "nav_destination", "navigation")
    if root.tag == "resources":
        return _values(root)
    if any("layout_width" in each.attributes for each in (root, *inside)):
        return _with_ids(root, "layout", "layout")
    return _with_ids(root, "generic_block", "") if any(each.new_id for each in inside) else []


def translations(text: str) -> list[Chunk]:
    """One block. The file of the default locale has the definitions."""
    root = _parse(text) if _IS_ANDROID.search(text, 0, 4000) else None
    return [_chunk(root, "values", "", root.children)] if root else []


def _values(root: _Element) -> list[Chunk]:
    typed = [(each, _type_of(each)) for each in root.children]
    chunks = [_chunk(root, "values", "", (each for each, type in typed if not type))]
    for element, type in (pair for pair in typed if pair[1]):
        name, parent = element.attributes["name"], len(chunks)
        details = () if type == "styleable" or element.text.strip() else element.children
        chunks.append(_named(_chunk(element, "values", "", details, name, 0), type))
        for each in element.children if type == "styleable" else ():
            own = each.attributes.get("name", "").replace(":", "_")
            member = _chunk(each, "values", "", (), f"{name}_{own}", parent)
            chunks += [_named(member, type)] if own else []
            if own and (each.children or "format" in each.attributes):  # it defines the attribute
                chunks.append(_named(member._replace(name=own, parent=len(chunks) - 1), "attr"))
    return chunks


def _type_of(value: _Element) -> str:
    written = value.attributes.get("type", "") if value.tag == "item" else value.tag
    type = _TYPE_OF_TAG.get(written, written)
    return type if type in TYPES and value.attributes.get("name") else ""


def _named(chunk: Chunk, type: str) -> Chunk:
    return chunk._replace(
        name=field_of(chunk.name),
        qualified=qualified_name(type, chunk.name),
        role=DEFINITION,
        tags=(*chunk.tags, RESOURCE),
    )


def _component(element: _Element) -> Chunk:
    name = element.attributes.get("name", "").rpartition(".")[2]
    details = (each for each in element.descendants() if not each.children)
    return _chunk(element, "manifest_component", "manifest", details, name, 0)


def _with_ids(root: _Element, kind: str, tag: str) -> list[Chunk]:
    """A chunk for the root, for each destination, and for each element that defines an id."""
    is_graph = root.tag == "navigation"
    owners: list[tuple[_Element, int, list[_Element]]] = []  # each with its parent and details
    pending = [(root, -1)]
    while pending:
        element, parent = pending.pop()
        if parent < 0 or element.new_id or (is_graph and element.tag in _DESTINATIONS):
            owners.append((element, parent, []))
            parent = len(owners) - 1
        elif is_graph or element.id or element.tag in ("include", "variable"):
            owners[parent][2].append(element)
        pending += [(each, parent) for each in reversed(element.children)]
    chunks = []
    for element, parent, details in owners:
        name = element.id if is_graph else element.new_id
        chunk = _chunk(element, kind, tag, details, name, parent)
        chunks.append(_named(chunk, "id") if element.new_id else chunk)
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
        # A string's text goes on through its markup, such as `<b>` or `<xliff:g>`.
        holder = around[2] if len(around) > 2 and around[2].tag == "string" else around[-1]
        if len(holder.text) < MAX_VALUE and (holder.tag == "string" or not holder.children):
            holder.text += data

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
