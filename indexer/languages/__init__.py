"""One small spec and one query file per language."""
