"""Text for answers, and fitting it to a token budget."""
