from ..spec import ASYNC, HIDE_DIRECTIVES, Repair, Runner, Spec, TagRule

SPEC = Spec(
    files=".swift",
    interpreters="swift",
    grammar="swift",
    runner=Runner(r"\bfunc test\w*\(\)|@Test\b|\bfunc spec\(\)"),
    tag_rules=(ASYNC, TagRule(r"\bXCTestCase\b|@(?:Test|Suite)\b", "test")),
    repairs=(
        HIDE_DIRECTIVES,
        Repair(rb"\bnonisolated(\(\w++\))"),
        Repair(rb"(?::|->) ((?:sending|copy) )\w"),
        Repair(rb"\bfunc (`[^`\n]++`)", b"_", b"_"),
        Repair(rb"(?:[=(,]|\breturn|\btry|\bawait|^)[ \t]*+(unsafe )(?!in\b|as\b|is\b)[\w&]"),
    ),
    conditionals="lines",
    long_quotes=rb'"{3}',
    sees="everything",
)
