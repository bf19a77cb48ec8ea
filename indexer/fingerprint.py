"""Names for everything that shapes an index, so that one made otherwise is never misread."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64

from .errors import ScroogeError
from .settings import Settings

FORMAT = 1

# The code that decides what an artifact holds. Hashing it beats a version to remember to raise.
_RULES = (
    "languages/*.*",
    "extract/*.py",
    "source/decode.py",
    "source/defaults.py",
    "source/patterns.py",
    "source/rules.py",
    "source/secrets.py",
    "artifacts/tables.py",
    "artifacts/inverter.py",
    "artifacts/postings.py",
    "artifacts/record.py",
    "artifacts/writer.py",
    "embedding/text.py",
    "parsing/parse.py",
    "links.py",
    "rank.py",
    "terms.py",
)
# Prefixes, which take in the grammar packages.
_LIBRARIES = ("tree_sitter", "pystemmer", "charset_normalizer")


class Fingerprint(NamedTuple):
    content: str  # what is stored for a file: segments can be shared while this is equal
    selection: str  # which files are in

    def __str__(self) -> str:
        return f"{self.content}-{self.selection}"


def digest(*values: object) -> str:
    return xxh3_64(ascii(values).encode()).hexdigest()


@cache
def engine() -> str:
    """Identifies this installation's format, extraction rules and grammars."""
    hasher = xxh3_64(str(FORMAT).encode())
    here = Path(__file__).parent
    for pattern in _RULES:
        for path in sorted(here.glob(pattern), key=lambda each: each.name):
            hasher.update(path.read_bytes().replace(b"\r\n", b"\n"))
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
    rules = settings.ignore, settings.allow, settings.personal_allow
    return Fingerprint(digest(engine(), limits)[:12], digest(rules)[:8])
