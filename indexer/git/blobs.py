"""The ids that git gives to the content of files."""

import hashlib


def blob_id(data: bytes, algorithm: str) -> str:
    hasher = hashlib.new(algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
    hasher.update(data)
    return hasher.hexdigest()


def is_blob(data: bytes, blob: str) -> bool:
    """Whether `data` is what the id `blob` names."""
    return blob_id(data, algorithm_of(blob)) == blob


def algorithm_of(object_id: str | None) -> str:
    return "sha256" if object_id and len(object_id) == 64 else "sha1"
