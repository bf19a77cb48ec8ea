"""Definitions laid out by file, within their enclosing scopes."""

import re
from collections.abc import Iterator, Sequence

from ...indexer.base.shorten import shorten
from ...indexer.base.wording import count_of
from ...indexer.languages import CALLABLE_KINDS
from ...indexer.rank.links import is_offered
from .importance import MapEntry

INDENT = " "
LONGEST_SIGNATURE = 140
BRIEF_SIGNATURE = 72
LONGEST_DOC = 64
_NAMESPACE = re.compile(r"(?:module|namespace) ")
_MODIFIERS = re.compile(
    r"^(?:(?:public|internal|export|default|declare|final|open|pub(?:\(\w+\))?) )+"
    r"|(?: @\w+)* (?:public |internal )?constructor(?=\()"
)
_PROPERTY = re.compile(r"\bva[lr] (\w+)")  # that a constructor declares
MOST_PROPERTIES = 6
LONGEST_BRACKETS = 24  # characters of parameters that are kept in a long signature


def entry_lines(
    entries: Sequence[MapEntry], *, signatures: bool, docs: bool
) -> dict[str, list[str]]:
    """The lines for each path, in the order of its first entry. Members are names or signatures."""
    shown: dict[MapEntry, None] = {}
    for entry in entries:
        each: MapEntry | None = entry
        while each and each not in shown:
            shown[each] = None
            each = each.owner

    def lines(entry: MapEntry, indent: str, scope: str = "") -> Iterator[str]:
        members = [each for each in entry.members if each in shown]
        is_namespace = _NAMESPACE.match(entry.chunk.signature)
        if members and is_namespace and not any(map(_is_member, members)):
            for member in members:  # the namespace gets no line, but prefixes their names
                yield from lines(member, indent, f"{scope}{entry.chunk.name}.")
            return
        doc = _doc(entry) if docs and not _is_member(entry) else ""
        yield indent + _heading(entry, scope, signatures) + doc
        named = [] if signatures else [each for each in members if _is_member(each)]
        if named:
            names = [each.chunk.name for each in named]
            rest = (each for each in entry.members if each not in shown and _is_member(each))
            if left := sum(not each.is_routine for each in rest):
                names.append(f"+{left}")
            yield indent + INDENT + ", ".join(names)
        for member in members:
            if signatures or not _is_member(member):
                yield from lines(member, indent + INDENT)

    by_path: dict[str, list[str]] = {}
    for entry in shown:
        if entry.owner is None:
            by_path.setdefault(entry.file.path, []).extend(lines(entry, INDENT))
    return by_path


def _is_member(entry: MapEntry) -> bool:
    return entry.owner is not None and not is_offered(entry.chunk)


def _heading(entry: MapEntry, scope: str, in_full: bool) -> str:
    chunk = entry.chunk
    text = _MODIFIERS.sub("", chunk.signature)
    limit = LONGEST_SIGNATURE if in_full else BRIEF_SIGNATURE
    if len(text) > limit:
        before, name, after = text.partition(chunk.name)
        if after.startswith("<"):
            after = _emptied(after, "<", ">")
        properties = [] if chunk.kind in (*CALLABLE_KINDS, "constant") else _PROPERTY.findall(after)
        text = before + name + _emptied(after, "(", ")")
        if len(text) > limit and chunk.kind == "constant" and not in_full:
            text = text.partition(" = ")[0]  # half a value tells nothing
        text = _cut(text, limit)
        if properties:  # they are all that a data class has to show
            listed = properties[:MOST_PROPERTIES] + ["…"] * (len(properties) > MOST_PROPERTIES)
            text = text.replace("(…)", f"({', '.join(listed)})", 1)
    if chunk.name not in text:
        text = f"{chunk.kind} {chunk.name}"
    if scope:
        name = re.compile(rf"(?<!\w){re.escape(chunk.name)}(?!\w)")
        text = name.sub(lambda found: scope + found[0], text, count=1)
    if len(entry.chunks) > 1 and chunk.kind in CALLABLE_KINDS:
        text += f" (+{count_of(len(entry.chunks) - 1, 'overload')})"
    return text


def _doc(entry: MapEntry) -> str:
    doc = next((each.doc for each in entry.chunks if each.doc), "")
    # Go and Rust start a comment with the name, which already stands before it.
    doc = re.sub(rf"^{re.escape(entry.chunk.name)} (?:is )?(?=[a-z])", "", doc)
    return f" — {_cut(doc, LONGEST_DOC)}" if doc else ""


def _emptied(text: str, opening: str, closing: str) -> str:
    """The first such brackets emptied, which leaves room for the bases or the result after them."""
    start, depth = text.find(opening), 0
    if start < 0:
        return text
    emptied = f"{text[:start]}{opening}…{closing}"
    for end in range(start, len(text)):
        is_arrow = text[end - 1 : end + 1] in ("=>", "->")
        depth += (text[end] == opening) - (text[end] == closing and not is_arrow)
        if not depth:
            return emptied + text[end + 1 :] if end - start > LONGEST_BRACKETS else text
    return emptied


def _cut(text: str, limit: int) -> str:
    """Between words, if there is a gap near the limit."""
    gap = text.rfind(" ", limit * 2 // 3, limit)
    return text[:gap].rstrip(",:") + "…" if len(text) > limit and gap > 0 else shorten(text, limit)
