"""Text about definitions, for answers and for the agent hooks' summary."""
