"""What agents are told about Scrooge."""

from ...templates import render


def instructions() -> str:
    """The text for a CLAUDE.md or AGENTS.md."""
    return render("instructions.md.j2", brief=False)


def server_instructions() -> str:
    """The MCP server's own instructions. Claude Code cuts them at 2 KB."""
    return render("instructions.md.j2", brief=True).strip()
