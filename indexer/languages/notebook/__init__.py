from .. import python
from ..spec import Spec, deferred

SPEC = Spec(
    files=".ipynb",
    family="python",
    embed=deferred("notebook.code", "embed"),
    has_cells=True,
    standard_library=python.SPEC.standard_library,
    dotted_modules=True,
)
