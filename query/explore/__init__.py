"""What `map`, `tree`, `find` and `grep` are made of."""
