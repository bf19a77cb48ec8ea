"""Requests as JSON: the schemas that agents are shown, and the checks on what they send back."""

import dataclasses
import inspect
import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from ...indexer.errors import ScroogeError
from ..tools.base import Request
from ..tools.registry import TOOLS, request_class

PREFIX = "scrooge_"
_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}
_COMMON = ("offset", "token_budget", "format", "rev")
_ADDED_BY_HOSTS = ("wait_for_previous",)  # Gemini CLI orders its calls by this, and sends it on
# Hosts assume the worst of each hint that is left out. MCP has them ask whether a tool destroys
# or may be repeated only if it writes.
_READS = {"readOnlyHint": True, "openWorldHint": False}
_REBUILDS = _READS | {"readOnlyHint": False, "destructiveHint": False, "idempotentHint": True}


def tool_schemas(tools: Collection[str] = TOOLS) -> list[dict[str, Any]]:
    """Each tool's name, description, input schema and annotations. They stay in an agent's
    context for a whole conversation, so they hold no titles and no defaults. The arguments that
    all tools share are described once, in the server's instructions."""
    schemas = []
    for tool in (each for each in TOOLS if each in tools):
        request = request_class(tool)
        schema = _schema(request)
        schema["properties"]["repo_path"] = _schema(str)
        description = " ".join(inspect.cleandoc(request.__doc__ or "").split())
        # The index is a cache, so a tool that keeps it fresh on the way still only reads.
        hints = _REBUILDS if tool == "reindex" else _READS
        schemas.append(
            {
                "name": PREFIX + tool,
                "description": description,
                "inputSchema": schema,
                "annotations": hints,
            }
        )
    return schemas


def parse_request(tool: str, arguments: Mapping[str, Any]) -> tuple[Request[Any], str | None]:
    """The request that a tool call stands for, and its `repo_path`."""
    name = tool.removeprefix(PREFIX)
    if name not in TOOLS:
        raise ScroogeError(f"unknown tool {tool}; the tools are {PREFIX}{{{','.join(TOOLS)}}}")
    arguments = {key: each for key, each in arguments.items() if key not in _ADDED_BY_HOSTS}
    repo_path = arguments.pop("repo_path", None)
    repo_path = None if _is_filler(repo_path, str) else _checked("repo_path", repo_path, str)
    return _checked("the arguments", arguments, request_class(name)), repo_path


@cache
def _fields(record: Any) -> dict[str, tuple[dataclasses.Field[Any], Any]]:
    """A dataclass's fields, its own first, with their types apart from None."""
    hints = get_type_hints(record)
    fields = sorted(dataclasses.fields(record), key=lambda field: field.name in _COMMON)
    return {field.name: (field, _without_none(hints[field.name])) for field in fields}


def _without_none(hint: Any) -> Any:
    if get_origin(hint) in (Union, UnionType):
        return next(each for each in get_args(hint) if each is not NoneType)
    return hint


def _is_required(field: dataclasses.Field[Any]) -> bool:
    return field.default is field.default_factory is dataclasses.MISSING


def _schema(hint: Any) -> dict[str, Any]:
    if hint in _JSON_TYPES:
        return {"type": _JSON_TYPES[hint]}
    if get_origin(hint) is Literal:
        return {"type": "string", "enum": list(get_args(hint))}
    if not dataclasses.is_dataclass(hint):
        return {"type": "array", "items": _schema(get_args(hint)[0])}
    fields = _fields(hint)
    properties = {name: _schema(kind) | field.metadata for name, (field, kind) in fields.items()}
    required = [name for name, (field, _) in fields.items() if _is_required(field)]
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def _checked(name: str, value: Any, hint: Any) -> Any:
    if dataclasses.is_dataclass(hint):
        return _record(name, value, hint)
    if get_origin(hint) is Literal:
        if value not in get_args(hint):
            raise ScroogeError(f"{name} is {value!r:.60}; give one of {', '.join(get_args(hint))}")
        return value
    if hint not in _JSON_TYPES:
        items = _from_json(value, list)
        items = items if isinstance(items, Sequence) and not isinstance(items, str) else [items]
        return tuple(_checked(name, item, get_args(hint)[0]) for item in items)
    if hint is int and _spells_integer(value):
        return int(value)
    if hint is bool and value in ("true", "false"):
        return value == "true"
    if type(value) is not hint:
        raise ScroogeError(f"{name} is {value!r:.60}; give a value of type {_JSON_TYPES[hint]}")
    # JSON can spell half a surrogate pair, which no encoding can hold.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _spells_integer(value: Any) -> bool:
    """Models often send 10 as "10" or 10.0."""
    if isinstance(value, str):
        return value.removeprefix("-").isdecimal() and len(value) < 20
    return isinstance(value, float) and value.is_integer()


def _is_filler(value: Any, hint: Any) -> bool:
    """What some models send for an optional argument that they mean to omit.

    Where 0 is a value that a tool accepts, it is also the default.
    """
    if hint is int and _spells_integer(value):
        return int(value) == 0
    is_zero = type(value) is int and value == 0
    return is_zero or value in (None, "", [], {})


def _from_json(value: Any, kind: type) -> Any:
    """Some clients send an object or a list as JSON text. Other text, such as `[id].ts`, stays."""
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and isinstance(parsed := json.loads(value), kind):
            return parsed
    return value


def _record(name: str, value: Any, record: Any) -> Any:
    value = _from_json(value, dict)
    if not isinstance(value, Mapping):
        raise ScroogeError(f"{name} is {value!r:.60}; give an object")
    fields = _fields(record)
    given = {key: each for key, each in value.items() if each is not None}
    # Passing over a misspelt filter would give a wrong answer with no sign of it.
    for key in given.keys() - fields.keys():
        raise ScroogeError(f"unknown argument {key!r:.60}; the arguments are {', '.join(fields)}")
    for key, (field, hint) in fields.items():
        if key not in given and _is_required(field):
            raise ScroogeError(f"the argument {key} is missing; give it")
        if not _is_required(field) and _is_filler(given.get(key), hint):
            given.pop(key, None)
    return record(**{key: _checked(key, each, fields[key][1]) for key, each in given.items()})
