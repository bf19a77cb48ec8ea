"""Settings for the processes that Scrooge owns. A program that imports the API keeps its own."""

import gc
import os


def tune_process() -> None:
    """Call before numpy or Arrow is imported."""
    # No matrix here is worth a thread pool, and starting one slows the import of numpy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator reserves some 20 MB more, for a gain that small tables never see.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Imports and extraction make millions of objects and few cycles.
    gc.set_threshold(200_000, 20, 100)
