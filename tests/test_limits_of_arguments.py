"""How long a query, and how long any other argument, may be."""

import pytest

from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.settings import Settings
from scrooge.query.arguments.limits import check_length, check_query_length


def test_by_default_only_a_query_may_be_very_long():
    check_query_length("a" * 100_000, Settings())
    check_length("pattern", "a" * 10_000, Settings())
    with pytest.raises(ScroogeError, match="shorten it to 10,000"):
        check_length("pattern", "a" * 10_001, Settings())


@pytest.mark.parametrize("most", [2000, 20_000])
def test_a_limit_that_was_set_holds_for_patterns_too(most):
    check_length("pattern", "a" * most, Settings(max_query_chars=most))
    with pytest.raises(ScroogeError, match=f"shorten it to {most:,}"):
        check_length("pattern", "a" * (most + 1), Settings(max_query_chars=most))
