from ..html import HOST
from ..spec import deferred

SPEC = HOST._replace(
    files=".svelte", embed=deferred("svelte.component", "embed"), has_title=True, kinds="component"
)
