"""What a bundle says of itself, in `bundle.json` and `listing.bin`.

These two and the vectors keep their format, even in a release that changes the tables.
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
_TAGS = ("engine", "content", "selection", "model")
_WORD = "[0-9a-z]{0,40}"
_MEMBER = r"listing\.bin|vectors/[0-9]{1,6}\.faiss|segments/[0-9]{1,6}/[a-z0-9_]{1,40}\.[a-z]{1,9}"


class MemberInfo(NamedTuple):
    size: int
    sha256: str


class SegmentInfo(NamedTuple):
    """What the manifest declares of one segment."""

    files: int
    chunks: int
    decoded: int  # the most bytes that its tables take once decompressed


class Contents(NamedTuple):
    commit: str
    engine: str
    content: str  # this and the next are the two halves of a `Fingerprint`
    selection: str
    model: str  # empty if there are no vectors
    segments: list[SegmentInfo]
    members: dict[str, MemberInfo]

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
    """Raises `BundleError`, whatever the bytes. Keys that it does not know are ignored."""
    value = verified_value(data)
    if value is None:
        raise BundleError(f"{MANIFEST} has a bad checksum")
    if (found := _field(value, "format", int)) != FORMAT:
        raise BundleError(f"it has format {found}, and this release of Scrooge reads {FORMAT}")
    segments = [
        SegmentInfo(*(_field(each, key, int) for key in SegmentInfo._fields))
        for each in _field(value, "segments", list)
    ]
    members = {
        name: MemberInfo(_field(each, "size", int), _field(each, "sha256", str, "[0-9a-f]{64}"))
        for name, each in _field(value, "members", dict).items()
    }
    tags = {key: _field(value, key, str, _WORD) for key in _TAGS}
    commit = _field(value, "commit", str, OBJECT_ID)
    contents = Contents(commit, **tags, segments=segments, members=members)
    for name in members:
        if not re.fullmatch(_MEMBER, name):
            raise BundleError(f"{MANIFEST} names the path {quoted(name)}, which no bundle has")
    vectors = map(vectors_member, range(len(segments))) if contents.model else ()
    for name in (LISTING, *vectors):
        if name not in members:
            raise BundleError(f"{MANIFEST} lacks {name}")
    if members[LISTING].size != KEY_BYTES * contents.file_count:
        raise BundleError(f"the size of {LISTING} disagrees with the manifest")
    return contents


def _field(holder: Any, key: str, kind: type, pattern: str = "") -> Any:
    """A value of exactly this type. A number must be a count, and a string must match `pattern`."""
    value: Any = holder.get(key) if isinstance(holder, dict) else None
    if (
        type(value) is not kind
        or (kind is int and not 0 <= value < 2**63)
        or (kind is str and not re.fullmatch(pattern, value))
    ):
        raise BundleError(f"{MANIFEST} has no valid `{key}`")
    return value
