"""The repositories that a process keeps open, with their mapped files and caches."""

from threading import Lock

from ...indexer.base.progress import Progress, no_progress
from ...indexer.git.repository import Repository
from .session import Session

MOST_OPEN = 8  # each worktree counts as one


class SessionPool:
    def __init__(self, progress: Progress = no_progress) -> None:
        self._progress = progress
        self._sessions: dict[Repository, Session] = {}  # the least recently used comes first
        self._lock = Lock()

    def open(self, repo: Repository) -> Session:
        with self._lock:
            session = self._sessions.pop(repo, None) or Session(repo, self._progress)
            self._sessions[repo] = session
            if len(self._sessions) > MOST_OPEN:
                # It is not closed, since a request may still be using it.
                del self._sessions[next(iter(self._sessions))]
            return session

    def close(self) -> None:
        for session in list(self._sessions.values()):
            session.close()
