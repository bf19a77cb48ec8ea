def is_private(name: str, words: list[str], owner_kind: str) -> bool:
    return not (name or "".join(words)).lstrip("*")[:1].isupper()
