from ..spec import Spec, deferred

# The grammar knows neither views nor composite types, and a schema is simple to read by lines.
SPEC = Spec(
    files=".prisma",
    read=deferred("prisma.blocks", "definitions"),
    read_references=deferred("prisma.blocks", "references"),
    sees="everything",
)
