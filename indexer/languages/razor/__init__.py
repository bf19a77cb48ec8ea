from ..spec import Spec, deferred

SPEC = Spec(
    files=".razor .cshtml",
    family="csharp",
    embed=deferred("razor.page", "embed"),
    has_title=True,
    sees="everything",
)
