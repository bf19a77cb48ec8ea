from ..spec import Runner, Spec, TagRule

SPEC = Spec(
    files=".scala .sc",
    interpreters="scala",
    family="jvm",
    grammar="scala",
    runner=Runner(r"@Test\b|\b(?:class|object) .*\b(?:extends|with) \w*(?:Suite|Spec|Test)\w*"),
    tag_rules=(
        TagRule(r"\bcase class ", "dataclass", "dataclass", "class"),
        TagRule(r"@Test\b", "test"),
    ),
    long_quotes=rb'"{3}',
    sees="folder",
    standard_library=("java", "javax", "scala"),
)
