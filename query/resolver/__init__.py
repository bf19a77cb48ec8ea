"""Joins the names that files use to the definitions that they mean, at query time."""
