"""One answer for a question, an issue or a stack trace: the best source, and what lies near."""
