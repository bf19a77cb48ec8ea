def is_private(name: str, words: list[str], owner_kind: str) -> bool:
    """Fields are always public."""
    return bool(name) and {"pub", "export"}.isdisjoint(words)
