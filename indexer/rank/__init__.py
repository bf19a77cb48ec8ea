"""File rank: how much the rest of a repository relies on each file."""
