"""A git tree in, artifacts out."""
