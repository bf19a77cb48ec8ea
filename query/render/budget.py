"""Fit an answer to its token budget."""

from ...indexer.base.tokens import CHARACTERS_PER_TOKEN, count_tokens
from ...indexer.errors import ScroogeError
from ...indexer.settings import Settings


def choose_budget(asked: int | None, default: int, settings: Settings) -> int:
    least, most = settings.min_token_budget, settings.max_token_budget
    if asked is None:
        return max(least, min(most, default))
    if not least <= asked <= most:
        raise ScroogeError(
            f"the token budget is {asked}; give one from {least:,} to {most:,} "
            "(the min_token_budget and max_token_budget settings)"
        )
    return asked


def tokens_needed(content: str) -> int:
    return count_tokens(content + "\n")  # the command line adds a newline


def within_budget(content: str, text: str, budget: int, is_json: bool) -> str:
    """The last resort, for an answer whose smallest form may still be too large.

    Unless it is JSON, which cannot be cut, `content` is a line of notices followed by `text`.
    """
    needed = tokens_needed(content)
    if needed <= budget:
        return content
    if is_json:
        raise ScroogeError(
            f"this JSON answer needs a token budget of {needed}, not {budget}; "
            "raise the budget, or ask for text"
        )
    room = budget * CHARACTERS_PER_TOKEN - 1
    notices = content.removesuffix(text)
    if len(notices) > room // 2:
        notices = notices[: room // 2 - 3] + "…]\n"
    if len(notices + text) <= room:
        return notices + text
    ending = f"…\n[cut: all of it needs a token budget of {needed}]"
    # A last line in brackets says how to go on, so it stays.
    body, _, footer = text.rpartition("\n")
    if body and footer.startswith("[") and len(footer) < room // 4:
        text, ending = body, f"{ending}\n{footer}"
    return (notices + text)[: max(0, room - len(ending))] + ending
