"""Short names for values."""

from xxhash import xxh3_64


def digest(*values: object) -> str:
    return xxh3_64(ascii(values).encode()).hexdigest()
