def is_private(name: str, words: list[str], owner_kind: str) -> bool:
    """A trait's members and an enum's variants are public without saying so."""
    is_implied = owner_kind == "trait" or (owner_kind == "enum" and not name)
    return not is_implied and {"pub", "macro_rules!"}.isdisjoint(words)
