from ..spec import ASYNC, HIDE_DIRECTIVES, Runner, Spec, TagRule

SPEC = Spec(
    files=".cs .csx",
    grammar="csharp",
    typed=True,
    null_changes_types=True,
    runner=Runner(r"[\[,] ?(?:Test(?:Case(?:Source)?)?|\w*TestMethod|\w*Fact|\w*Theory)\b"),
    tag_rules=(ASYNC, TagRule(r"\[(?:Test(?:Case|Fixture|Method|Class)?|Fact|Theory)\b", "test")),
    repairs=(HIDE_DIRECTIVES,),
    conditionals="punctuation",
    long_quotes=rb'"{3}',
    sees="everything",
)
