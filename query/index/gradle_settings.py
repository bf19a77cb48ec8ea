"""What a Gradle settings script, in Groovy or Kotlin, says of its projects. It is not run."""

import re
from posixpath import join, normpath
from typing import NamedTuple

from ...indexer.languages.gradle.literals import LITERALS

_QUOTED = re.compile(r"""["']([^"'\n]*)["']""")
_INCLUDE = re.compile(r"""\binclude(Flat)?\b[\s(]*+((?:["'][^"'\n]*+["'](?:\s*+,\s*+)?)++)""")
_SETTING = re.compile(
    r"""\b(?:project|findProject)\(\s*["']([^"'\n]++)["']\s*\)[?!]*"""
    r"""\.(projectDir|buildFileName|name)\s*=(.*)"""
)
_ROOT_NAME = re.compile(r"""\brootProject\.name\s*=\s*["']([^"'\n]+)""")
_ROOT_FOLDER = re.compile(r"\$\{?(?:rootDir|settingsDir|rootProject\.projectDir)\}?/?")


class GradleSettings(NamedTuple):
    """Projects go by the Gradle paths under which they are included, such as `:core:data`."""

    title: str  # of the root project
    homes: dict[str, str]  # each one's folder
    scripts: dict[str, str]  # the names of build scripts that are not the usual one
    names: dict[str, str]  # of those that were renamed

    def shown(self, path: str) -> str:
        return f"{path.rpartition(':')[0]}:{self.names[path]}" if path in self.names else path


def read_settings(root: str, script: str) -> GradleSettings:
    """`root` is the script's folder."""
    text = without_comments(script)
    title = _ROOT_NAME.search(text)
    found = GradleSettings(title[1] if title else "", {":": root}, {}, {})
    for is_flat, listed in _INCLUDE.findall(text):
        for name in (each.strip(":") for each in _QUOTED.findall(listed) if "$" not in each):
            folder = f"../{name}" if is_flat else name.replace(":", "/")
            found.homes[f":{name}"] = _below(root, folder)
    for name, setting, value in _SETTING.findall(text):
        path = f":{name.strip(':')}"
        written = _ROOT_FOLDER.sub("", "/".join(_QUOTED.findall(value))).lstrip("/")
        if written and "$" not in written and setting == "projectDir":
            found.homes[path] = _below(root, written)
        elif written:
            (found.names if setting == "name" else found.scripts)[path] = written
    return found


def renamed_units(root: str, script: str) -> dict[str, str]:
    """By folder: the names of the projects that a settings script moves or renames."""
    settings = read_settings(root, script)
    return {
        folder: settings.shown(path)
        for path, folder in settings.homes.items()
        if path in settings.names or folder != f"{root}{path.replace(':', '/')}".strip("/")
    }


def without_comments(text: str) -> str:
    return LITERALS.sub(lambda found: blank(found[0]) if found["comment"] else found[0], text)


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _below(root: str, path: str) -> str:
    folder = normpath(join(root, path.replace("\\", "/")))
    return "" if folder == "." else folder
