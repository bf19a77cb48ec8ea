from ..spec import Spec, deferred

SPEC = Spec(
    files=".razor",
    family="csharp",
    typed=True,
    embed=deferred("razor.page", "embed"),
    has_title=True,
    sees="everything",
)
DIALECTS = {"cshtml": SPEC._replace(files=".cshtml", embed=deferred("razor.page", "embed_view"))}
