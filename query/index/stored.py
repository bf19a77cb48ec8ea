"""What the stores hold at this moment, for those who must not build."""

from typing import NamedTuple

from ...indexer.artifacts.load import Index, load_index
from ...indexer.artifacts.location import IGNORE_FILE
from ...indexer.artifacts.manifest import Manifest
from ...indexer.fingerprint import fingerprint
from ...indexer.git.repository import Repository
from ...indexer.settings import Settings
from .joined import JoinedSnapshot
from .nested import Gathering
from .session import Session
from .snapshot import Snapshot

_NO_INDEX = Index(Manifest(None, "", [], 0), [])


class Stored(NamedTuple):
    snapshot: Snapshot  # of each repository's current index, or else the one last used
    stale: set[Repository]  # those for which a request would have to build
    notes: list[str]


def stored(session: Session, settings: Settings, rev: str | None) -> Stored:
    stale: set[Repository] = set()

    def open_one(session: Session, settings: Settings, commit: str | None) -> Snapshot:
        index, is_fresh = _find(session, settings, commit)
        if not is_fresh:
            stale.add(session.repo)
        return Snapshot(session.repo, settings, index or _NO_INDEX)

    top = open_one(session, settings, session.own_commit(settings, rev))
    if not top.nested:
        return Stored(top, stale, [])
    found = Gathering(session, top, open_one, rev)
    return Stored(JoinedSnapshot(found.parts, found.left_out), stale, found.notes)


def is_indexed(snapshot: Snapshot) -> bool:
    return snapshot.index.manifest is not _NO_INDEX.manifest


def _find(session: Session, settings: Settings, commit: str | None) -> tuple[Index | None, bool]:
    """An index, and whether it is current."""
    store = session.store
    if commit is not None:
        index = session.check(settings, commit).current
        return index, index is not None
    if not (store.path / IGNORE_FILE).exists():  # checking the files would write to the store
        return None, False
    found = session.check(settings)
    if index := found.current or found.base:
        return index, found.current is not None
    paths = [*store.manifest_paths(f"{fingerprint(settings).content}-*"), store.overlay]
    indexes = filter(None, (load_index(store, path) for path in paths))
    return next((each for each in indexes if not each.is_preview), None), False
