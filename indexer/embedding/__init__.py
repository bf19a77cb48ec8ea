"""Vectors: the model, its output as stored, and the text that stands for a chunk."""
