from ..html import HOST
from ..spec import deferred

SPEC = HOST._replace(
    files=".astro", embed=deferred("astro.component", "embed"), has_title=True, kinds="component"
)
