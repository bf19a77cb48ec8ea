"""Extraction in worker processes, so that one file cannot sink a build."""
