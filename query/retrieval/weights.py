"""What each signal is worth, by the shape of the query. A point is a factor of e in the odds.

`benchmarks/weights.py` fits the first group for topics and tasks. The rest are set by judgement.
"""

from .plan import Shape

SHAPES: tuple[Shape, ...] = ("name", "topic", "task")

FITTED = {
    "text": (2, 5.0, 5.9),
    "meaning": (4, 7.4, 6.1),
    "name": (1, 1.7, 0.4),
    "owner": (0, 0.8, 1.0),
    "definition": (0, 1.2, 1.1),
    "size": (2, 3.2, 3.8),
    "function": (-1, 1.2, 3.3),
    "file_name": (2, 1.0, 1.0),
    "subject": (0, 0.7, 0.2),
    "label": (0, 3.0, 3.2),
    "file_terms": (0, 0.8, 1.2),
    "file_symbols": (0, 0.2, 0.1),
    "file_defines": (0, 0.5, 1.7),
    "file_echo": (0, 1.3, 1.4),
    "file_rank": (2, 1.1, 1.5),
    "file_size": (0, -5.1, -4.3),
    "depth": (-0.5, -1.3, -0.9),
}
JUDGED = {
    "exact_name": (25, 0, 0),  # more than all others together, so that its tiers come in order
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
    "phrase": (0, 3, 3),
    "support": (0, 0.7, 0),
    "same_file": (-1, -3, -0.3),
}

WEIGHTS: dict[Shape, dict[str, float]] = {
    shape: {name: row[at] for name, row in (FITTED | JUDGED | LATE).items()}
    for at, shape in enumerate(SHAPES)
}
