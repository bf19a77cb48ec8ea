"""Finds and parses manifests, once for each snapshot."""

import tomllib
from collections.abc import Callable, Iterator
from functools import wraps
from posixpath import join, normpath
from typing import Any, TypeVar

import yaml

from ...indexer.base import jsonc
from ..deadline import check_deadline
from ..index.snapshot import Snapshot

T = TypeVar("T")
Table = dict[str, Any]
_MAX_NESTING = 5


def once(read: Callable[[Snapshot], T]) -> Callable[[Snapshot], T]:
    """Keeps a function's answer with the snapshot."""
    return wraps(read)(lambda snapshot: snapshot.memo(read, lambda: read(snapshot)))


def folders_with(snapshot: Snapshot, filename: str) -> list[str]:
    """The folders that hold a file of this name, the shallowest first."""
    parts = (path.rpartition("/") for path in snapshot.paths if path.endswith(filename))
    folders = (folder for folder, _, name in parts if name == filename)
    return sorted(folders, key=lambda folder: (bool(folder), folder.count("/"), folder))


def nearest(by_folder: dict[str, T], folder: str) -> T | None:
    """The entry of a folder, or of the nearest one around it."""
    while folder and folder not in by_folder:
        folder = folder.rpartition("/")[0]
    return by_folder.get(folder)


def relative(folder: str, path: str) -> str:
    """A path that a manifest in `folder` gives, from the repository's root."""
    found = normpath(join(folder, path.replace("\\", "/")))
    return "" if found == "." else found


def text_at(snapshot: Snapshot, path: str) -> str:
    check_deadline()
    file = snapshot.file(path)
    return file.text.removeprefix("\ufeff") if file and file.has_text else ""


def parsed(snapshot: Snapshot, path: str, parse: Callable[[str], Any]) -> Table:
    """Empty if the file is missing, or if `parse` raises `ValueError`."""

    def read() -> Table:
        text = text_at(snapshot, path)
        try:
            return table(parse(text)) if text else {}
        except (ValueError, RecursionError):
            return {}

    return snapshot.memo((parse, path), read)


def read_json(snapshot: Snapshot, path: str) -> Table:
    """Comments and trailing commas are allowed."""
    return parsed(snapshot, path, jsonc.parse)


def read_toml(snapshot: Snapshot, path: str) -> Table:
    return parsed(snapshot, path, tomllib.loads)


def read_yaml(snapshot: Snapshot, path: str) -> Table:
    """Every key and every scalar is a string."""
    return parsed(snapshot, path, _parse_yaml)


def _parse_yaml(text: str) -> Any:
    try:
        # It builds no objects, and unlike the loader in C it survives deep nesting.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from error


def table(value: Any, *keys: str) -> Table:
    """The table that these keys lead to, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def tables(value: Any) -> list[Table]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def string(value: Any, key: str) -> str:
    found = table(value).get(key)
    return found if isinstance(found, str) else ""


def strings(value: Any, depth: int = 0) -> Iterator[str]:
    """The strings in a value, which may be a list or a table of more."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict) and depth < _MAX_NESTING:
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item, depth + 1)
