from ..spec import Spec, deferred

SPEC = Spec(
    files=".md .markdown .mdx",
    is_code=False,
    kinds="section",
    read=deferred("markdown.sections", "sections"),
)
