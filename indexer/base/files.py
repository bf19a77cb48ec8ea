"""File operations that a kill cannot leave half done, and where personal files live."""

import os
import time
from pathlib import Path

STORE_NAME = ".scrooge"
TEMPORARY_SUFFIX = ".tmp"
READERS_BLOCK_REPLACING = os.name == "nt"
# Until this long after a change, a file can change again and keep the same timestamps.
SETTLED_NS = 2_500_000_000


def scrooge_home() -> Path:
    """The folder of personal settings and usage records. It may not exist yet."""
    return Path(os.environ.get("SCROOGE_HOME") or "~/.scrooge").expanduser().absolute()


def make_scrooge_home() -> Path:
    home = scrooge_home()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def temporary_name(path: Path) -> Path:
    """An unused name beside `path`, so that a rename onto it stays on one file system."""
    return path.with_name(f"{path.name}.{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")


def write_atomic(path: Path, data: bytes, mode: int | None = None) -> None:
    """Replace `path`, making its folder if need be. Readers see the old bytes or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_name(path)
    try:
        temporary.touch(0o666 if mode is None else mode | 0o200)  # private before it is filled
        temporary.write_bytes(data)
        if mode is not None:
            temporary.chmod(mode)
        _replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _replace(source: Path, target: Path) -> None:
    for pause in (0.01, 0.05, 0.25, 1) if READERS_BLOCK_REPLACING else ():
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    os.replace(source, target)


def signature(path: Path | str) -> tuple[int, int, int, int] | None:
    """Size, change times and inode: a value that differs once the file is written or replaced."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
