"""Small pieces of English that many answers share."""


def count_of(count: int, noun: str) -> str:
    """`1 file`, `2 files`, `3 more matches`."""
    if count == 1:
        return f"1 {noun}"
    if noun.endswith("y"):
        return f"{count:,} {noun[:-1]}ies"
    return f"{count:,} {noun}{'es' if noun.endswith('ch') else 's'}"
