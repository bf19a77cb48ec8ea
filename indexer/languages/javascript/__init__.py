from ..spec import FUNCTIONS, Repair, Runner, Sniff, Spec, TagRule

SPEC = Spec(
    files=".js .jsx .mjs .cjs",
    interpreters="node nodejs bun",
    sniffs=(Sniff("flow", r"@(?:no)?flow\b|^(?:import|export) type(?:of)? ", within=4000),),
    grammar="javascript",
    runner=Runner(
        files=r"(?:^|/)(?:__tests__|tests?|specs?|e2e)/|(?:^|[/._-])(?:test|spec|cy)\b[^/]*$",
        always=r"\.(?:test|spec)\.\w+$",
    ),
    definitions="javascript/shared javascript",
    references="javascript/shared javascript javascript/jsx",
    wrappers="export_statement lexical_declaration variable_declaration expression_statement"
    " ambient_declaration",
    tag_rules=(
        TagRule(r"^(?:@\S.*? )?export |^(?:module\.)?exports\b", "export"),
        TagRule(r"(?:^|[ (])async\b", "async", of=FUNCTIONS),
        TagRule(r"extends (?:React\.)?(?:Pure)?Component\b", "react", of="class"),
        TagRule(
            r"(?:function|const|let|var) use[A-Z]", "react", of="function", body=r"[ .(]use[A-Z]"
        ),
        TagRule(
            r"(?:function|component|const|let|var) [A-Z]|^export default",
            "react",
            of="function",
            body=r"</[\w>]|/>|\bcreateElement\(",
        ),
    ),
    long_quotes=rb"`",
    index_file="index",
)
# Flow has no grammar of its own, but is close to TypeScript.
_FLOW = SPEC._replace(
    files=".flow",
    interpreters="",
    sniffs=(),
    grammar="tsx",
    definitions="javascript/shared typescript",
    references="javascript/shared typescript javascript/jsx",
    repairs=(
        Repair(rb"\{(\|)"),
        Repair(rb"(\|)\}"),
        Repair(rb"(?:^|[{<,]|static) *+([+-])(?:[\w$]++\??[:,>]|\[)"),  # variance
        Repair(rb"(\.\.\.),?\s{0,40}\|?\}"),  # an inexact object
        Repair(rb"\w(<>)"),
        Repair(rb"<(\*)>", b"_"),
        Repair(rb"^(?:export )?(opaque )type "),
        Repair(rb"^(declare )export "),
        Repair(rb"^import (typeof) ", b"type"),
        Repair(rb"^(?:export (?:default )?)?(component) [A-Z]", b"function"),
        Repair(rb"[(,] ?(\?)[A-Za-z]"),  # an unnamed parameter that may be null
        Repair(rb": (\?)\("),
    ),
)
DIALECTS = {"flow": _FLOW}
