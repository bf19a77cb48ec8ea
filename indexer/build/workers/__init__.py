"""Where parsing and embedding run, so that one file cannot sink a build."""
