"""From a syntax tree to the names that a file uses and binds."""
