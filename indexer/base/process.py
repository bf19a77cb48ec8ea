"""What a process can arrange for itself: time, memory and open files."""

import gc
import os
import sys
from contextlib import suppress

OPEN_FILES = 10_240


def tune_process() -> None:
    """For the processes that Scrooge owns, before numpy or Arrow is imported."""
    # No matrix here is worth a thread pool, and starting one slows the import of numpy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator reserves some 20 MB more, for a gain that small tables never see.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Imports and extraction make millions of objects and few cycles.
    gc.set_threshold(200_000, 20, 100)
    # Parser workers idle while the threads that feed them wait for the GIL, by default for 5 ms.
    sys.setswitchinterval(0.0005)


def allow_open_files() -> None:
    """Each mapped file holds a descriptor, and macOS starts a process with only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def return_free_memory() -> None:
    """glibc keeps what a thread has freed for that thread, unless it is asked to give it back."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
