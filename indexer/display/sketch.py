"""A definition without its body, in as many tokens as there are to spend."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ..base.shorten import shorten
from ..base.tokens import CHARACTERS_PER_TOKEN
from ..extract.model import DEFINITION, PART, Chunk
from ..languages import CALLABLE_KINDS
from ..languages.display import comment_mark, is_private
from .injection import what_it_binds

_INDENT = "  "
_MORE = _INDENT + "… {} more"
_MIN_USEFUL = 24  # characters: a line cut shorter than this says nothing
_MAX_MEMBER = 160
_MAX_CROWDED_MEMBER = 90


class Sketch(NamedTuple):
    text: str
    shown: tuple[int, ...] = ()  # the member chunks whose signatures are in the text


class _MemberLine(NamedTuple):
    chunk: int  # its index; -1 for a field
    name: str
    text: str

    def line(self, limit: int) -> str:
        return _INDENT + shorten(self.text, limit)


def sketch(chunks: Sequence[Chunk], index: int, language: str, max_tokens: int) -> Sketch:
    """Signature, annotations, doc summary and members, dropped from the last as room runs out."""
    chunk = chunks[index]
    room = max_tokens * CHARACTERS_PER_TOKEN
    if not chunk.signature or room <= 0:
        return Sketch("")
    members = _members(chunks, index)
    total = len(chunk.fields) + len(members)
    marker = len(_MORE.format(total)) + 1 if total else 0
    if room - marker < _MIN_USEFUL:
        return Sketch(shorten(chunk.signature, room))

    lines = [shorten(chunk.signature, room - marker)]
    room -= len(lines[0])
    annotations = " ".join(chunk.annotations)
    summary = chunk.doc or what_it_binds(chunk)
    doc = summary and _INDENT + comment_mark(language) + summary
    for position, line in ((0, annotations), (2, doc)):
        # Each takes at most half of the room if anything is still to come.
        share = (room - marker) // (2 if total or (doc and position == 0) else 1) - 1
        if line and share >= min(len(line), _MIN_USEFUL):
            line = shorten(line, share)
            lines.insert(position, line)
            room -= len(line) + 1

    entries = [_MemberLine(-1, "", field) for field in chunk.fields]
    entries += [_MemberLine(each, chunks[each].name, _brief(chunks[each])) for each in members]
    if sum(len(entry.line(_MAX_MEMBER)) + 1 for entry in entries) <= room:
        lines += [entry.line(_MAX_MEMBER) for entry in entries]
    else:
        # Bare names say most for their size, so they get a share of the room.
        names = min(room // 3, sum(len(entry.name) + 2 for entry in entries if entry.name))
        entries, left_out = _choose(entries, room - marker - names, language, chunk.kind)
        listed = [entry.line(_MAX_CROWDED_MEMBER) for entry in entries]
        room -= sum(len(line) + 1 for line in listed)
        lines += [*listed, _more(left_out, entries, room - 1)] if left_out else listed
    return Sketch("\n".join(lines), tuple(entry.chunk for entry in entries if entry.chunk >= 0))


def _brief(member: Chunk) -> str:
    binds = what_it_binds(member)
    return f"{member.name} {binds}" if binds else member.signature


def is_second_name(chunks: Sequence[Chunk], index: int) -> bool:
    """Whether it only renames the chunk before it, as `y` does in `a.x = function y()`."""
    above, chunk = chunks[index - 1], chunks[index]
    same_span = index > 0 and (above.last, above.parent) == (chunk.last, chunk.parent)
    return same_span and above.signature.endswith(chunk.signature)


def _members(chunks: Sequence[Chunk], index: int) -> list[int]:
    """Its children, and the methods that the file defines for it elsewhere, as Go and Rust do."""
    owner = chunks[index]
    if owner.kind in CALLABLE_KINDS:
        return []
    prefix = owner.qualified + "." if owner.role == DEFINITION and owner.kind != "extension" else ""
    return [
        position
        for position, chunk in enumerate(chunks)
        if chunk.role != PART
        and chunk.signature
        and (
            chunk.parent == index
            or (
                prefix
                and chunk.qualified == prefix + chunk.name
                and (chunk.parent < 0 or chunks[chunk.parent].kind == "extension")
            )
        )
        and not is_second_name(chunks, position)
    ]


def _choose(
    entries: Sequence[_MemberLine], room: int, language: str, owner_kind: str
) -> tuple[list[_MemberLine], list[_MemberLine]]:
    """The entries that say most within `room`, in their own order, and the rest, best first.

    Public members go before private ones and repeated overloads, and fields take turns with them.
    """
    seen: set[str] = set()
    turns = {True: 0, False: 0}  # how many fields, and how many other members, so far
    ranked: list[tuple[bool, int, int]] = []
    for position, (chunk, name, text) in enumerate(entries):
        is_minor = (name != "" and name in seen) or is_private(language, name, text, owner_kind)
        is_field = chunk < 0
        seen.add(name)
        turns[is_field] += 0 if is_minor else 1
        ranked.append((is_minor, turns[is_field], position))
    order = [position for _, _, position in sorted(ranked)]
    sizes = accumulate(len(entries[position].line(_MAX_CROWDED_MEMBER)) + 1 for position in order)
    count = sum(size <= room for size in sizes)
    return [entries[at] for at in sorted(order[:count])], [entries[at] for at in order[count:]]


def _more(left_out: Sequence[_MemberLine], shown: Sequence[_MemberLine], room: int) -> str:
    """The marker of a cut, with as many of the names that were cut as fit."""
    text, separator = _MORE.format(len(left_out)), ": "
    known = {"", *(entry.name for entry in shown)}
    for name in dict.fromkeys(entry.name for entry in left_out if entry.name not in known):
        if len(text) + len(separator) + len(name) > room:
            break
        text, separator = text + separator + name, ", "
    return text
