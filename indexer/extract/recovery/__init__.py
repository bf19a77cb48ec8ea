"""Ways to get a usable tree from text that a grammar misreads."""
