"""The hook that agents run around their tool calls. It imports almost nothing."""
