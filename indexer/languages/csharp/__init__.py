from ..spec import ASYNC, HIDE_DIRECTIVES, Spec, TagRule

SPEC = Spec(
    files=".cs .csx",
    grammar="csharp",
    tag_rules=(ASYNC, TagRule(r"\[(?:Test(?:Case|Fixture|Method|Class)?|Fact|Theory)\b", "test")),
    repairs=(HIDE_DIRECTIVES,),
    conditionals="punctuation",
    long_quotes=rb'"{3}',
    sees="everything",
)
