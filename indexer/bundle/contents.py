"""What a bundle says of itself, in `bundle.json` and `listing.bin`.

Both stay readable whatever becomes of extraction and of the tables, and so do the vectors.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from ..base.checksummed import verified_value, with_checksum
from ..fingerprint import FORMAT
from .archive import BundleError, quoted

MANIFEST = "bundle.json"
LISTING = "listing.bin"
MOST_MANIFEST_BYTES = 16_000_000
KEY_BYTES = 8

OBJECT_ID = "[0-9a-f]{40}|[0-9a-f]{64}"
_WORD = "[0-9a-z]{0,40}"
_MEMBER = r"listing\.bin|vectors/[0-9]{1,6}\.faiss|segments/[0-9]{1,6}/[a-z0-9_]{1,40}\.[a-z]{1,9}"


class Declared(NamedTuple):
    size: int
    sha256: str


class Part(NamedTuple):
    """One segment. Every file in it is live."""

    files: int
    chunks: int
    decoded: int  # the most bytes that its tables take once decompressed


class Contents(NamedTuple):
    commit: str
    engine: str
    content: str  # this and the next are the two halves of a `Fingerprint`
    selection: str
    model: str  # empty if there are no vectors
    segments: list[Part]
    members: dict[str, Declared]

    @property
    def file_count(self) -> int:
        return sum(part.files for part in self.segments)

    @property
    def chunk_count(self) -> int:
        return sum(part.chunks for part in self.segments)


def segment_member(number: int, name: str) -> str:
    return f"segments/{number}/{name}"


def vectors_member(number: int) -> str:
    return f"vectors/{number}.faiss"


def listing_keys(files: Iterable[tuple[str, str]]) -> np.ndarray:
    """A hash of each path and blob id. These tell how near a bundle is, with no git history."""
    keys = [xxh3_64_intdigest(f"{blob} {path}".encode()) for path, blob in files]
    return np.sort(np.array(keys, "<u8"))


def dump_contents(contents: Contents) -> bytes:
    segments = [part._asdict() for part in contents.segments]
    members = {name: each._asdict() for name, each in contents.members.items()}
    return with_checksum(
        contents._asdict() | {"format": FORMAT, "segments": segments, "members": members}
    )


def parse_contents(data: bytes) -> Contents:
    """Raises `BundleError`, whatever the bytes. Keys that it does not know are stepped over."""
    value = verified_value(data)
    if value is None:
        raise BundleError(f"{MANIFEST} has a bad checksum")
    if (found := _count(value, "format")) != FORMAT:
        raise BundleError(f"it has format {found}, and this release of Scrooge reads {FORMAT}")
    segments = [
        Part(*(_count(each, key) for key in Part._fields))
        for each in _field(value, "segments", list)
    ]
    members = {
        name: Declared(_count(each, "size"), _text(each, "sha256", "[0-9a-f]{64}"))
        for name, each in _field(value, "members", dict).items()
    }
    marks = {key: _text(value, key, _WORD) for key in ("engine", "content", "selection", "model")}
    commit = _text(value, "commit", OBJECT_ID)
    contents = Contents(commit, **marks, segments=segments, members=members)
    for name in members:
        if not re.fullmatch(_MEMBER, name):
            raise BundleError(f"{MANIFEST} names the path {quoted(name)}, which no bundle has")
    needed = [LISTING, *map(vectors_member, range(len(segments) if contents.model else 0))]
    for name in needed:
        if name not in members:
            raise BundleError(f"{MANIFEST} lacks {name}")
    if members[LISTING].size != KEY_BYTES * contents.file_count:
        raise BundleError(f"the size of {LISTING} disagrees with the manifest")
    return contents


def _field(holder: Any, key: str, kind: type) -> Any:
    if not isinstance(holder, dict) or type(holder.get(key)) is not kind:
        raise _malformed(key)
    return holder[key]


def _count(holder: Any, key: str) -> int:
    if not 0 <= _field(holder, key, int) < 2**63:
        raise _malformed(key)
    return holder[key]


def _text(holder: Any, key: str, pattern: str) -> str:
    if not re.fullmatch(pattern, _field(holder, key, str)):
        raise _malformed(key)
    return holder[key]


def _malformed(key: str) -> BundleError:
    return BundleError(f"{MANIFEST} has no valid `{key}`")
