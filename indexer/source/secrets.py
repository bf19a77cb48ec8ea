"""Tells secrets by their names, in lower case. A copy or backup of a secret is one too."""

import re
from collections.abc import Iterator

from ..base.gitignore import Position
from ..languages import dialect_for, spec_for
from .defaults import DATA_SUFFIXES, MARKUP_SUFFIXES, PROJECT_FILES, SECRET_DATA, SECRET_FOLDER

_MOST_MARKS = 12  # a date and a time are six
_MOST_EXTENSIONS = 2  # that are added to a secret's name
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
    if is_folder:
        return any(_matches(patterns, each, is_folder) for each in names)
    if any(_is_secret_file(each, patterns) for each in names):
        return True
    # Unless it is source, `prod.env.txt` or `credentials.json.prod` is a variant of a secret.
    stems = [stem for each in names for stem in _stems(each)]
    is_suspect = among_secrets or any(_is_secret_file(each, patterns) for each in stems)
    return is_suspect and not any(map(_is_source, names))


def _matches(patterns: Position, name: str, is_folder: bool) -> bool:
    pattern = patterns.match(name, is_folder)
    return pattern is not None and not pattern.negated and pattern.folders_only == is_folder


def _is_secret_file(name: str, patterns: Position) -> bool:
    is_data = name.endswith(DATA_SUFFIXES)
    return _matches(patterns, name, False) or (is_data and bool(_SECRET_DATA.search(name)))


def _stems(name: str) -> Iterator[str]:
    """The name with one extension less each time, for as long as it still has one."""
    for _ in range(_MOST_EXTENSIONS):
        name = name.rpartition(".")[0]
        if "." in name:
            yield name


def _is_source(name: str) -> bool:
    """Whether it is code, or one of the files that build or describe a package of code."""
    has_grammar = bool(spec_for(dialect_for(name), "").grammar)
    return has_grammar or name.endswith(MARKUP_SUFFIXES) or bool(re.fullmatch(PROJECT_FILES, name))


def holds_secrets(folder: str) -> bool:
    """Whether every file below this folder is a secret, but for its source."""
    return any(re.search(SECRET_FOLDER, each) for each in _originals(folder))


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
