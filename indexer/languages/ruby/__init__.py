from ..spec import HASH_COMMENTS, Runner, Spec, TagRule

SPEC = Spec(
    files=".rb .rake .gemspec .ru .podspec rakefile gemfile podfile fastfile vagrantfile",
    interpreters="ruby",
    grammar="ruby",
    runner=Runner(r"\bdef test_", r"_test\.rb$|(?:^|/)(?:test|spec)_[^/]*$", r"_spec\.rb$"),
    whole_names="setter",
    tag_rules=(TagRule(r"< \S*Test(?:Case)?$", "test", of="class"),),
    long_quotes=rb"[\"']",
    comments=HASH_COMMENTS,
    sees="everything",
)
