"""Registers Scrooge in agents' settings, and takes it out again."""
