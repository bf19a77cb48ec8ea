"""A bundle's container: a plain tar file. Nothing is ever extracted under a name that it gives."""

import os
import reprlib
import tarfile
from collections.abc import Iterator
from typing import IO

from ..errors import ScroogeError

BLOCK = tarfile.BLOCKSIZE
END = bytes(2 * BLOCK)
MOST_MEMBERS = 100_000
_PIECE_BYTES = 1 << 20
_MOST_PADDING = 1 << 20
# Folders and extended headers, which `tar` adds if someone unpacks a bundle and packs it again.
_IGNORED_TYPES = (tarfile.DIRTYPE, tarfile.XHDTYPE, tarfile.XGLTYPE)
_WRAPPERS = {b"PK\3\4": "zip", b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\xfd7zXZ": "xz"}


class BundleError(ScroogeError):
    """What is wrong with a bundle, without the bundle's name or the next step."""


def quoted(name: object) -> str:
    """A name from a bundle, cut short and with nothing in it that a terminal would obey."""
    brief = reprlib.Repr()
    brief.maxstring = 120
    return brief.repr(name)


def escapes(path: str) -> bool:
    """Whether a path with forward slashes could lead out of the folder that it starts in."""
    return "\0" in path or any(part in ("", ".", "..") for part in path.split("/"))


def write_member(file: IO[bytes], name: str, data: bytes) -> None:
    """The header has no time and no owner, so that equal content gives equal bytes."""
    info = tarfile.TarInfo(name)
    info.size = len(data)
    file.writelines([info.tobuf(tarfile.USTAR_FORMAT), data, bytes(-len(data) % BLOCK)])


def list_members(file: IO[bytes]) -> dict[str, tarfile.TarInfo]:
    """`TarFile` is not used, as it would trust the sizes and names in extended headers."""
    length, at = file.seek(0, os.SEEK_END), 0
    members: dict[str, tarfile.TarInfo] = {}
    for _ in range(MOST_MEMBERS):
        file.seek(at)
        header = file.read(BLOCK)
        if at and not any(header):
            _check_end(file, length - at)
            return members
        info = _parse_header(header, at)
        name, at = info.name, at + BLOCK
        if not 0 <= info.size <= length - at:
            raise BundleError(f"it is truncated, or {quoted(name)} is larger than the bundle")
        if info.type not in _IGNORED_TYPES:
            _check_member(info, members)
            info.offset_data = at
            members[name] = info
        file.seek(at + info.size)
        padding = -info.size % BLOCK
        if any(file.read(padding)):
            raise BundleError(f"there are stray bytes after {quoted(name)}")
        at += info.size + padding
    raise BundleError(f"it has over {MOST_MEMBERS:,} members")


def read_pieces(file: IO[bytes], member: tarfile.TarInfo) -> Iterator[bytes]:
    file.seek(member.offset_data)
    for done in range(0, member.size, _PIECE_BYTES):
        yield file.read(min(_PIECE_BYTES, member.size - done))


def _parse_header(header: bytes, at: int) -> tarfile.TarInfo:
    try:
        return tarfile.TarInfo.frombuf(header, "utf-8", "replace")
    except tarfile.HeaderError:
        pass
    for magic, wrapper in _WRAPPERS.items():
        if at == 0 and header.startswith(magic):
            raise BundleError(f"it is a {wrapper} file, to be extracted first")
    if len(header) < BLOCK:
        raise BundleError("it is truncated" if at else "it is truncated, or is not a bundle")
    raise BundleError(f"bad checksum in the header at byte {at:,}" if at else "it is not a bundle")


def _check_member(info: tarfile.TarInfo, earlier: dict[str, tarfile.TarInfo]) -> None:
    name = quoted(info.name)
    if escapes(info.name.replace("\\", "/")) or ":" in info.name:
        raise BundleError(f"the path {name} escapes the bundle")
    if info.issym() or info.islnk():
        raise BundleError(f"{name} is a link")
    if info.type not in (tarfile.REGTYPE, tarfile.AREGTYPE):
        raise BundleError(f"{name} is not a regular file")
    if info.name in earlier:
        raise BundleError(f"it holds {name} twice")


def _check_end(file: IO[bytes], left: int) -> None:
    if left < len(END) or left % BLOCK:
        raise BundleError("it is truncated, or has stray bytes at its end")
    if left > _MOST_PADDING or any(file.read()):
        raise BundleError("it has stray bytes at its end")
