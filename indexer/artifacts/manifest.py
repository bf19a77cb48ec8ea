"""A manifest: the segments that make up one commit or work tree, and which files in them count."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.checksummed import read_checksummed, write_checksummed
from ..fingerprint import FORMAT


class Member(NamedTuple):
    segment: str
    checksums: dict[str, str]
    ranks: bytes  # a byte per file: its rank, or 0 if it is dead (not part of this index)
    is_private: bool = False  # it lies in the work tree's folder and holds uncommitted work


class Manifest(NamedTuple):
    commit: str | None
    fingerprint: str
    members: Sequence[Member]
    created: float
    # For a commit with absent blobs, a hash of git's packs; for an overlay, of its changes.
    state: str = ""

    def is_of(self, commit: str | None, fingerprint: object) -> bool:
        return (self.commit, self.fingerprint) == (commit, str(fingerprint))


def write_manifest(path: Path, manifest: Manifest) -> None:
    members = [
        member._asdict() | {"ranks": b64encode(member.ranks).decode()}
        for member in manifest.members
    ]
    write_checksummed(path, manifest._asdict() | {"format": FORMAT, "members": members})


def read_manifest(path: Path) -> Manifest | None:
    """None if it is missing, damaged or of another format."""
    value = read_checksummed(path)
    try:
        if value.pop("format") != FORMAT:
            return None
        members = [
            Member(**each | {"ranks": b64decode(each["ranks"])}) for each in value["members"]
        ]
        return Manifest(**value | {"members": members})
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
