"""A file's text without its strings and comments."""

import numpy as np

from ...indexer.extract import regions
from ..index.snapshot import File

_NEWLINE, _SPACE = b"\n "


def code_only(file: File) -> str:
    """Strings and comments become spaces, so every line keeps its number."""
    source = np.frombuffer(file.text.encode(), np.uint8)
    kinds = np.frombuffer(regions.kinds_by_offset(file.regions, len(source)), np.uint8)
    is_hidden = ((kinds == regions.STRING) | (kinds == regions.COMMENT)) & (source != _NEWLINE)
    return np.where(is_hidden, np.uint8(_SPACE), source).tobytes().decode(errors="replace")
