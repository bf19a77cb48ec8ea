"""Of a folder's bundles, the one that leaves the least work."""

import math
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..embedding.model import MODEL_TAG
from ..fingerprint import engine
from ..git.objects import tree_of
from ..git.repository import Repository
from ..git.revisions import head_commit
from ..settings import Settings
from ..source.selection import Selection
from .archive import BundleError
from .contents import MANIFEST, listing_keys
from .reader import Bundle

EMBEDDING_COST = 15  # of a file, in multiples of the time to parse it


def nearest_first(folder: Path, repo: Repository, settings: Settings, vectors: bool) -> list[Path]:
    """The bundles in a folder, or one level down, where CI downloads put them.

    Those that cannot be opened go first: refusing them is quick, and the user should hear of it.
    """
    head, rules = head_commit(repo), Selection(settings)
    tree = tree_of(repo, head) or {}
    wanted = listing_keys(
        (path, each.blob) for path, each in tree.items() if each and not rules.excluded(path)
    )

    def cost(path: Path) -> tuple[float, ...]:
        try:
            with path.open("rb") as file:
                bundle = Bundle(file, settings)
                contents, offered = bundle.contents, bundle.listing()
        except BundleError:
            return (-math.inf,)
        shared = int(np.isin(wanted, offered).sum())
        saved = shared if contents.engine == engine() else 0
        if vectors and contents.model == MODEL_TAG:
            saved += shared * EMBEDDING_COST
        surplus = len(offered) - shared if head else 0
        return -saved, surplus, contents.commit != head, -path.stat().st_mtime

    bundles = filter(is_bundle, [*folder.glob("*"), *folder.glob("*/*")])
    return sorted(bundles, key=lambda path: (cost(path), path))


def is_bundle(path: Path) -> bool:
    start = f"{MANIFEST}\0".encode()
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(start)) == start
    return False
