"""Which of the project's kinds of file an agent is writing."""

import os

from .advice import IndexedPath

NEIGHBOURS = 20


def kind_being_written(target: IndexedPath, content: str) -> dict | None:
    """The indexed file's own kind, or the best guess for a new one."""
    summary = target.summary
    if summary.has_file(target.path):
        return summary.kind_of(target.path)
    from ....indexer.source.path_tags import path_tags

    stem, extension = os.path.splitext(target.path)
    is_test = "test" in path_tags(target.path)
    kinds = [
        kind
        for kind in summary.kinds
        # A summary that an earlier version wrote does not say, and so gives no guess.
        if extension in kind["extensions"] and kind.get("is_test") == is_test
    ]
    nearby = summary.kinds_below(target.path.rpartition("/")[0], NEIGHBOURS)

    def likeness(kind: dict) -> tuple[bool, int, bool, bool, int]:
        """The signs that the file is of this kind, the strongest first."""
        noun = kind["noun"]
        return (
            stem.lower().replace("_", "").endswith(noun),
            sum(annotation in content for annotation in kind["annotations"]),
            bool(kind["ending"]) and stem.endswith(kind["ending"]),
            f"{noun} " in content,
            nearby.count(kind),
        )

    # On a tie `max` takes the first, and the commonest kinds come first.
    return max(kinds, key=likeness, default=None) if extension else None
