"""The answers of `explore`."""

import re

import pytest

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Explore, Source

pytestmark = pytest.mark.usefixtures("inline_builder")

FILLER = "".join(f"    part_{n} = order.part({n})\n" for n in range(120))
FILES = {
    ".scrooge.toml": "vectors = false\n",
    "shop/tax.py": "def value_added_tax(price):\n    return price * 0.2\n",
    "shop/orders.py": (
        "from shop.tax import value_added_tax\n\n\n"
        f"def place_order(order):\n{FILLER}"
        "    if order.coupon:\n        raise ValueError('the coupon has expired')\n"
        f"{FILLER}    return value_added_tax(order.price)\n"
    ),
}


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    repo.ask(Source(symbol="place_order"))  # so that no answer has a notice of reindexing
    return repo


def numbered(text):
    return {int(number): line for number, line in re.findall(r"^(\d+) (.*)", text, re.MULTILINE)}


def test_a_short_definition_is_printed_as_source_prints_it(shop):
    text = shop.ask(Explore(query="value_added_tax")).content
    assert text.startswith(shop.ask(Source(symbol="value_added_tax")).content)


def test_of_a_long_definition_the_matching_part_is_shown_between_gaps(shop):
    text = shop.ask(Explore(query="ordering fails: the coupon has expired")).content
    assert "expired" in numbered(text)[126] and "def place_order" in numbered(text)[4]
    assert len(numbered(text)) < 70 and "\n…" in text


def test_the_text_may_come_from_standard_input(shop):
    for arguments in ((), ("-",)):
        done = shop.run("explore", *arguments, input="value added tax")
        assert "2     return price * 0.2" in done.stdout


def test_texts_that_lead_nowhere(shop):
    assert not shop.ask(Explore(query="zebra")).found
    assert "grep" in shop.ask(Explore(query="!!!")).content
    with pytest.raises(ScroogeError, match="empty"):
        shop.ask(Explore(query=" "))
