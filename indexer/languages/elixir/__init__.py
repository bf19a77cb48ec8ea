from ..spec import HASH_COMMENTS, Runner, Spec, deferred

SPEC = Spec(
    files=".ex .exs",
    interpreters="elixir",
    grammar="elixir",
    runner=Runner(files=r"_test\.exs$", always=r"_test\.exs$"),
    join_chunks=deferred("elixir.chunks", "tidy"),
    long_quotes=rb'"{3}',
    comments=HASH_COMMENTS,
    sees="everything",
)
