"""What a name means that an Android resource may have."""

from ...indexer.base.wording import show_path
from ..index.fields import fields_named
from ..index.snapshot import Snapshot, Symbol
from ..structure.resources import is_resource, resources_named

MOST_NAMED = 3


def with_resources(
    snapshot: Snapshot, name: str, found: list[Symbol], notes: list[str]
) -> list[Symbol]:
    """A bare name means the code that has it, and resources only if there is none."""
    resources = resources_named(snapshot, name)
    if not resources:
        return found
    code = [each for each in found if not is_resource(each) and each.chunk.kind != "section"]
    if not code and not fields_named(snapshot, name):
        return resources
    names = sorted({each.chunk.qualified for each in resources})[:MOST_NAMED]
    notes.append(f"for the resource, ask for {show_path(' or '.join(names))}")
    return code
