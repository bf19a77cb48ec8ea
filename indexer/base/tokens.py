"""The one measure of tokens, used for budgets and savings alike."""

from math import ceil

CHARACTERS_PER_TOKEN = 4


def count_tokens(text: str) -> int:
    return ceil(len(text) / CHARACTERS_PER_TOKEN)
