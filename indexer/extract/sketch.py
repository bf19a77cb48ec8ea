"""A definition without its body, in as many tokens as there are to spend."""

from collections.abc import Sequence
from typing import NamedTuple

from ..languages import CALLABLE_KINDS
from ..tokens import CHARACTERS_PER_TOKEN
from .model import DEFINITION, PART, Chunk
from .text import shorten

_HASH_COMMENTS = frozenset({"python", "ruby", "bash"})
_PROSE = frozenset({"markdown", "xml", "other"})
_INDENT = "  "
_MORE = _INDENT + "… {} more"
_MIN_USEFUL = 24  # characters: a line cut shorter than this says nothing
_MAX_MEMBER = 120


class Sketch(NamedTuple):
    text: str
    shown: tuple[int, ...] = ()  # the member chunks whose signatures are in the text


def sketch(chunks: Sequence[Chunk], index: int, language: str, max_tokens: int) -> Sketch:
    """Signature, annotations, doc summary and members, given up in the reverse of that order."""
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
    doc = chunk.doc and _INDENT + _comment_mark(language) + chunk.doc
    for position, line in ((0, annotations), (2, doc)):
        # Neither may crowd out all that follows it.
        share = (room - marker) // (2 if total or (doc and position == 0) else 1) - 1
        if line and share >= min(len(line), _MIN_USEFUL):
            line = shorten(line, share)
            lines.insert(position, line)
            room -= len(line) + 1

    entries = [(-1, field) for field in chunk.fields]
    entries += [(member, chunks[member].signature) for member in members]
    entries = [(member, _INDENT + shorten(text, _MAX_MEMBER)) for member, text in entries]
    if sum(len(text) + 1 for _, text in entries) > room:
        entries = _choose(chunks, entries, room - marker)
    lines += [text for _, text in entries]
    if len(entries) < total:
        lines.append(_MORE.format(total - len(entries)))
    return Sketch("\n".join(lines), tuple(member for member, _ in entries if member >= 0))


def is_second_name(chunks: Sequence[Chunk], index: int) -> bool:
    """Whether the signature before this one holds it, as `a.x = function y()` holds `y`'s."""
    above, chunk = chunks[index - 1], chunks[index]
    is_twin = index > 0 and (above.last, above.parent) == (chunk.last, chunk.parent)
    return is_twin and above.signature.endswith(chunk.signature)


def _comment_mark(language: str) -> str:
    return "" if language in _PROSE else "# " if language in _HASH_COMMENTS else "// "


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
    chunks: Sequence[Chunk], entries: Sequence[tuple[int, str]], room: int
) -> list[tuple[int, str]]:
    """The entries that say most within `room`, in their own order.

    Public members go before private ones and repeated overloads, and fields take turns with them.
    """
    seen: set[str] = set()
    turns = {True: 0, False: 0}
    ranked: list[tuple[bool, int, int]] = []
    for position, (member, text) in enumerate(entries):
        name = chunks[member].name if member >= 0 else text.lstrip()
        private = name.startswith(("_", "#")) and name not in ("__init__", "__construct")
        minor = private or "private " in text or (bool(name) and name in seen)
        seen.add(name)
        turns[member < 0] += not minor
        ranked.append((minor, turns[member < 0], position))
    kept: list[int] = []
    for _, _, position in sorted(ranked):
        room -= len(entries[position][1]) + 1
        if room < 0:
            break
        kept.append(position)
    return [entries[position] for position in sorted(kept)]
