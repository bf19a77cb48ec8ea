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
CELLS = "+cells"  # ends the stored encoding of a notebook, whose text is its cells
UNKNOWN_ENCODING = "in no known encoding"

# The commonest first. Each one more makes short texts more ambiguous: with cp1250, Latin-1 is
# mistaken for it. Any bytes are valid in the last, so no text goes unread.
_NARROW = ("utf_8", "cp1252", "cp1251", "gbk", "cp932", "euc_kr", "big5", "euc_jp", "latin_1")
_WIDE = ("utf_16", "utf_32", "utf_16_le", "utf_16_be")
_SNIFF_BYTES = 8000  # as far as git looks when it decides that a file is binary
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_LFS_POINTER_MAX_BYTES = 1024
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.05


def encoding_of(data: bytes) -> str:
    """The encoding that fits best, or "" if none does. It is stored with an indexed file."""
    if b"\0" in data[:_SNIFF_BYTES]:
        encodings, sample = _WIDE, data[: len(data) // 2 * 2]  # `echo >>` leaves an odd byte
    elif data.isascii():
        return UTF_8
    else:
        # Source is mostly ASCII, which would drown the few lines that tell encodings apart.
        telling = (line for line in data.splitlines() if not line.isascii())
        encodings, sample = _NARROW, b"\n".join(telling)
    from charset_normalizer import from_bytes  # most commands need not wait for this import

    matches = from_bytes(
        sample,
        cp_isolation=list(encodings),
        threshold=inf,  # code is full of symbols, for which the default turns down even UTF-8
        preemptive_behaviour=False,  # or a mention of `charset=cp1252` would decide
    )

    def preference(match: CharsetMatch) -> tuple[bool, float, int]:
        """Text is not valid UTF-8 by chance. Otherwise the tidier wins, then the commoner."""
        names = match.could_be_from_charset
        return "utf_8" not in names, match.chaos, min(map(encodings.index, names))

    return codecs.lookup(min(matches, key=preference).encoding).name if matches else ""


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, with no byte order mark and with `\\n` as its only line ending."""
    encoding = encoding_of(data) if encoding is None else encoding
    if not encoding:
        raise ScroogeError(f"the file is {UNKNOWN_ENCODING}; save it as UTF-8")
    if encoding.endswith(CELLS):
        from .cells import read_notebook

        return "\n".join(read_notebook(decode(data, encoding.removesuffix(CELLS))).lines)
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
