"""Which files are indexed, and what their paths say about them."""
