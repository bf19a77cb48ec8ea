COMMENT_MARK = "# "


def is_private(name: str, words: list[str], owner_kind: str) -> bool:
    return not {"defp", "defmacrop", "defguardp", "@typep"}.isdisjoint(words)
