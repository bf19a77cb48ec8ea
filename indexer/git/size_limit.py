"""Whether a file is too large to keep. A notebook is measured without its outputs."""

from ..base.decode import CELLS, UTF_8, decode

# The file is still stored whole, so with its outputs it may be only this many times the limit.
WITH_OUTPUTS = 10


def is_worth_reading(path: str, size: int, limit: int) -> bool:
    return size <= limit * (WITH_OUTPUTS if path.lower().endswith(".ipynb") else 1)


def within_limit(data: bytes | None, limit: int) -> bytes | None:
    """Of a file that was worth reading, the bytes; or None if it is too large after all."""
    if data is None or len(data) <= limit:
        return data
    text = decode(data, UTF_8 + CELLS).encode()
    return data if len(text) - text.count(b"\n") <= limit else None
