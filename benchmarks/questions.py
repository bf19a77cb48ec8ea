"""Many different names and questions from a corpus in Python or C, so that no cache answers one."""

import random
import re
from pathlib import Path

from harness import run

SOURCE = ("-g", "*.{py,c}", "-g", "!**/test*")
# Python's classes and functions, and C's functions that are not static.
DEFINED = r"^(?:\s*(?:def|class) |(?:int|void|bool|struct \w+) \*?)([A-Za-z]\w{3,})\("
# The first line of a docstring, or of a comment in the style of the kernel's documentation.
DESCRIBED = r'^\s*(?:"""|\* \w+(?:\(\))? - )([A-Za-z][\w ,]{25,80})'
MOST_WORDS = 8


def _drawn(repo: Path, pattern: str) -> list[str]:
    found = run(repo, "rg", "-oIN", "-r", "$1", *SOURCE, pattern, ".")
    texts = sorted(set(found.splitlines()))
    random.Random(0).shuffle(texts)
    return texts


def names_in(repo: Path) -> list[str]:
    return _drawn(repo, DEFINED)


def questions_in(repo: Path) -> list[str]:
    words = (re.findall(r"\w+", text.lower())[:MOST_WORDS] for text in _drawn(repo, DESCRIBED))
    return list(dict.fromkeys(map(" ".join, words)))
