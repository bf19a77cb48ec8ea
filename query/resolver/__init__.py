"""Joins the names that files use to their definitions. See docs/internals/resolver.md."""
