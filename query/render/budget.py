"""Fit an answer to its token budget."""

from collections.abc import Sequence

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


def cut_to_budget(note: str, text: str, footer: Sequence[str], budget: int, needed: int) -> str:
    """The last resort: a long note is shortened, and then the text. `needed` is their size."""
    room = budget * CHARACTERS_PER_TOKEN - 1
    if len(note) + len("[]\n") > room // 2:
        note = note[: room // 2 - len("[…]\n")] + "…"
    body = f"[{note}]\n{text}" if note else text
    last_lines = "".join(f"\n{line}" for line in footer)
    if len(body + last_lines) <= room:
        return body + last_lines
    ending = f"…\n[cut: all of it needs a token budget of {needed}]"
    if len(last_lines) <= room // 4:
        ending += last_lines
    return body[: max(0, room - len(ending))] + ending
