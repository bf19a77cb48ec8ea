from ..spec import Spec, deferred

SPEC = Spec(
    files=".erb .rhtml", family="ruby", embed=deferred("erb.template", "embed"), sees="everything"
)
