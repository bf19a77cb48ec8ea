from .. import c
from ..spec import Repair, Runner, TagRule

SPEC = c.SPEC._replace(
    files=".m .mm",
    family="c",
    grammar="objc",
    definitions="objc c",
    references="c objc",
    runner=Runner(r"- ?\(void\) ?test"),
    tag_rules=(TagRule(r"\bXCTestCase\b|^- ?\(void\) ?test\w*$", "test"),),
    before_parse=None,
    repairs=(
        *c.SPEC.repairs,
        Repair(rb"^[ \t]*+([A-Z][A-Z_]*_(?:BEGIN|END))[ \t]*+$"),
        Repair(rb"\b((?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS) ?\([\w ]++,)", b"enum"),
        Repair(rb"\b(?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS) ?\([\w ]++, ?\w++(\))"),
        Repair(rb"^(typedef )(?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS)\b"),
    ),
)
