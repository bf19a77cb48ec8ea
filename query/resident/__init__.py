"""The process that stays to answer commands, and its client. See docs/resident.md."""
