from ..c import display

is_private = display.is_private


def is_private_to_file(path: str, signature: str) -> bool:
    return not path.endswith(".h") and display.is_private_to_file(".c", signature)
