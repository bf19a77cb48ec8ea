"""Which dialect each file is read as: by the `languages` setting, `.gitattributes`, or its name."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ..base.gitignore import IgnorePatterns, Position
from ..languages import OTHER, SPECS, dialect_for, dialect_named
from .defaults import MARKUP_SUFFIXES

MAX_RULES = 1000  # of all `.gitattributes` files together
_NAME = ".gitattributes"
_LINE = re.compile(r'[ \t]*+(?:"([^"]++)"|([^\s#!"]\S*+))(.*)')
_ATTRIBUTE = re.compile(r"(?<!\S)(?:[-!]linguist-language|linguist-language=(\S++))(?!\S)")


def holds_attributes(path: str) -> bool:
    return path.endswith(_NAME) and path.rpartition("/")[2] == _NAME


class Dialects:
    """`attributes` has the text of each `.gitattributes` file of one tree, by its path."""

    def __init__(self, setting: Sequence[tuple[str, str]], attributes: Mapping[str, str]) -> None:
        # The last pattern that matches decides: the longest of the setting, and the deepest file's.
        ordered = sorted(setting, key=lambda each: (len(each[0]), each))
        self._set = _Rules([(_as_pattern(key), dialect_named(name)) for key, name in ordered])
        paths = sorted(attributes, key=lambda path: (path.count("/"), path))
        found = [rule for path in paths for rule in _linguist_rules(path, attributes[path])]
        self._is_cut_short = len(found) > MAX_RULES
        found = found[:MAX_RULES]
        self._unknown = sorted({name for _, name in found if name and not dialect_named(name)})
        self._declared = _Rules([(pattern, dialect_named(name)) for pattern, name in found])

    def faults(self) -> list[str]:
        """What the attributes ask for and do not get."""
        found = []
        if names := [repr(name[:40]) for name in self._unknown]:
            listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
            found.append(f"linguist-language has no effect for {listed}: not a known language")
        if self._is_cut_short:
            found.append(f"only the first {MAX_RULES:,} linguist-language lines are read")
        return found

    def of(self, path: str) -> str:
        if chosen := self._set.find(path):
            return chosen
        own, declared = dialect_for(path), self._declared.find(path)
        return declared if declared and _may_become(path, own, declared) else own


def _may_become(path: str, own: str, declared: str) -> bool:
    """Many projects declare `*.js linguist-language=Java` only to sway GitHub's statistics.

    So the attribute counts for a file with no language of its own, or whose name leaves a doubt.
    """
    spec = SPECS.get(own)
    if spec is None or spec.language == OTHER:
        return not path.endswith(MARKUP_SUFFIXES)
    return any(sniff.dialect == declared for sniff in spec.sniffs)


def _as_pattern(key: str) -> str:
    """`.inc` is an extension, and `legacy/` is all that lies in it."""
    if key.startswith(".") and "/" not in key:
        return f"*{key}"
    if key.endswith("/"):
        return f"{key}**" if "/" in key[:-1] else f"**/{key}**"
    return key


def _linguist_rules(path: str, text: str) -> Iterator[tuple[str, str]]:
    """Each pattern, from the root, with the language that it names or else ""."""
    folder = re.sub(r"[*?\[\\]", r"\\\g<0>", path.removesuffix(_NAME))
    for line in text.split("\n") if "linguist-language" in text else ():
        found = _LINE.match(line)
        if found and (names := _ATTRIBUTE.findall(found[3])):
            pattern = found[1] or found[2]
            inner = pattern.lstrip("/") if "/" in pattern else f"**/{pattern}"
            yield f"/{folder}{inner}", names[-1]


class _Rules:
    def __init__(self, rules: Sequence[tuple[str, str]]) -> None:
        self._dialects = dict(rules)
        self._folders: dict[str, Position] = {"": IgnorePatterns(each for each, _ in rules).root}

    def find(self, path: str) -> str:
        if not self._dialects:
            return ""
        folder, _, name = path.rpartition("/")
        if folder not in self._folders:
            position = self._folders[""]
            for each in folder.split("/"):
                position = position.enter(each)
            self._folders[folder] = position
        pattern = self._folders[folder].match(name)
        return self._dialects[pattern.text] if pattern and not pattern.negated else ""
