"""Vectors: the model, the text that stands for a chunk, and the second stage of a build."""
