"""What agents are told about Scrooge. `tools` are the listed ones, and None stands for all."""

import os
import re
from collections.abc import Collection

from ... import templates


def instructions(tools: Collection[str] | None = None) -> str:
    """The text for a CLAUDE.md or AGENTS.md."""
    return templates.render("instructions.md.j2", brief=False, guide=tool_guide(tools))


def server_instructions(tools: Collection[str] | None = None) -> str:
    """The MCP server's own instructions. Claude Code cuts them at 2 KB."""
    return templates.render("instructions.md.j2", brief=True, guide=tool_guide(tools)).strip()


def tool_guide(tools: Collection[str] | None = None) -> str:
    """A line for each tool. It is plain text, so that the agent hook need not import Jinja."""
    path = os.path.join(os.path.dirname(templates.__file__), "tool_guide.md.j2")
    with open(path, encoding="utf-8") as file:
        lines = file.read().splitlines()
    if tools is not None:
        lines = [line for line in lines if {*re.findall(r"scrooge_(\w+)", line)} <= {*tools}]
    return "\n".join(lines)
