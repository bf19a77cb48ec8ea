"""The repositories that a process keeps open, with their mapped files and caches."""

import gc
import sys
from threading import Lock

from ...indexer.artifacts.mapped import release_pages
from ...indexer.base.process import allow_open_files, return_free_memory
from ...indexer.base.progress import Progress, no_progress
from ...indexer.git.repository import Repository
from .session import Session

MOST_OPEN = 8  # each worktree counts as one
# The bound on all caches together, in Python objects, which average some 80 bytes. Each open file
# has a few more that no request can do without.
MOST_OBJECTS = 750_000
OBJECTS_PER_FILE = 20
# An old snapshot keeps its arrays and its segments until the collector finds it.
SNAPSHOTS_PER_COLLECTION, FILES_PER_COLLECTION = 16, 100_000


class SessionPool:
    def __init__(self, progress: Progress = no_progress, is_lasting: bool = False) -> None:
        """A server's pool `is_lasting`, and the server calls `tidy` between requests."""
        self._progress = progress
        self._is_lasting = is_lasting
        self._collected_at = 0
        self._objects_before = sys.getallocatedblocks()  # the loaded modules'
        self._sessions: dict[Repository, Session] = {}  # the least recently used comes first
        self._lock = Lock()
        if is_lasting:
            allow_open_files()

    def open(self, repo: Repository) -> Session:
        with self._lock:
            session = self._sessions.pop(repo, None)
            session = session or Session(repo, self._progress, self._is_lasting)
            self._sessions[repo] = session
            if len(self._sessions) > MOST_OPEN:
                # It is not closed, since a request may still be using it.
                del self._sessions[next(iter(self._sessions))]
            return session

    @property
    def sessions(self) -> list[Session]:
        with self._lock:
            return list(self._sessions.values())

    def drop(self, session: Session) -> None:
        with self._lock:
            self._sessions.pop(session.repo, None)
        session.close()

    def tidy(self) -> None:
        """Keep the caches within their bound. Those of the repository last used go last."""
        release_pages()
        sessions = self.sessions
        files = sum(each.file_count for each in sessions)
        most = self._objects_before + MOST_OBJECTS + OBJECTS_PER_FILE * files
        made = sum(each.snapshots_made for each in sessions)
        new = abs(made - self._collected_at)
        is_due = new >= SNAPSHOTS_PER_COLLECTION or new * files >= FILES_PER_COLLECTION
        if not is_due and sys.getallocatedblocks() <= most:
            return
        self._collected_at = made
        if new:  # or else there is little to find, and a collection holds up the next request
            gc.collect()
        for session in sessions:
            # Well below the bound, or else each request would pay for a collection.
            if sys.getallocatedblocks() > 0.8 * most:
                session.forget()
                gc.collect()
        return_free_memory()

    def close(self) -> None:
        for session in self.sessions:
            session.close()
