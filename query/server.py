"""The MCP server. Nothing else in Scrooge knows the protocol."""

import asyncio
import os
import sys
import time
import traceback
from collections import OrderedDict
from contextlib import suppress
from contextvars import ContextVar
from importlib.metadata import version
from threading import Lock
from typing import Any
from urllib.request import url2pathname

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..indexer.errors import ScroogeError
from ..indexer.progress import Progress, no_progress
from ..indexer.source.repository import Repository, find_repository
from .agents.instructions import server_instructions
from .api import Scrooge
from .schema import parse_request, tool_schemas

OPEN_REPOSITORIES = 8
PROGRESS_SECONDS = 1
ROOTS_SECONDS = 3
_progress: ContextVar[Progress] = ContextVar("progress", default=no_progress)


class Repositories:
    """The indexes that this server has open."""

    def __init__(self) -> None:
        self._open: OrderedDict[Repository, Scrooge] = OrderedDict()
        self._lock = Lock()

    def answer(self, tool: str, arguments: dict[str, Any], default: str | None) -> str:
        request, path = parse_request(tool, arguments)
        start = os.path.join(default or "", os.path.expanduser(path)) if path else default
        return self._scrooge(find_repository(start)).ask(request).content

    def _scrooge(self, repo: Repository) -> Scrooge:
        with self._lock:
            if repo not in self._open:
                self._open[repo] = Scrooge(repo.root, "mcp", lambda *step: _progress.get()(*step))
            self._open.move_to_end(repo)
            if len(self._open) > OPEN_REPOSITORIES:
                self._open.popitem(last=False)
            return self._open[repo]


def make_server(repo_path: str | None = None) -> Server[Any]:
    repositories = Repositories()
    # Importing the tools now, rather than in a worker thread, also avoids a stall on Windows.
    tools = [types.Tool.model_validate(schema) for schema in tool_schemas()]

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        _progress.set(_reporter(context))
        arguments = params.name, params.arguments or {}, repo_path or await _project(context)
        failed = True
        try:
            # Abandoned on cancellation, so that a client that leaves does not wait for a build.
            text = await anyio.to_thread.run_sync(
                repositories.answer, *arguments, abandon_on_cancel=True
            )
            failed = False
        except ScroogeError as error:
            text = str(error)
        except Exception as error:
            traceback.print_exc()
            text = f"internal error: {error!r:.200}; run `scrooge doctor`"
        content = types.TextContent(type="text", text=text.encode(errors="replace").decode())
        return types.CallToolResult(content=[content], is_error=failed)

    return Server(
        "scrooge",
        version=version("scrooge-index"),
        instructions=server_instructions(),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _project(context: Any) -> str | None:
    """The host's project folder, if it started this server outside any repository."""
    with suppress(ScroogeError):
        if find_repository().is_git:
            return None
    if folder := os.environ.get("CLAUDE_PROJECT_DIR"):
        return folder
    session = context.session
    capabilities = session.client_capabilities
    # Only the protocols with a handshake let a server ask.
    if capabilities and capabilities.roots is not None and session.can_send_request:
        with anyio.move_on_after(ROOTS_SECONDS), suppress(MCPError, ValueError):
            listed = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
            return url2pathname(listed.roots[0].uri.path or "") if listed.roots else None
    return None


def _reporter(context: Any) -> Progress:
    loop, reported, highest = asyncio.get_running_loop(), time.monotonic(), 0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal reported, highest
        # The protocol wants progress to rise with every notification.
        if done > highest and time.monotonic() - reported > PROGRESS_SECONDS:
            reported, highest = time.monotonic(), done
            asyncio.run_coroutine_threadsafe(
                context.session.report_progress(done, total, stage), loop
            )

    return report


def run_server(repo_path: str | None) -> None:
    server = make_server(repo_path)

    async def serve() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
        sys.stdout.flush()
        os._exit(0)  # without waiting for a thread that waits for the builder

    anyio.run(serve)
