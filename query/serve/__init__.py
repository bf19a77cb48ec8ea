"""The tools for agents: over MCP, and over the bridge to pi."""
