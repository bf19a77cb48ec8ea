"""C may stand between `@implementation` and `@end`, but defines nothing of the class."""

import re
from collections.abc import Sequence

from ...extract.model import Chunk

_METHOD = re.compile(r"[-+]|[A-Z][A-Z_]{6,}\(\s*[a-z]")  # the second as in `unwrap_methods`


def free_c_definitions(chunks: Sequence[Chunk]) -> list[Chunk]:
    freed: list[Chunk] = []
    prefixes: list[str] = []  # what the qualified name of each has lost
    for chunk in chunks:
        prefix = prefixes[chunk.parent] if chunk.parent >= 0 else ""
        holder = chunks[chunk.parent] if chunk.parent >= 0 else None
        if holder and holder.signature.startswith("@") and not _METHOD.match(chunk.signature):
            prefix = f"{holder.qualified}."
            chunk = chunk._replace(kind="function" if chunk.kind == "method" else chunk.kind)
        freed.append(chunk._replace(qualified=chunk.qualified.removeprefix(prefix)))
        prefixes.append(prefix)
    return freed
