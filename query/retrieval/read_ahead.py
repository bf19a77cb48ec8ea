"""Between a server's requests, unpacks the files that searches are likeliest to return."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..index.snapshot import Snapshot
from .catalog import Catalog

FILES_AT_ONCE = 100  # a request that arrives meanwhile must wait for these
LARGEST_FILE, MOST_BYTES = 200_000, 6_000_000  # of source, which unpacked takes five times as much


def read_ahead(snapshot: Snapshot) -> None:
    """Read a few more files, if this snapshot has been searched."""
    if (catalog := snapshot.kept(Catalog)) is None:
        return
    waiting = snapshot.memo(read_ahead, lambda: _likeliest(snapshot, catalog))
    for number in islice(waiting, FILES_AT_ONCE):
        snapshot.file_at(number).unpack()


def _likeliest(snapshot: Snapshot, catalog: Catalog) -> Iterator[int]:
    """The source files, the most relied on first."""
    is_minor = catalog.is_secondary | catalog.is_data | catalog.is_generated
    files = np.unique(snapshot.chunk_files[snapshot.live_chunks & ~is_minor])
    sizes = np.array(snapshot.column("size"), int)
    files = files[sizes[files] <= LARGEST_FILE]
    files = files[np.argsort(snapshot.ranks[files], kind="stable")[::-1]]
    return iter(files[sizes[files].cumsum() <= MOST_BYTES].tolist())
