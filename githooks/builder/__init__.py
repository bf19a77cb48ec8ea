"""The one process that builds for a store, and the queue that feeds it."""
