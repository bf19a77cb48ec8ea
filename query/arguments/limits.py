"""The checks that several tools make of their arguments."""

from ...indexer.errors import ScroogeError
from ...indexer.settings import Settings


def check_length(noun: str, text: str, settings: Settings) -> None:
    if len(text) > settings.max_query_chars:
        raise ScroogeError(
            f"the {noun} has {len(text):,} characters; shorten it to "
            f"{settings.max_query_chars:,} (the max_query_chars setting)"
        )


def check_count(name: str, count: int | None) -> None:
    if count is not None and count < 1:
        raise ScroogeError(f"{name} is {count}; give 1 or more")
