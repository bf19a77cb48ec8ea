from ..spec import Spec, deferred

SPEC = Spec(
    files=".tf .tofu",
    grammar="hcl",
    join_chunks=deferred("terraform.addresses", "with_addresses"),
    comments=rb"(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)",
    sees="folder",
)
