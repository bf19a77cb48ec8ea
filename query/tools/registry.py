"""Every tool, by name. A tool's module is imported when it is first needed."""

from importlib import import_module
from typing import Any

from .base import Request

# Each request class lies in the module of the tool's name.
TOOLS = {
    "search": "Search",
    "source": "Source",
    "lookup": "Lookup",
    "deps": "Deps",
    "impact": "Impact",
    "skeleton": "Skeleton",
    "context": "Context",
    "map": "Map",
    "grep": "Grep",
    "find": "Find",
    "tree": "Tree",
    "status": "Status",
    "reindex": "Reindex",
    "statistics": "Statistics",
}


def request_class(tool: str) -> type[Request[Any]]:
    return getattr(import_module(f".{tool}", __package__), TOOLS[tool])
