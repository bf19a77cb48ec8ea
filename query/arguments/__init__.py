"""From the paths, globs and symbols that users write to what the index holds."""
