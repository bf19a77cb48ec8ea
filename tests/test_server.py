"""The MCP server, through the official client."""

import json
import os

import anyio
import pytest
from mcp import Client, StdioServerParameters, types

from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.tokens import count_tokens
from scrooge.query.schema import parse_request
from scrooge.query.tools.registry import TOOLS

FILES = {
    "shop/cart.py": '''
        class Cart:
            def total_price(self):
                """Add up the items."""
                return sum(self.items)
    '''
}


def talk(folder, conversation, **options):
    server = StdioServerParameters(
        command="scrooge", args=["serve"], cwd=folder, env={**os.environ}
    )

    async def run():
        async with Client(server, **options) as client:
            await conversation(client)

    anyio.run(run)


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["stateless", "handshake"])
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


@pytest.mark.filterwarnings("ignore:.*roots")
def test_a_server_started_elsewhere_finds_the_hosts_project(repo, home, monkeypatch):
    repo.commit(FILES)

    async def conversation(client):
        result = await client.call_tool("scrooge_source", {"symbol": "Cart"})
        assert "class Cart" in result.content[0].text

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=repo.root.as_uri())])

    talk(home, conversation, mode="legacy", list_roots_callback=roots)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.root))
    talk(home, conversation)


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
        ({"query": "x", "filters": {"lang": "python"}}, "unknown argument 'lang'"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ScroogeError, match=cause):
        parse_request("scrooge_search", arguments)
