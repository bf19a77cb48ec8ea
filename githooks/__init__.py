"""When the indexer runs: hooks, and one builder at a time."""
