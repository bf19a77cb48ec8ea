"""Plumbing that knows nothing of code or of the index."""
