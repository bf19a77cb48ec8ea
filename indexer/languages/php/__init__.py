from ..spec import HASH_COMMENTS, Runner, Spec, TagRule

SPEC = Spec(
    files=".php .phtml",
    interpreters="php",
    grammar="php",
    runner=Runner(r"\bfunction test|#\[Test\]|@test\b", r"(?:Test|Cest)\.php$"),
    tag_rules=(TagRule(r"extends \S*TestCase\b|#\[Test\]", "test"),),
    long_quotes=rb"[\"']",
    comments=Spec().comments + b"|" + HASH_COMMENTS,
    sees="everything",
)
