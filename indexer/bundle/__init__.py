"""Bundles: one commit's index in one file, made once and used by every clone."""
