"""A definition's qualified name is the address by which expressions use it, as in `var.zone`."""

from collections.abc import Sequence

from ...extract.model import Chunk

_PREFIXES = {"resource": "", "variable": "var."}  # any other block's is its keyword


def with_addresses(chunks: Sequence[Chunk]) -> list[Chunk]:
    return [each._replace(qualified=_address(each)) if each.name else each for each in chunks]


def _address(chunk: Chunk) -> str:
    if chunk.parent >= 0:
        return f"local.{chunk.name}"
    keyword = chunk.signature.replace('"', " ").partition(" ")[0]
    return _PREFIXES.get(keyword, f"{keyword}.") + chunk.qualified
