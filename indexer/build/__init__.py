"""From one index to the next, for a commit or the work tree."""
