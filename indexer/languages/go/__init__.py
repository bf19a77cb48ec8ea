from ..spec import Repair, Runner, Spec, TagRule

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
    # The grammar knows type parameters on functions, but not on methods.
    repairs=(Repair(rb"^func \([^()\n]*+\) \w++(\[(?:[^\[\]]|\[[^\[\]]*+\]){1,500}+\])\("),),
    long_quotes=rb"`",
    sees="folder",
)
