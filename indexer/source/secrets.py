"""Tells secrets by their names, in lower case. A copy or backup of a secret is one too."""

import re
from collections.abc import Iterator

from ..base.gitignore import Position
from .defaults import DATA_SUFFIXES, PROJECT_FILES, SECRET_DATA, SECRET_FOLDERS

_MOST_MARKS = 12  # a date and a time are six
_LONGEST_NAME = 255  # that a file system takes
# What editors, file managers, merge tools and people add to the name of a copy.
_WORD = (
    r"(?:bak|bkp?|back-?up|old|orig(?:inal)?|copy|kopie|copie|copia|saved?|prev(?:ious)?|new"
    r"|te?mp|sw[a-p]|rej|disabled|base|local|remote|dpkg-\w+|rpm(?:save|new))"
)
_TRAILING = (
    rf"[ ._-]+{_WORD}|\.(?:bak|backup|old|orig)[_-][^.]+|\.sync-conflict-[^.]+"
    r"|[ ._-]*+(?:t?\d++z?|\([^()]*+\)|[~#])"
)
_LEADING = r"copy (?:\(\d+\) )?of |(?:bak|backup|old|orig|copy|\d+)[ ._-]+|\._|~\$|[.#~_]"
# A mark stands at the end of the name, or else before its extension, or else at its start.
_MARKS = tuple(map(re.compile, (rf"(?:{_TRAILING})\Z", rf"(?:{_TRAILING})(?=\.[^.]+\Z)")))
_MARKS += (re.compile(rf"\A(?:{_LEADING})"),)
_SECRET_DATA = re.compile(SECRET_DATA)


def is_secret(name: str, is_folder: bool, patterns: Position, among_secrets: bool) -> bool:
    """`among_secrets` says that it lies below a folder for which `holds_secrets` is true."""
    names = list(_originals(name))
    for each in names:
        pattern = patterns.match(each, is_folder)
        if pattern and not pattern.negated and pattern.folders_only == is_folder:
            return True
        if not is_folder and each.endswith(DATA_SUFFIXES) and _SECRET_DATA.search(each):
            return True
    if is_folder or not among_secrets or any(re.fullmatch(PROJECT_FILES, each) for each in names):
        return False
    return "." not in names[-1] or any(each.endswith(DATA_SUFFIXES) for each in names)


def holds_secrets(folder: str) -> bool:
    """Whether the data files below this folder are secrets, though its source is not."""
    return any(each in SECRET_FOLDERS for each in _originals(folder))


def _originals(name: str) -> Iterator[str]:
    """The name, then the names that it may be a copy of, each with one mark less."""
    yield name
    for _ in range(_MOST_MARKS if len(name) <= _LONGEST_NAME else 0):
        for pattern in _MARKS:
            mark = pattern.search(name)
            if mark and len(mark[0]) < len(name):
                yield (name := name[: mark.start()] + name[mark.end() :])
                break
        else:
            return
