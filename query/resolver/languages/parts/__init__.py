"""Base classes that hold one job of a family whose module would be too long."""
