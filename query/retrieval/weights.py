"""What each signal is worth, by the shape of the query. A point is a factor of e in the odds.

A row's columns are for a name, a topic, a task and an issue. `benchmarks/weights.py` fits the last
three columns of `FITTED`. The rest are set by judgement, as few labelled queries exercise them.
"""

from .plan import Shape

SHAPES: tuple[Shape, ...] = ("name", "topic", "task", "issue")

FITTED = {
    "text": (2, 5.1, 6, 6.3),
    "title": (0, 0, 0, 1.8),
    "meaning": (4, 7.7, 6.3, 5),
    "name": (2, 1.9, 1, 1.2),
    "owner": (0, 0.2, 0.9, 1.1),
    "definition": (0, 0.9, 1.2, 1.9),
    "size": (2, 3, 3.9, 0),
    "function": (-1, 0.9, 3.8, 3.6),
    "file_name": (2, 1.1, 0.6, 0.7),
    "subject": (0, 3, 3.4, 0),
    "file_defines": (0, 0.4, 1.9, 0.4),
    "folder": (0, 0, 0, 1.3),
    "file_rank": (2, 1.2, 1.9, 0),
    "file_size": (0, -4.1, -3.7, 0),
    "depth": (-0.5, -1.4, -0.8, 0),
}
JUDGED = {
    "exact_name": (50, 0, 0, 0),  # more than all others together, so that its tiers come in order
    "spelt_out": (0, 7, 7, 0),
    "phrase": (0, 7, 6, 1.2),
    "trace": (0, 0, 12, 1.5),
    "test": (-4, -3, -3, -9),
    "docs": (-3, -3, -3, -9),
    "example": (-3, -2.5, -2.5, -8),
    "data": (-2, -1.5, -1, -6),
    "legacy": (-3, -3, -3, -3),
    "generated": (-3, -2.5, -2.5, -5),
    "declaration": (-2, -1, -1, -1),
}
# These depend on the scores that the others give.
LATE = {
    "support": (0, 0.6, 0.3, 0),
    "same_file": (-2, -3.5, -0.3, -0.3),
}

WEIGHTS: dict[Shape, dict[str, float]] = {
    shape: {name: row[at] for name, row in (FITTED | JUDGED | LATE).items()}
    for at, shape in enumerate(SHAPES)
}
