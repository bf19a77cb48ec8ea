"""Artifacts in, answers out."""
