"""Where files come from: commits, the work tree, ignore rules and decoding."""
