from ..spec import Runner, Spec, deferred

SPEC = Spec(
    files=".lua",
    interpreters="lua luajit",
    grammar="lua",
    wrappers="variable_declaration",
    runner=Runner(r"\bfunction [\w.:]*[tT]est", r"(?:^|/)test[^/]*$|_test\.lua$", r"_spec\.lua$"),
    before_parse=deferred("lua.repairs", "hide_forward_declarations"),
    comments=rb"--\[\[(?s:.*?)(?:\]\]|\Z)|--.*",
    index_file="init",
    dotted_modules=True,
    sees="everything",
)
