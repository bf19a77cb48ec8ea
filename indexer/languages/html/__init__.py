from .. import javascript
from ..spec import Runner, Sniff, deferred

_EVENT = r"""\son[a-z]++\s*+=\s*+(?:["']|[\w.]++\()"""

# What the hosts of JavaScript share.
HOST = javascript.SPEC._replace(
    interpreters="",
    sniffs=(),
    family="javascript",
    grammar="",
    definitions="",
    references="",
    runner=Runner(),
)
SPEC = HOST._replace(
    files=".html .htm .xhtml",
    # Most pages hold no code, and cost no more than any text.
    sniffs=(Sniff("text", rf"(?i)\A(?!(?s:.*?)(?:<script\b|{_EVENT}))"),),
    is_code=False,  # generated documentation would fill the map
    embed=deferred("html.page", "embed"),
)
