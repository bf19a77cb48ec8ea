"""Bytes as people save them in, one canonical text out."""

import codecs
import re

_SNIFF_BYTES = 8000  # as far as git looks when it decides that a file is binary
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_LFS_POINTER_MAX_BYTES = 1024
# UTF-32 goes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.05
# Windows-1252 is Latin-1 with more letters; its five unused bytes keep their Latin-1 meaning.
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}


def decode(data: bytes) -> str:
    """The text of a file, with no byte order mark and with `\\n` as its only line ending."""
    if encoding := _wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            # Byte by byte, so that one stray Latin-1 letter does not garble a UTF-8 file.
            text = data.decode(errors="surrogateescape").translate(_STRAY_BYTES)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unreadable(data: bytes) -> str:
    """Why these bytes are not a text to index, or "" when they are."""
    if len(data) <= _LFS_POINTER_MAX_BYTES and data.startswith(_LFS_POINTER):
        return "Git LFS pointer"
    head = data[:_SNIFF_BYTES].decode(_wide_encoding(data) or "latin-1", "replace")
    if "\0" in head or len(_CONTROL.findall(head)) > 1 + _MAX_CONTROL_SHARE * len(head):
        return "binary"
    return ""


def _wide_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:_SNIFF_BYTES]
    if b"\0" in head and len(head) >= 8:
        # UTF-16 without a mark: in mostly ASCII text, every other byte is zero.
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > 0.4 * len(head) and min(even, odd) < 0.01 * len(head):
            return "utf-16-le" if odd > even else "utf-16-be"
    return ""
