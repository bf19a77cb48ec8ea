"""Edits to JSON text that leave every other character alone, comments included.

A path is a sequence of keys and list indexes. Positions are found in a copy of the text whose
comments and trailing commas are blanked, which the standard decoder can read.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Keys = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/)")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{,]\s*,|(,)(?=\s*[\]}}])")
_NOT_SPACE = re.compile(r"\S|$")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    """A member of an object or a list."""

    key: str | int
    start: int  # of the key, if it has one
    value: int
    end: int


def parse(text: str, strict: bool = False) -> Any:
    return json.loads(text if strict else _plain(text))


def is_blank(text: str) -> bool:
    return not _blank(_COMMENT, text).strip()


def get(text: str, keys: Keys) -> Any:
    """The value at `keys`, or None."""
    value = parse(text)
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def put(text: str, keys: Keys, value: Any) -> str:
    """Set a value, making the containers on the way. The index -1 appends to a list."""
    plain = _plain(text)
    start = end = _skip(plain, 0)
    for depth, key in enumerate(keys):
        opener, name = ("[", "a list") if isinstance(key, int) else ("{", "an object")
        if plain[start] != opener:
            raise ValueError(f"{'.'.join(map(str, keys[:depth])) or 'the top level'} is not {name}")
        item = _find(_items(plain, start), key)
        if item is None:
            for inner in reversed(keys[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            return _append(text, plain, start, key, value)
        start, end = item.value, item.end
    if json.loads(plain[start:end]) == value:
        return text
    return text[:start] + json.dumps(value, ensure_ascii=False) + text[end:]


def delete(text: str, keys: Keys) -> str:
    """Remove a value that exists, and the containers that held nothing else."""
    plain = _plain(text)
    start = _skip(plain, 0)
    for key in keys[:-1]:
        start = _existing(_items(plain, start), key).value
    items = _items(plain, start)
    item = _existing(items, keys[-1])
    uncommented = _blank(_COMMENT, text)

    begin = len(text[: item.start].rstrip())
    comma = _skip(uncommented, item.end)
    if uncommented[comma] == ",":
        before, after = text[:begin], text[item.end : comma] + text[comma + 1 :]
    elif len(items) > 1:
        comma = _skip(uncommented, items[-2].end)
        before, after = text[:comma] + text[comma + 1 : begin], text[item.end :]
    else:
        before, after = text[:begin], text[item.end :]
    if uncommented[begin - 1] != text[begin - 1] and not after.startswith(("\r", "\n")):
        before += text[begin : item.start]  # its line break may be what ends a `//` comment
    text = before + after

    close = _skip(text, start + 1)
    if text[close] not in "]}":
        return text
    return delete(text, keys[:-1]) if len(keys) > 1 else text[: start + 1] + text[close:]


def _append(text: str, plain: str, start: int, key: str | int, value: Any) -> str:
    items = _items(plain, start)
    close = _skip(plain, items[-1].end if items else start + 1)
    newline = "\r\n" if "\r\n" in text else "\n"
    label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
    # After the last comment, so that each comment stays with the line that it is about.
    at = len(text[:close].rstrip())
    rest = text[at:]
    if items and "\n" not in text[start:close]:
        addition = f" {label}{json.dumps(value, ensure_ascii=False)}"
    else:
        first_indent = re.search(r"\n([ \t]+)\S", plain)
        step = first_indent[1] if first_indent else "  "
        outer = _indent(plain, start)
        indent = _indent(plain, items[-1].start) if items else outer + step
        lines = (label + json.dumps(value, ensure_ascii=False, indent=step)).split("\n")
        addition = "".join(newline + indent + line for line in lines)
        if not items and "\n" not in text[at:close]:
            rest = newline + outer + text[close:]
    if not items:
        return text[:at] + addition + rest
    end = items[-1].end
    if "," in _blank(_COMMENT, text[end:close]):
        return text[:at] + addition + "," + rest
    return text[:end] + "," + text[end:at] + addition + rest


def _items(plain: str, start: int) -> list[_Item]:
    items: list[_Item] = []
    position = _skip(plain, start + 1)
    while plain[position] not in "]}":
        key, value = len(items), position
        if plain[start] == "{":
            key, colon = _DECODER.raw_decode(plain, position)
            value = _skip(plain, _skip(plain, colon) + 1)
        end = _DECODER.raw_decode(plain, value)[1]
        items.append(_Item(key, position, value, end))
        position = _skip(plain, end)
        if plain[position] == ",":
            position = _skip(plain, position + 1)
    return items


def _find(items: list[_Item], key: str | int) -> _Item | None:
    """Of a repeated key, the last counts."""
    return next((item for item in reversed(items) if item.key == key), None)


def _existing(items: list[_Item], key: str | int) -> _Item:
    item = _find(items, key)
    if item is None:
        raise KeyError(key)
    return item


def _plain(text: str) -> str:
    return _blank(_TRAILING_COMMA, _blank(_COMMENT, text))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"\S", " ", found[1]) if found[1] else found[0], text)


def _skip(text: str, position: int) -> int:
    found = _NOT_SPACE.search(text, position)
    return found.start() if found else len(text)


def _indent(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]
