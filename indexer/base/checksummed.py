"""Small JSON files that carry their own checksum."""

import json
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from .guarded import write_file

_OPENING = b'{"checksum":"%b","value":'
_START = len(_OPENING % (b"0" * 16))


def with_checksum(value: Any) -> bytes:
    body = json.dumps(value, separators=(",", ":"), sort_keys=True).encode() + b"}"
    return _opening(body) + body


def write_checksummed(path: Path, value: Any) -> None:
    """Write a file of a store."""
    write_file(path, with_checksum(value))


def read_checksummed(path: Path) -> Any:
    """The value, or None if the file is missing or is not what was written."""
    try:
        return verified_value(path.read_bytes())
    except OSError:
        return None


def verified_value(data: bytes) -> Any:
    try:
        return json.loads(data)["value"] if data[:_START] == _opening(data[_START:]) else None
    except (ValueError, RecursionError):
        return None


def _opening(body: bytes) -> bytes:
    return _OPENING % xxh3_64_hexdigest(body).encode()
