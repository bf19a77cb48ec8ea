"""What a change may break, and which tests cover it."""
