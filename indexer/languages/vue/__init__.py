from ..html import HOST
from ..spec import deferred

SPEC = HOST._replace(
    files=".vue",
    embed=deferred("vue.component", "embed"),
    has_title=True,
    kinds="component",
    sees="everything",  # components and functions are often registered for the whole application
)
