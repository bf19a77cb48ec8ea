from .. import c
from ..spec import Repair, Runner, TagRule, deferred

SPEC = c.SPEC._replace(
    files=".m .mm",
    family="c",
    grammar="objc",
    definitions="objc c",
    references="c objc",
    runner=Runner(r"- ?\(void\) ?test"),
    tag_rules=(
        TagRule(r"\bXCTestCase\b|^- ?\(void\) ?test\w*$", "test"),
        # `a.size` calls any method that takes nothing and gives a value.
        TagRule(r"^[-+] ?\((?!void\)|instancetype\)|IBAction\))[^:]*$", "property", of="method"),
    ),
    before_parse=deferred("objc.repairs", "unwrap_methods"),
    join_chunks=deferred("objc.chunks", "free_c_definitions"),
    repairs=(
        *c.SPEC.repairs,
        Repair(rb"^[ \t]*+([A-Z][A-Z_]*_(?:BEGIN|END))[ \t]*+$"),
        Repair(rb"\b((?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS) ?\([\w ]++,)", b"enum"),
        Repair(rb"\b(?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS) ?\([\w ]++, ?\w++(\))"),
        # Macros that stand for a whole declaration, or for `extern`.
        Repair(rb"^((?!NS_|CF_)[A-Z]++_[A-Z_]++\(.*\);?)$(?!\s*+\{)"),
        Repair(rb"^([A-Z_]*_(?:EXTERN|EXPORT|INLINE)) "),
        Repair(rb'\b(__deprecated(?:_msg\(\s*+"[^"\n]*+"\))?)'),
        # The C++ of a `.mm` file, as far as it can pass for C.
        Repair(rb"\b((?:\w++::){1,8}+)(?=\w)"),
        Repair(rb"(?<=[\w>] )(&&?)(?=\w++ ?[,)=:]|\))", b"*"),
        Repair(rb"\bfor \([^();\n]{1,200}?( : )", b";;"),
        Repair(rb"\)\s{1,40}+(:(?:\s*+[\w:]++\([^()]*+\),?){1,40}+)\s*+\{"),
        Repair(rb"^[ \t]*+(using [^;{}]{1,500}+;)"),
        Repair(rb"^(namespace [\w:]*+ ?)\{", b'extern"C"'),
        Repair(rb"\b((?:static|dynamic|const|reinterpret)_\w*cast<[^();]{1,200}>)\("),
        Repair(rb"^(typedef )(?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS)\b"),
    ),
)
