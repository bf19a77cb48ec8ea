"""Every tool, by name. A tool's module is imported when it is first needed."""

from importlib import import_module
from typing import Any

from ...indexer.settings.values import TOOL_NAMES
from .base import Request

# The tool `search` is the request class `Search` in the module `search`, and so on.
TOOLS = {tool: tool.capitalize() for tool in TOOL_NAMES}


def request_class(tool: str) -> type[Request[Any]]:
    return getattr(import_module(f".{tool}", __package__), TOOLS[tool])
