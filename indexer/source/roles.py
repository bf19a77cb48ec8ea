"""What a file's path says about it: whether it is a test, an example, prose and so on."""

import re
from collections.abc import Collection
from functools import lru_cache

from ..languages import SPECS
from ..languages.spec import TRANSLATIONS
from .path_tags import JVM, MAIN_PACKAGE

_PROSE = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".po", ".pot", ".tex")
_DATA = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".csv", ".tsv", ".svg")
# The stems of the files that stand for their folder, such as `__init__`.
INDEX_FILES = {spec.index_file for spec in SPECS.values() if spec.index_file}
_TEST_AFFIX = re.compile(
    r"^tests?_|^Test(?=[A-Z])|[._-](?:test|spec)s?$|(?<=.)(?:Tests?|Spec)$|(?<=[a-z0-9])IT$"
)

_EXAMPLE_FOLDER = re.compile(r"/(?:(?:example|sample|demo|doc|benchmark)s?|bench(?:es)?)/")
_LEGACY_FOLDER = re.compile(r"/(?:legacy|deprecated|obsolete|old)/")
_COPIED_FOLDER = re.compile(r"/(?:fixtures|third[_-]?party)/")
# From here down, folders spell a package, such as `com/acme/samples`, and say nothing of a role.
_PACKAGE_ROOT = re.compile(
    rf"(?<=/)(?:com|org|src/(?:[^/]+/)?{JVM}|(?:src|{JVM})/(?:io|net|dev|edu|gov|me|co|de|uk))/"
)
_BUILD_SCRIPT = re.compile(
    r"^(?:scripts|ci)/|(?:^|/)(?:\.[^/]+|buildSrc|build-logic)/"
    r"|(?:^|/)(?:build\.(?:rs|zig|sbt)|noxfile\.py|[gG](?:ulp|runt)file\.\w+|Package\.swift"
    r"|Rakefile|Gemfile|[^/]+\.(?:gradle(?:\.kts)?|gemspec|podspec|config\.[cm]?js))$"
    r"|^(?:setup\.py|[^/]+\.config\.[cm]?ts)$"
)


def is_prose(path: str) -> bool:
    if path.endswith(_PROSE):
        return not path.endswith("CMakeLists.txt")
    name = path.rpartition("/")[2]
    return name.isupper() and name[-1].isupper() and name != "BUILD"  # such as README


def is_data(path: str) -> bool:
    return path.endswith(_DATA) or is_translation(path)


def is_translation(path: str) -> bool:
    return "values-" in path and bool(re.search(TRANSLATIONS, path))


def is_example(path: str) -> bool:
    """Whether it lies among examples, benchmarks or documentation."""
    return _has_folder(_EXAMPLE_FOLDER, path.rpartition("/")[0])


def is_build_script(path: str) -> bool:
    """Whether it builds, checks or releases the project, and is no part of what is built."""
    return bool(_BUILD_SCRIPT.search(MAIN_PACKAGE.sub(r"\1", path)))


def is_legacy(path: str) -> bool:
    return _has_folder(_LEGACY_FOLDER, path.rpartition("/")[0])


def is_auxiliary(path: str, tags: Collection[str]) -> bool:
    """Whether a file with these stored tags is other than the project's own, written source."""
    if "test" in tags or "generated" in tags:
        return True
    return is_example(path) or _has_folder(_COPIED_FOLDER, path.rpartition("/")[0])


def tested_name(path: str) -> str:
    """What a test is named after: `cart` for `test_cart.py` or `cart.spec.ts`, or else ""."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    name = without_test_affix(stem)
    return name if name != stem else ""


def without_test_affix(name: str) -> str:
    return _TEST_AFFIX.sub("", name)


def title_path(path: str) -> list[str]:
    """Its folders and its name without extensions, unless the file only stands for its folder."""
    *folders, name = path.split("/")
    title = name.lstrip(".").partition(".")[0]
    return folders if folders and title in INDEX_FILES else [*folders, title]


@lru_cache(50_000)
def _has_folder(names: re.Pattern[str], folder: str) -> bool:
    above_package = _PACKAGE_ROOT.split(f"/{folder.lower()}/")[0]
    return bool(names.search(above_package))
