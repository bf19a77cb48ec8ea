from .. import javascript
from ..spec import Repair

SPEC = javascript.SPEC._replace(
    files=".ts .mts .cts",
    interpreters="ts-node tsx deno",
    sniffs=(),
    family="javascript",
    grammar="typescript",
    definitions="javascript/shared typescript",
    references="javascript/shared typescript",
    repairs=(
        Repair(rb"^export (type )\*"),
        # A member that is named like a modifier.
        Repair(rb"^[ \t]*+(?:[a-z]++ ){0,4}(abstract|accessor)\??[(<:]", b"_", b"_"),
        Repair(rb"[<,]\s{0,40}((?:in out|in|out) )[A-Z]\w*+ ?(?:[,>=]|extends)"),
    ),
)
_WITH_JSX = f"{SPEC.references} javascript/jsx"
DIALECTS = {
    "tsx": SPEC._replace(files=".tsx", interpreters="", grammar="tsx", references=_WITH_JSX)
}
