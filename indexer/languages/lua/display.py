COMMENT_MARK = "-- "


def is_private(name: str, words: list[str], owner_kind: str) -> bool:
    return "local" in words or name.startswith("_")


def is_private_to_file(path: str, signature: str) -> bool:
    return signature.startswith("local ")
