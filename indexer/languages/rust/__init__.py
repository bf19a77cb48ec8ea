from ..spec import ASYNC, Repair, Runner, Spec, TagRule, deferred

SPEC = Spec(
    files=".rs",
    grammar="rust",
    typed=True,
    before_parse=deferred("rust.raw_names", "without_needless_prefixes"),
    reparse=deferred("rust.macros", "with_macros_as_calls"),
    runner=Runner(r"#\[(?:\w+::)*(?:test|rstest|test_case)\b|\bmod tests? \{|^\w*test\w*! ?[({]"),
    tag_rules=(
        ASYNC,
        TagRule(r"#\[(?:\w+::)*(?:test|rstest|bench)\b|#\[cfg\((?:all\()?test\b", "test"),
        TagRule(r"(?:^|\] )pub |#\[macro_export", "export"),
    ),
    repairs=(
        # A macro that wraps items, such as `cfg_net! { ... }`, reads as an `extern` block.
        Repair(
            rb"^[ \t]*+(?!(?:parse_)?quote)([\w:]{5,}+!) ?\{"
            rb"(?=(?:\s*+(?://|#!?\[)[^\n]*+){0,400}+\s*+"
            rb"(?:(?:pub|fn|impl|struct|enum|use|mod|trait|type|const|static|unsafe|async)\b"
            rb"|\w++! \{))",
            b"extern",
        ),
        Repair(rb"\bstatic (ref) "),
    ),
    long_quotes=rb'"',
    standard_library=("std", "core", "alloc"),
    index_file="mod",
    own_roots="crate super self",
)
