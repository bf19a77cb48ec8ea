"""Bytes as people save them in, one canonical text out."""

from __future__ import annotations

import codecs
import re
from math import inf
from typing import TYPE_CHECKING

from ..errors import ScroogeError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

UTF_8 = "utf-8"
UNKNOWN_ENCODING = "in no known encoding"

# Each one more makes short files more ambiguous: with cp1250, Latin-1 is mistaken for it.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "gbk", "cp932"]
_ENCODINGS += ["utf_16_le", "utf_16_be"]  # without a byte order mark
_SNIFF_BYTES = 8000  # as far as git looks when it decides that a file is binary
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_LFS_POINTER_MAX_BYTES = 1024
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.05


def encoding_of(data: bytes) -> str:
    """The encoding that fits best, or "" if none does. It is stored with an indexed file."""
    from charset_normalizer import from_bytes  # readers of the index need not wait for it

    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        # Source is mostly ASCII, so the default samples would miss the few lines that tell.
        chunk_size=20_000,
        # Code is full of symbols, for which the default would turn down even valid UTF-8.
        threshold=inf,
        # Otherwise a UTF-8 file that only mentions `charset=cp1252` would be read as that.
        preemptive_behaviour=False,
    )
    best = min(matches, key=_preference, default=None)
    return codecs.lookup(best.encoding).name.replace("ascii", UTF_8) if best else ""


def _preference(match: CharsetMatch) -> tuple[bool, float, int]:
    """Text is not valid UTF-8 by chance. Otherwise the tidier reading wins, then the commoner."""
    place = min(map(_ENCODINGS.index, match.could_be_from_charset))
    is_utf_8 = place <= _ENCODINGS.index("utf_8") and b"\0" not in match.raw[:_SNIFF_BYTES]
    return not is_utf_8, match.chaos, place


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, with no byte order mark and with `\\n` as its only line ending."""
    encoding = encoding_of(data) if encoding is None else encoding
    if not encoding:
        raise ScroogeError(f"the file is {UNKNOWN_ENCODING}; save it as UTF-8")
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unreadable(data: bytes, encoding: str | None = None) -> str:
    """Why these bytes are not a text to index, or "" when they are."""
    if len(data) <= _LFS_POINTER_MAX_BYTES and data.startswith(_LFS_POINTER):
        return "Git LFS pointer"
    encoding = encoding_of(data) if encoding is None else encoding
    head = data[:_SNIFF_BYTES].decode(encoding or "latin-1", "replace")
    # Almost any bytes are valid UTF-16, but only text has spaces or line breaks in it.
    if b"\0" in data[:_SNIFF_BYTES] and not (head.isascii() or re.search(r"[ \r\n]", head)):
        return "binary"
    if "\0" in head or len(_CONTROL.findall(head)) > 1 + _MAX_CONTROL_SHARE * len(head):
        return "binary"
    return "" if encoding else UNKNOWN_ENCODING
