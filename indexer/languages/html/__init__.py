from .. import javascript
from ..spec import Runner, Sniff, deferred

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
    sniffs=(Sniff("text", r"(?i)\A(?!(?s:.*?)(?:<script\b|\son[a-z]+=[\"']))"),),
    is_code=False,  # generated documentation would fill the map
    embed=deferred("html.page", "embed"),
)
