"""What `statistics` compares an answer with: the output of the real `rg`, and ranged reads."""

import json
import subprocess
from pathlib import Path

import pytest
from support import program

from scrooge.indexer.base.tokens import count_tokens
from scrooge.query.api import (
    Deps,
    Explore,
    Lookup,
    Map,
    Search,
    Skeleton,
    Source,
    Statistics,
    Status,
)
from scrooge.query.usage.records import CALLS

PADDING = "".join(f"    # Remark {each}, which no answer shows.\n" for each in range(200))
FILES = {
    ".scrooge.toml": "vectors = false\n",
    "shop/cart.py": "class Cart:\n"
    "    def total(self):\n"
    "        return round_price(sum(self.items))\n\n\n"
    f"def round_price(price):\n{PADDING}    return round(price, 2)  # to whole pennies\n",
}
RELEASED = Path(__file__).parent / "data/release-0.1.0/usage.jsonl"


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


def baseline(repo, request):
    repo.ask(request)
    return [*CALLS.records()][-1].get("tokensBaseline")


def rg(repo, *arguments):
    command = [program("rg"), "-n", "--heading", *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True).stdout


def test_source_costs_a_ranged_read_and_the_search_that_finds_it(shop):
    read = rg(shop, "-A1", "def total", "shop/cart.py")
    found = rg(shop, "def total", "shop")
    assert baseline(shop, Source(symbol="Cart.total")) == count_tokens(found + read)
    assert baseline(shop, Source(symbol="shop/cart.py:2")) == count_tokens(read)


@pytest.mark.parametrize(
    ("request_", "pattern"),
    [
        (Skeleton(path="shop/cart.py"), "class |def "),
        (Search(query="pennies", mode="lexical"), "pennies"),
        (Deps(symbol="round_price", direction="reverse"), "round_price"),
        (Lookup(symbol="round_price", role="call"), r"round_price\("),
    ],
)
def test_a_listing_costs_what_rg_prints_and_not_the_file(shop, request_, pattern):
    assert baseline(shop, request_) == count_tokens(rg(shop, pattern, "shop"))


def test_explore_costs_the_matches_and_a_read(shop):
    read = rg(shop, "-A1", "def total", "shop/cart.py")
    found = rg(shop, "def total", "shop")
    assert [each["symbol"] for each in shop.ask(Explore(query="total")).data["definitions"]] == [
        "Cart.total"
    ]
    assert baseline(shop, Explore(query="total")) == count_tokens(found + read)


def test_calls_that_gave_nothing_are_losses_and_a_map_is_not_compared(shop):
    assert baseline(shop, Source(symbol="missing")) == baseline(shop, Status()) == 0
    assert baseline(shop, Map()) is None
    data = shop.ask(Statistics()).data
    saved = {row["tool"]: row["tokensSaved"] for row in data["usageByTool"]}
    assert saved["source"] < 0 and saved["status"] < 0 and saved["map"] == 0
    assert data["uncomparedCalls"] == 1


def test_the_first_releases_savings_are_labelled_and_never_added_to_todays(shop, home):
    """The release wrote these records. Only their repository's path is replaced."""
    text = RELEASED.read_text().replace('"/projects/shop"', json.dumps(str(shop.root)))
    CALLS.path.parent.mkdir(exist_ok=True)
    CALLS.path.write_text(text)
    old = [json.loads(line) for line in text.splitlines()]
    claimed = sum(each["tokensRaw"] - each["tokensSent"] for each in old if "tokensRaw" in each)

    alone = shop.ask(Statistics())
    assert (alone.data["measure"], alone.data["totals"]["tokensSaved"]) == ("source", claimed)
    assert "for whole files and definitions" in alone.content

    sent = count_tokens(shop.ask(Source(symbol="total")).content)
    saved = [*CALLS.records()][-1]["tokensBaseline"] - sent
    both = shop.ask(Statistics())
    totals = both.data["totals"]
    assert (totals["totalCalls"], totals["tokensSaved"]) == (len(old) + 1, saved)
    assert (both.data["measure"], both.data["earlier"]["tokensSaved"]) == ("rg", claimed)
    shop.run("statistics", "--html", home / "page.html")
    page = (home / "page.html").read_text(encoding="utf-8")
    assert all(f"saved {claimed:,} tokens" in each for each in (both.content, page))
    assert page.count(f"{claimed:,}") == 1  # so it is in no chart

    rows = [json.loads(line) for line in shop.run("export").stdout.splitlines()]
    measures = ["source" if "tokensRaw" in each else None for each in old]
    assert sorted(str(row["measure"]) for row in rows) == sorted(map(str, [*measures, "rg"]))
    assert sum(row["tokensSaved"] for row in rows if row["measure"] == "source") == claimed
