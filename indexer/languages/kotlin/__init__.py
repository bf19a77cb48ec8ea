from .. import java
from ..spec import Repair, TagRule, deferred

SPEC = java.SPEC._replace(
    files=".kt .kts",
    interpreters="kotlin",
    grammar="kotlin",
    calls_skip_variables=True,
    tag_rules=(
        TagRule(r"\bdata class ", "dataclass", "dataclass", "class"),
        TagRule(r"\bsuspend (?:\w+ )*fun ", "coroutine async"),
        TagRule(r"", "coroutine", body=r"\b(?:launch|withContext|runBlocking|flow) ?[({]|\bFlow<"),
        *java.SPEC.tag_rules,
    ),
    repairs=(
        Repair(rb"\.\.(<)"),
        # A function that is named like a word which may start its receiver's type.
        Repair(rb"\bfun (?:<[^\n(]{1,200}> )?(?:[\w<>?]++\.)*+(suspend|dynamic)\(", b"_", b"_"),
        Repair(rb'(\$\$+)"(?=""|[^\s),])'),
        Repair(rb"^[ \t]*+(where \w++ ?: [^{=\n]*+(?:(?<=,)\n[^{=\n]*+)*+)"),
        Repair(rb"^[ \t]*+(!?in) (?=[^\n]*->)"),  # it would continue the branch above
        # A modifier's word may also be a name.
        Repair(rb"\b(?=(?:open|override|annotation|sealed|final|init)(?:[(.]| ->))(\w)", b"_"),
        Repair(rb"\b0(b)[01_]+\b", b"x"),
        Repair(rb"^[ \t]*+(context\([^()\n]*+\))"),
    ),
    before_parse=deferred("kotlin.repairs", "join_constructors"),
    after_parse=deferred("kotlin.repairs", "mend_misreadings"),
)
