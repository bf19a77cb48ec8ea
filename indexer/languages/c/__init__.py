from ..spec import Repair, Runner, Sniff, Spec, TagRule, deferred

SPEC = Spec(
    files=".c",
    grammar="c",
    runner=Runner(r"^(?:[A-Z]+_)*TEST(?:_[A-Z]+)*\(|\bmain\("),
    wrappers="pointer_declarator attributed_declarator init_declarator parenthesized_declarator"
    " function_declarator function_definition declaration field_declaration",
    tag_rules=(TagRule(r"^(?:[A-Z]+_)*TEST(?:_[A-Z]+)*\(", "test"),),
    repairs=(
        Repair(rb"\((_*+[A-Z][A-Z_]{2,}+|__\w+call|__cdecl) ?\* ?\w++\)\s*+\("),  # (WINAPI *name)(
        Repair(rb"\b(_Nullable|_Nonnull|__nullable|__nonnull|__unused)\b"),
        # With a blank after its name, an empty macro takes the next line for its value.
        Repair(rb"^([ \t]*+#[ \t]*+define[ \t]++\w++[ \t]++)$"),
        # The grammar wants a statement after a label, and not a directive.
        Repair(
            rb"^[ \t]*+(?!default|public|private|protected)(\w++:)(?=\s{1,200}+#[ \t]*+(?:if|e))"
        ),
        Repair(rb"^(@class [^\n]*+)"),
    ),
    conditionals="punctuation",
    before_parse=deferred("c.preprocessor", "hide_macros"),
    simplify=deferred("c.preprocessor", "hide_bodies"),
    sees="everything",
    include_path=True,
)
_OBJC = Sniff("objc", r"^@(?:interface|protocol)\b")
_CPP = Sniff(
    "cpp",
    r"^[ \t]*(?:(?:namespace|class|using|enum class) +\w|namespace *\{|template *<"
    r"|(?:public|private|protected):|#include <[a-z_]+>|(?:static |inline )?constexpr "
    r"|struct (?:[A-Z_][A-Z\d_]+(?:\([^()\n]*\))? +)*\w+(?: +final\b| *: *\w))"
    # A struct whose first member with brackets has a body.
    r"|^struct [\w ]+\s?\{[^{}()]{0,2000}\([^{}()]{0,200}\)(?: const)?\s*\{|\bstd::\w",
)
_OBJC_IMPORT = Sniff("objc", r"^#import\b|\bNS_(?:ENUM|OPTIONS)\(")
DIALECTS = {"header": SPEC._replace(files=".h", sniffs=(_OBJC, _CPP, _OBJC_IMPORT))}
