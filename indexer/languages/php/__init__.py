from ..spec import HASH_COMMENTS, Spec, TagRule

SPEC = Spec(
    files=".php .phtml",
    interpreters="php",
    grammar="php",
    tag_rules=(TagRule(r"extends \S*TestCase\b|#\[Test\]", "test"),),
    long_quotes=rb"[\"']",
    comments=Spec().comments + b"|" + HASH_COMMENTS,
    sees="everything",
)
