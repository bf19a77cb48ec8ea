from ..spec import Spec, deferred

SPEC = Spec(
    files=".xml",
    is_code=False,
    kinds="manifest_component nav_destination layout values",
    tags="manifest navigation layout",
    read=deferred("xml.android", "resources"),
)
