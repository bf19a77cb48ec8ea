from ..spec import HASH_COMMENTS, Spec, TagRule

SPEC = Spec(
    files=".rb .rake .gemspec .ru .podspec rakefile gemfile podfile fastfile vagrantfile",
    interpreters="ruby",
    grammar="ruby",
    whole_names="setter",
    tag_rules=(TagRule(r"< \S*Test(?:Case)?$", "test", of="class"),),
    long_quotes=rb"[\"']",
    comments=HASH_COMMENTS,
    sees="everything",
)
