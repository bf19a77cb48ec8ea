"""Repositories, commits and the work tree, as git sees them."""
