"""Between a server's requests, unpacks the files that searches are likeliest to return."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..index.snapshot import Snapshot
from .catalog import Catalog

FILES_AT_ONCE = 100  # a request that arrives meanwhile must wait for these
MOST_LINES = 150_000  # in all, which take some 20 MB


def read_ahead(snapshot: Snapshot) -> None:
    """Read a few more files, if this snapshot has been searched."""
    if (catalog := snapshot.kept(Catalog)) is None:
        return
    waiting = snapshot.memo(read_ahead, lambda: _likeliest(snapshot, catalog))
    for number in islice(waiting, FILES_AT_ONCE):
        snapshot.file_at(number).unpack()


def _likeliest(snapshot: Snapshot, catalog: Catalog) -> Iterator[int]:
    """The source files, the most relied on first."""
    files = np.unique(snapshot.chunk_files[snapshot.live_chunks & ~catalog.is_secondary])
    files = files[np.argsort(snapshot.ranks[files], kind="stable")[::-1]]
    lines = np.array(snapshot.column("line_count"), int)[files].cumsum()
    return iter(files[lines <= MOST_LINES].tolist())
