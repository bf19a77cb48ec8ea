"""The file systems that a folder's files lie on."""

from functools import lru_cache
from pathlib import Path

import psutil

# On these, every change passes through this machine's kernel, which raises an event for it. Not
# so on network and FUSE mounts, on those of containers and WSL, or in the layers of an overlay.
_LOCAL = frozenset({"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs"})
_TABLE = Path("/proc/self/mounts")


def mounts_of(root: Path) -> list[tuple[str, str]]:
    """The place and type of the mount that holds `root`, and of those inside it."""
    return _mounts_of(root, _TABLE.read_bytes())


@lru_cache(64)
def _mounts_of(root: Path, _table: bytes) -> list[tuple[str, str]]:
    """Every request asks, so the table is parsed again only once its text has changed."""
    mounts = [(each.mountpoint, each.fstype) for each in psutil.disk_partitions(all=True)]
    inside = [each for each in mounts if each[0].startswith(f"{root}/")]
    around = [each for each in mounts if f"{root}/".startswith(each[0].rstrip("/") + "/")]
    # Of two mounts in one place, the later hides the earlier.
    return [*sorted(around, key=lambda each: len(each[0]))[-1:], *inside]


def without_events(mounts: list[tuple[str, str]]) -> str:
    """The first type among them whose events cannot be trusted; empty if there is none."""
    return next((kind for _, kind in mounts if kind not in _LOCAL), "") if mounts else "unknown"
