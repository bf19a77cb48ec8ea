"""Every tool, by name. A tool's module is imported when it is first needed."""

from importlib import import_module
from typing import Any

from .base import Request

# The tool `search` is the request class `Search` in the module `search`, and so on.
_NAMES = """
    explore search source lookup deps impact skeleton context map grep find tree
    status reindex statistics
"""
TOOLS = {tool: tool.capitalize() for tool in _NAMES.split()}


def request_class(tool: str) -> type[Request[Any]]:
    return getattr(import_module(f".{tool}", __package__), TOOLS[tool])
