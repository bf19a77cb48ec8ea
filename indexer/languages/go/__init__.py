from ..spec import Runner, Spec, TagRule

SPEC = Spec(
    files=".go",
    grammar="go",
    runner=Runner(r"^func (?:\(.*\) )?(?:Test(?!Main\()|Fuzz|Example|Benchmark)", r"_test\.go$"),
    wrappers="type_declaration const_declaration var_declaration",
    import_prefix="import ",
    tag_rules=(
        TagRule(r"^func (?:Test|Benchmark|Fuzz)\w*\(\w+ \*testing\.", "test"),
        TagRule(r"^(?:func (?:\([^)]*\) )?|type |const |var )?[A-Z]", "export"),
    ),
    long_quotes=rb"`",
    sees="folder",
)
