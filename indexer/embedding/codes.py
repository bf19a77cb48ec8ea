"""Vectors as they are stored: one byte for each component."""

import numpy as np

from .model import DIMENSIONS

# A fixed range, so that a score does not depend on the segment. The model's components have a
# standard deviation of 0.05. Products of codes are whole numbers, and so exact on any processor.
# Stored vectors depend on it: change it only together with `MODEL_TAG`.
SCALE = 127 / 0.3
ZERO = 128  # FAISS stores a signed code with this added


def quantise(vectors: np.ndarray) -> np.ndarray:
    return (np.clip(np.rint(vectors * SCALE), -127, 127) + ZERO).astype(np.uint8)


def cosine(first: np.ndarray, second: np.ndarray) -> float:
    return int((first.astype(int) - ZERO) @ (second.astype(int) - ZERO)) / SCALE**2


def blank_codes(count: int) -> np.ndarray:
    return np.full((count, DIMENSIONS), ZERO, np.uint8)
