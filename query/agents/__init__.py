"""Agent set-up and agent hooks."""
