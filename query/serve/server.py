"""The MCP server. Nothing else in Scrooge knows the protocol."""

import asyncio
import gc
import os
import sys
import traceback
from collections.abc import Awaitable
from contextlib import suppress
from contextvars import ContextVar
from importlib.metadata import version
from itertools import count
from threading import Event
from typing import Any, TypeVar

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ...indexer.base.progress import Progress, no_progress
from ...indexer.errors import ScroogeError
from ..agents.hook.call_folders import take_folder
from ..agents.instructions import server_instructions
from ..api import Scrooge
from ..index.pool import SessionPool
from ..index.vectors import start_ahead
from ..retrieval.read_ahead import read_ahead
from .project import among_roots, choose_repository, started_for, tools_for
from .schema import parse_request, tool_schemas

T = TypeVar("T")

PROGRESS_SECONDS = 1
ROOTS_SECONDS = 3
TIDY_SECONDS = 0.02  # after a call, so that its answer goes out first
CALL_ID = "claudecode/toolUseId"  # in a call's `_meta`; Claude Code gives its hooks the same id
# Sessions outlive calls, so each call says here where its progress goes.
_progress: ContextVar[Progress] = ContextVar("progress", default=no_progress)


async def _answer(
    pool: SessionPool, call: types.CallToolRequestParams, project: str | None
) -> tuple[str, bool]:
    """The text, and whether it is an error."""
    cancelled, arguments = Event(), call.arguments or {}
    if isinstance(query := arguments.get("query"), str) and arguments.get("mode") != "lexical":
        start_ahead(query)

    def ask() -> str:
        agent_folder = take_folder(call.name, arguments, (call.meta or {}).get(CALL_ID))
        request, repo_path = parse_request(call.name, arguments)
        repo, notice = choose_repository(project, agent_folder, repo_path)
        scrooge = Scrooge(repo, "mcp", pool=pool)
        return scrooge.ask(request, cancelled=cancelled, origin=notice).content

    try:
        # On cancellation the thread is not waited for. It stops when it sees the event.
        return await anyio.to_thread.run_sync(ask, abandon_on_cancel=True), False
    except ScroogeError as error:
        return str(error), True
    except Exception as error:
        traceback.print_exc()
        return f"internal error: {error!r:.200}; run `scrooge doctor`", True
    finally:
        cancelled.set()
        loop = asyncio.get_running_loop()
        loop.call_later(TIDY_SECONDS, loop.run_in_executor, None, _after_call, pool)


def _after_call(pool: SessionPool) -> None:
    pool.tidy()
    for session in pool.sessions[-1:]:
        session.while_idle(read_ahead)


class _Heartbeat:
    """Tells the client that a call is alive. Some hosts give up on one that stays silent."""

    def __init__(self, session: Any) -> None:
        self._session = session
        self._stage: str | None = None  # the last that was reported since the previous beat

    async def during(self, work: Awaitable[T]) -> T:
        _progress.set(self._note)
        beating = asyncio.create_task(self._beat())
        try:
            return await work
        finally:
            beating.cancel()

    def _note(self, stage: str, done: int, total: int) -> None:
        self._stage = f"{stage} {done}/{total}" if total > 1 else stage

    async def _beat(self) -> None:
        # MCP wants a number that always rises. A stage's own count may stall or start again.
        for beat in count(1):
            await anyio.sleep(PROGRESS_SECONDS)
            message, self._stage = self._stage or "Working", None
            await self._session.report_progress(beat, None, message)


class _Roots(types.Result):
    """The SDK's own type refuses the whole list if one root is a bare path."""

    roots: list[dict[str, Any]]


def make_server(repo_path: str | None = None) -> Server[Any]:
    pool = SessionPool(
        lambda stage, done, total: _progress.get()(stage, done, total), is_lasting=True
    )
    known_project = started_for(repo_path)
    listed = tools_for(known_project)
    tools = [types.Tool.model_validate(schema) for schema in tool_schemas(listed)]

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: Any, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        project = known_project or started_for(repo_path)
        if project is None:
            roots = await _roots(context.session, params)
            if isinstance(roots, types.InputRequiredResult):
                return roots
            project = among_roots(roots)
        text, failed = await _Heartbeat(context.session).during(_answer(pool, params, project))
        content = types.TextContent(type="text", text=text.encode(errors="replace").decode())
        return types.CallToolResult(content=[content], is_error=failed)

    server = Server(
        "scrooge",
        version=version("scrooge-index"),
        instructions=server_instructions(listed),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.middleware.clear()  # the SDK's way to turn off its OpenTelemetry spans
    return server


async def _roots(
    session: Any, params: types.CallToolRequestParams
) -> list[str] | types.InputRequiredResult:
    """The client's roots. The stateless protocol asks for them by having the call repeated."""
    capabilities = session.client_capabilities
    if not capabilities or capabilities.roots is None:
        return []
    if session.can_send_request:
        with anyio.move_on_after(ROOTS_SECONDS), suppress(MCPError, ValueError):
            listed = await session.send_request(types.ListRootsRequest(), _Roots)
            return [str(root["uri"]) for root in listed.roots if root.get("uri")]
        return []
    if params.input_responses is None:
        return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
    listed = params.input_responses.get("roots")
    is_listed = isinstance(listed, types.ListRootsResult)
    return [str(root.uri) for root in listed.roots] if is_listed else []


def run_server(repo_path: str | None) -> None:
    server = make_server(repo_path)
    gc.freeze()  # the modules' objects stay for good, so collections need not visit them

    async def serve() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
        sys.stdout.flush()
        os._exit(0)  # without waiting for a thread that waits for the builder

    anyio.run(serve)
