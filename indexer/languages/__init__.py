"""The registry of languages. Each folder here is one, with a `SPEC` and perhaps more `DIALECTS`."""

import os
import re
from collections.abc import Iterator
from importlib import import_module

from .spec import FUNCTIONS, Spec

FOLDER = os.path.dirname(__file__)
OTHER = "other"  # the language of every file that no other folder claims
UNTITLED = "Untitled"
_TEXT = "text"
_SCRIPT = "script"  # stands for a dialect until the shebang of a file with no extension is read
_SHEBANG = r"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([a-z-]+)"


def _load() -> Iterator[tuple[str, Spec]]:
    """`OTHER` comes first, so that any folder can take over its dialects and extensions."""
    for name in sorted(os.listdir(FOLDER), key=lambda name: (name != OTHER, name)):
        if os.path.isfile(os.path.join(FOLDER, name, "__init__.py")):
            module = import_module(f".{name}", __name__)
            for dialect, spec in {name: module.SPEC, **getattr(module, "DIALECTS", {})}.items():
                yield dialect, spec._replace(language=name)


def _words(*texts: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(texts).split()))


_LOADED = list(_load())
_BY_FILE = {name: dialect for dialect, spec in _LOADED for name in spec.files.split()}
_BY_CAPITALS = {name: dialect for name, dialect in _BY_FILE.items() if not name.islower()}
_BY_INTERPRETER = {name: spec for _, spec in _LOADED for name in spec.interpreters.split()}
_ALIASES: dict[str, str] = import_module(f".{OTHER}", __name__).ALIASES
_RULES = [rule for _, spec in _LOADED for rule in spec.tag_rules]

SPECS = dict(_LOADED)  # by dialect; a language's main dialect has the language's name
LANGUAGES = _words(*(spec.language for spec in sorted(SPECS.values(), key=lambda s: s.place)))
KINDS = _words(
    "class dataclass object interface struct trait enum mixin extension type_alias",
    "function method constant",
    *(rule.kind for rule in _RULES),
    *(spec.kinds for spec in SPECS.values()),
    "generic_block generic_file",
)
TAGS = _words(
    "test async export generated declaration dataclass property",
    *(rule.tags for rule in _RULES),
    *(spec.tags for spec in SPECS.values()),
)
# Functions, and the kinds that rules make of them. What is defined inside one is local to it.
CALLABLE_KINDS = frozenset(
    _words(FUNCTIONS, *(rule.kind for rule in _RULES if rule.of == FUNCTIONS))
)


def is_code(language: str) -> bool:
    """Whether its files have definitions and references."""
    return language in SPECS and SPECS[language].is_code


def is_navigable(language: str) -> bool:
    """Whether its definitions have callers: it is code, or holds some."""
    return is_code(language) or (language in SPECS and SPECS[language].embed is not None)


def family_of(language: str) -> str:
    """Languages of one family see each other's names. Empty for what sees none."""
    spec = SPECS.get(language)
    return (spec.family or (language if spec.is_code else "")) if spec else ""


def dialect_for(path: str) -> str:
    """The dialect that a file's name gives it, unless the project says otherwise."""
    name = path.rpartition("/")[2].lower()
    if name in _BY_FILE:
        return _BY_FILE[name]
    stem, dot, extension = name.rpartition(".")
    if not dot:
        return _SCRIPT
    if written := _BY_CAPITALS.get(path[-len(extension) - 1 :]):
        return written
    double = f".{stem.rpartition('.')[2]}.{extension}"
    dialect = _BY_FILE.get(double) or _BY_FILE.get(dot + extension, _TEXT)
    for pattern, other in SPECS[dialect].by_path:
        if re.search(pattern, path):
            return other
    return dialect


def dialect_named(name: str) -> str:
    """The dialect for a language's name, ours or GitHub's, or for its extension; or else ""."""
    name = re.sub(r"[ _]", "-", name.lower())
    for each in (_ALIASES.get(name, name), name.rpartition("+")[2]):  # the last as in `A+B`
        if found := each if each in SPECS else _BY_FILE.get(f".{each}"):
            return found
    return ""


def is_dialect(name: str) -> bool:
    return name in SPECS or name == _SCRIPT


def title_for(path: str, dialect: str) -> str:
    """The name of what a file defines by being there: `UserCard` for `user-card/index.x`.

    Empty for most dialects. Extraction knows only this and the dialect of a path, so its result is
    reused wherever they and the blob are the same.
    """
    if dialect not in SPECS or not SPECS[dialect].has_title:
        return ""
    *folders, name = path.split("/")
    stem = name.replace("...", "").partition(".")[0]
    if stem == SPECS[dialect].index_file and folders:
        stem = folders[-1]
    title = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", stem))
    return title if title[:1].isalpha() else f"_{title}"


def spec_for(dialect: str, text: str) -> Spec:
    """The spec that fits, once the content has settled what the path left open."""
    if dialect == _SCRIPT:
        shebang = re.match(_SHEBANG, text[:200])
        return _BY_INTERPRETER.get(shebang[1] if shebang else "", SPECS[_TEXT])
    for other, pattern, within in SPECS[dialect].sniffs:
        if re.search(pattern, text[:within], re.MULTILINE):
            return SPECS[other]
    return SPECS[dialect]
