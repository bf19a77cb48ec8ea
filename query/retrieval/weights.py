"""What each signal is worth, by the shape of the query. A point is a factor of e in the odds.

A row's columns are for a name, a topic and a task. `benchmarks/weights.py` fits the last two
columns of `FITTED`. The rest are set by judgement, as few labelled queries exercise them.
"""

from .plan import Shape

SHAPES: tuple[Shape, ...] = ("name", "topic", "task")

FITTED = {
    "text": (2, 5.0, 5.6),
    "meaning": (4, 7.4, 6.0),
    "name": (1, 1.2, -0.3),
    "owner": (0, 0.6, 1.0),
    "definition": (0, 1.2, 1.0),
    "size": (2, 3.0, 3.8),
    "function": (-1, 0.8, 3.1),
    "file_name": (2, 1.2, 1.2),
    "subject": (0, 0.9, 0.6),
    "label": (0, 2.5, 2.7),
    "file_terms": (0, 0.5, 1.1),
    "file_defines": (0, 0.6, 1.7),
    "file_echo": (0, 1.5, 1.4),
    "file_rank": (2, 1.2, 1.7),
    "file_size": (0, -4.7, -4.4),
    "depth": (-0.5, -1.5, -1.3),
}
JUDGED = {
    "exact_name": (50, 0, 0),  # more than all others together, so that its tiers come in order
    "spelt_out": (0, 7, 7),
    "whole_name": (2, 3, 3),
    "trace": (0, 0, 12),
    "test": (-4, -3, -3),
    "docs": (-3, -3, -3),
    "example": (-3, -2.5, -2.5),
    "data": (-2, -1.5, -1),
    "legacy": (-3, -3, -3),
    "generated": (-3, -2.5, -2.5),
    "declaration": (-2, -1, -1),
}
# These depend on the order that the others give.
LATE = {
    "phrase": (0, 7, 6),
    "support": (0, 0.6, 0.3),
    "same_file": (-2, -3.5, -0.3),
}

WEIGHTS: dict[Shape, dict[str, float]] = {
    shape: {name: row[at] for name, row in (FITTED | JUDGED | LATE).items()}
    for at, shape in enumerate(SHAPES)
}
