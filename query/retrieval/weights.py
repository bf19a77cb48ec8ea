"""What each signal is worth, by the shape of the query. A point is a factor of e in the odds.

A row's columns are for a name, a topic, a task and an issue. `benchmarks/weights.py` fits the last
three columns of `FITTED`. The rest are set by judgement, as few labelled queries exercise them.
"""

from .plan import Shape

SHAPES: tuple[Shape, ...] = ("name", "topic", "task", "issue")

FITTED = {
    "text": (2, 5.0, 5.6, 8),
    "title": (0, 0, 0, 4.5),
    "meaning": (4, 7.4, 6.0, 5),
    "name": (1, 1.2, -0.3, 1),
    "owner": (0, 0.6, 1.0, 0),
    "definition": (0, 1.2, 1.0, 0.7),
    "size": (2, 3.0, 3.8, 0),
    "function": (-1, 0.8, 3.1, 3.5),
    "file_name": (2, 1.2, 1.2, 0),
    "subject": (0, 0.9, 0.6, 0),
    "label": (0, 2.5, 2.7, 0),
    "file_terms": (0, 0.5, 1.1, 2),
    "file_defines": (0, 0.6, 1.7, 0),
    "file_echo": (0, 1.5, 1.4, 0),
    "file_rank": (2, 1.2, 1.7, 1.5),
    "file_size": (0, -4.7, -4.4, 0),
    "depth": (-0.5, -1.5, -1.3, -0.6),
}
JUDGED = {
    "exact_name": (50, 0, 0, 0),  # more than all others together, so that its tiers come in order
    "spelt_out": (0, 7, 7, 0),
    "whole_name": (2, 3, 3, 0),
    "trace": (0, 0, 12, 1.5),
    "test": (-4, -3, -3, -6),
    "docs": (-3, -3, -3, -6),
    "example": (-3, -2.5, -2.5, -5),
    "data": (-2, -1.5, -1, -4),
    "legacy": (-3, -3, -3, -3),
    "generated": (-3, -2.5, -2.5, -3),
    "declaration": (-2, -1, -1, -1),
}
# These depend on the order that the others give.
LATE = {
    "phrase": (0, 7, 6, 1),
    "support": (0, 0.6, 0.3, 0),
    "same_file": (-2, -3.5, -0.3, -0.2),
}

WEIGHTS: dict[Shape, dict[str, float]] = {
    shape: {name: row[at] for name, row in (FITTED | JUDGED | LATE).items()}
    for at, shape in enumerate(SHAPES)
}
