def is_private(name: str, words: list[str], owner_kind: str) -> bool:
    return "static" in words and "inline" not in words


def is_private_to_file(path: str, signature: str) -> bool:
    """A static definition or a macro, unless it is in a header, which other files include."""
    is_internal = "static" in signature.partition("(")[0].split() or signature.startswith("#")
    return is_internal and path.endswith((".c", ".cc", ".cpp", ".cxx"))
