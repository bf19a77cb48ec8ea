"""An open bundle. It gives out only members that have the declared name, size and checksum."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from ..settings import Settings
from .archive import BundleError, list_members, quoted, read_pieces
from .contents import LISTING, MANIFEST, MOST_MANIFEST_BYTES, parse_contents


class Bundle:
    def __init__(self, file: IO[bytes], settings: Settings) -> None:
        self._file = file
        self._members = list_members(file)
        manifest = self._members.pop(MANIFEST, None)
        if manifest is None:
            raise BundleError(f"it is not a bundle, as it has no {MANIFEST}")
        if manifest.size > MOST_MANIFEST_BYTES:
            raise BundleError(f"{MANIFEST} is oversize (over {MOST_MANIFEST_BYTES:,} bytes)")
        self.contents = parse_contents(b"".join(read_pieces(file, manifest)))
        self._check_limits(settings)
        self._check_members()

    def _check_limits(self, settings: Settings) -> None:
        contents = self.contents
        size = sum(each.size for each in contents.members.values())
        size += sum(part.decoded for part in contents.segments)
        for amount, unit, setting in (
            (size, "bytes", "max_bundle_bytes"),
            (contents.file_count, "files", "max_files"),
        ):
            if amount > (limit := getattr(settings, setting)):
                raise BundleError(f"it unpacks to {amount:,} {unit}, over {setting} ({limit:,})")

    def _check_members(self) -> None:
        declared = self.contents.members
        for name, member in self._members.items():
            if name not in declared:
                raise BundleError(f"the manifest does not declare {quoted(name)}")
            if member.size != declared[name].size:
                fault = "is oversize" if member.size > declared[name].size else "is truncated"
                sizes = (
                    f"{member.size:,} bytes, where the manifest declares {declared[name].size:,}"
                )
                raise BundleError(f"{name} {fault} ({sizes})")
        for name in declared:
            if name not in self._members:
                raise BundleError(f"{name} is missing")

    def _pieces(self, name: str) -> Iterator[bytes]:
        hasher = hashlib.sha256()
        for piece in read_pieces(self._file, self._members[name]):
            hasher.update(piece)
            yield piece
        if hasher.hexdigest() != self.contents.members[name].sha256:
            raise BundleError(f"{name} has a bad checksum")

    def listing(self) -> np.ndarray:
        return np.frombuffer(b"".join(self._pieces(LISTING)), "<u8")

    def copy_to(self, folder: Path) -> None:
        """What is checked and installed is this private copy, which nobody can swap meanwhile."""
        for name in self.contents.members:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as copy:
                copy.writelines(self._pieces(name))
