from ..spec import Spec, TagRule

SPEC = Spec(
    files=".go",
    grammar="go",
    wrappers="type_declaration const_declaration var_declaration",
    import_prefix="import ",
    tag_rules=(
        TagRule(r"^func (?:Test|Benchmark|Fuzz)\w*\(\w+ \*testing\.", "test"),
        TagRule(r"^(?:func (?:\([^)]*\) )?|type |const |var )?[A-Z]", "export"),
    ),
    long_quotes=rb"`",
    sees="folder",
)
