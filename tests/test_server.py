"""The MCP server, through the official client."""

import json
import threading

import anyio
import pytest
from mcp import Client, types
from mcp_support import both_modes, talk, text_of
from support import Repo

from scrooge.githooks.builder.client import as_builder
from scrooge.indexer.base.progress import no_progress
from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.deadline import check_deadline
from scrooge.query.retrieval.filters import Filters
from scrooge.query.serve import server
from scrooge.query.serve.schema import parse_request, tool_schemas
from scrooge.query.tools.registry import TOOLS
from scrooge.query.tools.tree import Tree

FILES = {
    "shop/cart.py": '''
        class Cart:
            def total_price(self):
                """Add up the items."""
                return sum(self.items)
    '''
}


@both_modes
def test_a_client_searches_reads_and_sees_a_commit(repo, options):
    repo.commit(FILES)

    async def conversation(client):
        async def call(tool, **arguments):
            result = await client.call_tool(f"scrooge_{tool}", arguments)
            assert not result.is_error, result.content
            assert result.structured_content is None
            return result.content[0].text

        assert json.loads(await call("status", format="json"))["status"] == "not_indexed"
        found = json.loads(await call("search", query="total price", format="json"))["results"]
        assert "return sum(self.items)" in await call("source", chunk_id=found[0]["id"])

        repo.commit({"shop/tax.py": "def value_added_tax(net):\n    return net / 5\n"})
        assert "shop/tax.py" in await call("search", query="value_added_tax")
        rebuilt = json.loads(await call("reindex", incremental=False, format="json"))
        assert rebuilt["stats"]["filesProcessed"] == 2

    talk(repo.root, conversation, **options)


def test_the_tool_list_is_whole_and_small(repo):
    async def conversation(client):
        listed = await client.list_tools()
        assert [tool.name for tool in listed.tools] == [f"scrooge_{name}" for name in TOOLS]
        sent = listed.model_dump_json(by_alias=True, exclude_none=True)
        assert count_tokens(sent) <= 2200
        for tool in listed.tools:
            hints = {"readOnlyHint": True, "openWorldHint": False}
            if tool.name == "scrooge_reindex":
                hints |= {"readOnlyHint": False, "destructiveHint": False, "idempotentHint": True}
            assert tool.annotations.model_dump(by_alias=True, exclude_none=True) == hints
            assert "repo_path" in tool.input_schema["properties"]
        assert "`repo_path`, your worktree" in client.instructions

    talk(repo.root, conversation)


def test_errors_are_one_line_and_the_server_goes_on(repo, home):
    repo.commit(FILES)

    async def conversation(client):
        here = {"repo_path": str(repo.root)}
        for tool, arguments, cause in [
            ("search", {"query": "cart"}, "no repository"),
            ("search", {"query": " ", **here}, "empty"),
            ("search", {"query": "cart", "filters": {"language": "cobol"}, **here}, "cobol"),
            ("search", {"query": "cart", "token_budget": 5, **here}, "budget"),
            ("source", {"symbol": "Cart", "rev": "nowhere", **here}, "unknown revision"),
            ("nothing", {}, "unknown tool"),
        ]:
            result = await client.call_tool(f"scrooge_{tool}", arguments)
            assert result.is_error
            assert cause in result.content[0].text
            assert "\n" not in result.content[0].text
        result = await client.call_tool("scrooge_source", {"symbol": "Cart", **here})
        assert "class Cart" in result.content[0].text

    talk(home, conversation)


async def finds_the_cart(client):
    assert "class Cart" in await text_of(client, "source", symbol="Cart")


@both_modes
@pytest.mark.filterwarnings("ignore:.*roots")
def test_the_repository_may_be_any_root(repo, home, tmp_path, options):
    repo.commit(FILES)
    (tmp_path / "notes").mkdir()
    folders = [home, tmp_path / "gone", tmp_path / "notes", repo.root]

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=each.as_uri()) for each in folders])

    unexpanded = ["-C", "${workspaceFolder}"]
    talk(home, finds_the_cart, *unexpanded, list_roots_callback=roots, **options)


@pytest.mark.filterwarnings("ignore:.*roots", "ignore:Pydantic serializer")
def test_a_root_may_be_a_bare_path(tmp_path, home):
    repo = Repo.create(tmp_path / "50%25 #1")
    repo.commit(FILES)

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root.model_construct(uri=str(repo.root))])

    talk(home, finds_the_cart, mode="legacy", list_roots_callback=roots)


def test_a_server_started_at_home_finds_claude_codes_project(repo, home, monkeypatch):
    repo.commit(FILES)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.root))
    talk(home, finds_the_cart)


@both_modes
def test_a_waiting_call_gets_progress_and_a_cancelled_one_makes_way(repo, monkeypatch, options):
    repo.commit(FILES)
    started, test_is_over = threading.Event(), threading.Event()

    def endless(request, call):
        started.set()
        while not test_is_over.wait(0.01):
            check_deadline()

    monkeypatch.setattr(Tree, "run", endless)
    monkeypatch.setattr(server, "PROGRESS_SECONDS", 0.05)
    beats = []

    async def run():
        async with (
            Client(server.make_server(str(repo.root)), **options) as client,
            anyio.create_task_group() as first,
        ):
            first.start_soon(client.call_tool, "scrooge_tree", {})
            await anyio.to_thread.run_sync(started.wait)

            async def on_progress(progress, total, message):
                beats.append((progress, message))
                if sum("Waiting for another request" in each for _, each in beats) == 3:
                    first.cancel_scope.cancel()

            with anyio.fail_after(20, shield=True):
                result = await client.call_tool("scrooge_status", {}, progress_callback=on_progress)
            assert not result.is_error, result.content

    try:
        anyio.run(run)
    finally:
        test_is_over.set()
    assert [progress for progress, _ in beats] == list(range(1, len(beats) + 1))
    assert len(beats) >= 3


@both_modes
def test_a_call_that_waits_for_the_builder_can_be_cancelled_over_stdio(repo, options):
    repo.commit(FILES)
    store = Scrooge(repo.root).session.store
    store.prepare()

    async def conversation(client):
        beats = []

        async def on_progress(progress, total, message):
            beats.append(progress)
            if len(beats) == 2:
                waiting.cancel()

        with as_builder(store, no_progress), anyio.fail_after(30):
            with anyio.CancelScope() as waiting:
                await client.call_tool("scrooge_tree", {}, progress_callback=on_progress)
            assert beats == [1, 2]
            # It needs no builder, so only a call that still held the repository would stop it.
            assert "no calls recorded" in await text_of(client, "statistics")

    talk(repo.root, conversation, **options)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("filler", ["", 0, [], {}], ids=repr)
def test_a_filler_for_an_optional_argument_omits_it(tool, filler):
    schema = next(each for each in tool_schemas() if each["name"].endswith(tool))["inputSchema"]
    needed = dict.fromkeys(schema.get("required", ()), "x")
    kinds = {name: each["type"] for name, each in schema["properties"].items()}
    filled = dict.fromkeys(kinds, filler)
    sent = filled | needed | {"wait_for_previous": True}
    assert parse_request(tool, sent) == parse_request(tool, needed)


def test_objects_and_lists_may_be_json_text():
    filters = '{"language": "python", "tags": "[\\"test\\"]", "path": ""}'
    request, _ = parse_request("search", {"query": "[]", "filters": filters})
    assert (request.query, request.filters) == ("[]", Filters(language="python", tags=("test",)))
    for focus, meant in [('["a.py", "b"]', ("a.py", "b")), ("[id].ts", ("[id].ts",)), ("[]", ())]:
        assert parse_request("map", {"focus": focus})[0].focus == meant
    assert not parse_request("reindex", {"incremental": False})[0].incremental


def test_arguments_are_taken_as_models_send_them():
    request, path = parse_request(
        "scrooge_source",
        {"symbol": "f", "before": "2", "after": 3.0, "rev": None, "repo_path": "x"},
    )
    assert (request.symbol, request.before, request.after, path) == ("f", 2, 3, "x")
    assert parse_request("scrooge_map", {"focus": "a.py"})[0].focus == ("a.py",)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "query is missing"),
        ({"query": 5}, "type string"),
        ({"query": "x", "max_results": True}, "type integer"),
        ({"query": "x", "view": "full"}, "give one of"),
        ({"query": "x", "filters": "python"}, "give an object"),
        ({"query": "x", "filters": '{"lang": "c"}'}, "unknown argument 'lang'"),
        ({"query": "x", "filters": "[" * 100_000}, "give an object"),
        ({"query": "x", "max_result": 0}, "unknown argument 'max_result'"),
        ({"query": "x", "wait_for_prev": True}, "unknown argument"),
        ({"query": "x", "filters": {"lang": "python"}}, "unknown argument 'lang'"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ScroogeError, match=cause):
        parse_request("scrooge_search", arguments)
