"""Names for everything that shapes an index, so that one made otherwise is never misread."""

import os
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64

from .base.hashing import digest
from .errors import ScroogeError
from .settings import Settings

FORMAT = 1

# The files and folders whose code decides what an index holds. Hashing them beats a version number
# that someone must remember to raise. A test compares this list with what the code imports.
_CONTENT_CODE = (
    "base/cells.py",
    "base/decode.py",
    "base/gitignore.py",
    "base/shorten.py",
    "git/entries.py",
    "git/size_limit.py",
    "languages",
    "source/defaults.py",
    "source/dialects.py",
    "source/path_tags.py",
    "source/roles.py",
    "source/secrets.py",
    "source/selection.py",
    "extract",
    "embedding/text.py",
    "artifacts/postings.py",
    "artifacts/record.py",
    "artifacts/tables.py",
    "rank",
    "build/inverter.py",
    "build/records.py",
    "build/writer.py",
)
_DISPLAY_ONLY = "display.py"  # in a language's folder: how it is shown, which is never stored
# Prefixes, which take in the grammar packages.
_LIBRARIES = ("tree_sitter", "pystemmer", "charset_normalizer")


class Fingerprint(NamedTuple):
    content: str  # what is stored for a file: segments can be shared while this is equal
    selection: str  # which files are in, and as what dialect

    def __str__(self) -> str:
        return f"{self.content}-{self.selection}"


def content_files() -> Iterator[str]:
    """The paths of the code that is hashed, in a fixed order."""
    for name in _CONTENT_CODE:
        path = os.path.join(os.path.dirname(__file__), *name.split("/"))
        if not os.path.isdir(path):
            yield path  # reading it fails if it was moved
        for folder, inner, names in os.walk(path):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for each in sorted(names):
                if each.endswith((".py", ".scm")) and each != _DISPLAY_ONLY:
                    yield os.path.join(folder, each)


@cache
def engine() -> str:
    """Identifies this installation's format, extraction rules and grammars."""
    hasher = xxh3_64(str(FORMAT).encode())
    for path in content_files():
        with open(path, "rb") as file:
            hasher.update(file.read().replace(b"\r\n", b"\n"))
    # importlib.metadata would add some 30 ms to every command.
    spec = find_spec("tree_sitter")
    packages = os.listdir(Path(spec.origin).parents[1]) if spec and spec.origin else []
    for name in sorted(each.lower() for each in packages):
        if name.startswith(_LIBRARIES) and name.endswith(".dist-info"):
            hasher.update(name.encode())
    return hasher.hexdigest()[:12]


def require_same_engine() -> None:
    """A process started now runs the code on disk, which an upgrade may have replaced."""
    if engine.__wrapped__() != engine():
        raise ScroogeError("Scrooge was upgraded while this process ran; restart it")


def fingerprint(settings: Settings) -> Fingerprint:
    limits = settings.max_parse_bytes, settings.max_file_bytes, float(settings.parse_seconds)
    rules = settings.ignore, settings.allow, settings.personal_allow, sorted(settings.languages)
    return Fingerprint(digest(engine(), limits)[:12], digest(rules)[:8])
