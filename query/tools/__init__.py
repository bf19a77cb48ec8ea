"""One module per tool: a typed request in, a typed answer out."""
