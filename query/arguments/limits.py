"""The checks that several tools make of their arguments."""

from ...indexer.errors import ScroogeError
from ...indexer.settings import Settings

# The cost of a pattern grows faster than its length, so it does not share a query's high default.
LONGEST_BY_DEFAULT = 10_000


def check_length(noun: str, text: str, settings: Settings) -> None:
    """For a pattern, a path or a symbol."""
    is_default = settings.max_query_chars == Settings().max_query_chars
    _check(noun, text, LONGEST_BY_DEFAULT if is_default else settings.max_query_chars)


def check_query_length(query: str, settings: Settings) -> None:
    _check("query", query, settings.max_query_chars)


def _check(noun: str, text: str, most: int) -> None:
    if len(text) > most:
        raise ScroogeError(
            f"the {noun} has {len(text):,} characters; shorten it to "
            f"{most:,} (the max_query_chars setting)"
        )


def check_count(name: str, count: int | None) -> None:
    if count is not None and count < 1:
        raise ScroogeError(f"{name} is {count}; give 1 or more")
