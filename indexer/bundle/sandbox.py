"""Checks a foreign segment in a process of its own.

A few bytes of Parquet can claim to be gigabytes, or crash the reader. This process is ended once it
takes more memory or time than an honest segment of the declared size would.
"""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pyarrow as pa

from ..build.derivation import SEGMENT_BYTES, SEGMENT_FILES
from ..errors import ScroogeError
from ..settings import Settings
from .archive import BundleError
from .contents import SegmentInfo

_BOMB_STATUS = 86
_WATCH_SECONDS = 0.002
_MOST_EXPANSION = 25  # of source into tables and postings; ordinary code gives about 3
_BASE_BYTES = 32_000_000
_BASE_SECONDS = 20
_SLOWEST_BYTES_PER_SECOND = 2_000_000


def check_in_sandbox(
    folder: Path, part: SegmentInfo, algorithm: str, settings: Settings
) -> list[int]:
    """Run `check_segment` in a child process, which makes it safe for any bytes."""
    most = _MOST_EXPANSION * (SEGMENT_BYTES + settings.max_file_bytes)
    stored = sum(path.stat().st_size for path in folder.iterdir())
    if max(stored, part.decoded) > most or not 0 < part.files <= SEGMENT_FILES:
        raise BundleError(
            f"it is empty or oversize (over {most:,} bytes or {SEGMENT_FILES:,} files)"
        )
    done = subprocess.run(
        # -P keeps the working folder, which is the user's repository, off the path.
        [sys.executable, "-P", "-m", __name__, str(folder), algorithm, json.dumps(part), str(most)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    started, _, verdict = done.stdout.partition(b"\n")
    if not started:
        raise ScroogeError("the bundle checker did not start; try again, or reinstall")
    if done.returncode == _BOMB_STATUS:
        raise BundleError("a table decompresses to more than the manifest declares")
    if done.returncode:
        raise BundleError("a table crashed the Parquet reader")
    result = json.loads(verdict)
    if isinstance(result, str):
        raise BundleError(result)
    return result


def _watch(most_bytes: int, most_seconds: float) -> None:
    """Arrow decodes without the interpreter's lock, so this thread runs meanwhile."""
    while pa.total_allocated_bytes() <= most_bytes and time.process_time() <= most_seconds:
        time.sleep(_WATCH_SECONDS)
    os._exit(_BOMB_STATUS)


def main(folder: str, algorithm: str, declared: str, most: str) -> None:
    # Only the child process needs these.
    from ..build.workers.worker import forbid_core_dumps
    from .check_tables import check_segment

    forbid_core_dumps()
    part = SegmentInfo(*json.loads(declared))
    limits = (
        min(int(most), _BASE_BYTES + 6 * part.decoded),
        _BASE_SECONDS + part.decoded / _SLOWEST_BYTES_PER_SECOND,
    )
    threading.Thread(target=_watch, args=limits, daemon=True).start()
    print("started", flush=True)
    try:
        result = check_segment(Path(folder), part, algorithm)
    except BundleError as error:
        result = str(error)
    print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)
