"""The on-disk format: write, map, verify and collect."""
