"""Conversations with `scrooge serve`, through the official client."""

import os

import anyio
import pytest
from mcp import Client, StdioServerParameters

both_modes = pytest.mark.parametrize(
    "options", [{}, {"mode": "legacy"}], ids=["stateless", "handshake"]
)


def talk(folder, conversation, *arguments, **options):
    server = StdioServerParameters(
        command="scrooge", args=["serve", *arguments], cwd=folder, env={**os.environ}
    )

    async def run():
        async with Client(server, **options) as client:
            await conversation(client)

    anyio.run(run)


async def text_of(client, tool, meta=None, **arguments):
    result = await client.call_tool(f"scrooge_{tool}", arguments, meta=meta)
    assert not result.is_error, result.content
    return result.content[0].text
