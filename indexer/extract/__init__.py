"""One file in: chunks, references, imports and tags."""
