"""The paths that say whether a file is an example or the like, among several repositories."""

from .snapshot import Snapshot


def role_path(snapshot: Snapshot, path: str) -> str:
    """Where a clone lies in a folder says nothing of it. Where a repository puts another does."""
    if snapshot.repo.is_git:
        return path
    outermost = ""
    while prefix := snapshot.prefix_of(outermost[:-1] if outermost else path):
        outermost = prefix
    return path.removeprefix(outermost)


def role_paths(snapshot: Snapshot) -> list[str]:
    """By file number."""
    paths = snapshot.column("path")
    if snapshot.repo.is_git:
        return paths
    return snapshot.memo(role_paths, lambda: [role_path(snapshot, path) for path in paths])
