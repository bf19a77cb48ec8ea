from ..spec import Spec, deferred

# No grammar reads the procedures of all dialects, but they all start a definition alike.
SPEC = Spec(
    files=".sql .ddl .tsql .psql .pgsql .plsql .mysql .pks .pkb",
    read=deferred("sql.statements", "definitions"),
    read_references=deferred("sql.statements", "references"),
    sees="everything",
)
