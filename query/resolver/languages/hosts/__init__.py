"""What a family must know of the files that host its code, as base classes of that family."""
