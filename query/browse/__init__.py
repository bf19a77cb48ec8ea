"""The map, the tree, find and grep."""
