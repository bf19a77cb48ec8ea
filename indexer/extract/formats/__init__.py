"""Formats that are read without a grammar."""
