"""A work tree's status without `git status` on every request.

Events only say when to ask git, and about which paths. What has changed is always git's verdict.
"""

import os
from pathlib import Path
from weakref import WeakSet

from ..base.events import Touched, TreeEvents
from ..base.mounts import mounts_of, without_events
from .repository import Repository
from .state import config_files, git_state
from .status import WorkTreeStatus, work_tree_status

MOST_WATCHERS = 16  # in one process; by default a user may have 128 in all programs together
MOST_NAMED = 100  # touched files; with more, git looks at the whole tree
_RULE_FILES = (b".gitignore", b".gitattributes", b".gitmodules")
_watching: WeakSet[TreeEvents] = WeakSet()


class Watcher:
    """Where events cannot be had or trusted, `fault` says why, and each call runs `git status`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self.fault = ""
        self._place: object = None
        self._events: TreeEvents | None = None
        self._config_files: list[str] = []
        self._git_state: object = None
        self._status: WorkTreeStatus | None = None  # None if the next call must ask git in any case
        self._skipped: frozenset[bytes] = frozenset()
        self._unwatched: set[bytes] = set()  # folders to watch, once git has said what it ignores

    def close(self) -> None:
        if self._events:
            _watching.discard(self._events)
            self._events.close()
        self._events = self._status = None

    def status(self, folder: Path) -> WorkTreeStatus:
        """As `work_tree_status`."""
        # If anything below fails, the events that were read are gone, so the old status goes too.
        before, self._status = self._status, None
        touched = self._touched()
        if self._events is None:
            return work_tree_status(self._repo, folder)
        self._unwatched |= touched.folders
        has_new_rules = any(os.path.basename(path) in _RULE_FILES for path in touched.files)
        files = touched.files - self._skipped
        is_git_changed = self._has_git_changed(self._events)
        is_wide = self._unwatched or has_new_rules or len(files) > MOST_NAMED
        status = None if is_git_changed or is_wide else before
        if status and files:
            status = status.updated(files, work_tree_status(self._repo, folder, True, files))
        status = status or work_tree_status(self._repo, folder, with_skipped=True)
        # A folder may have changed between git's look at it and the start of its watch.
        self._status = None if self._watch_more(self._events, status.skipped) else status
        return status

    def _touched(self) -> Touched:
        """Starts anew if the root has become another folder, or its mounts have changed."""
        root = self._repo.root
        try:
            status, mounts = root.stat(), mounts_of(root)
            if (place := (status.st_dev, status.st_ino, mounts)) != self._place:
                self.close()
                self._place, self.fault = place, _why_not(root, mounts)
                if not self.fault:
                    _watching.add(events := TreeEvents(root))
                    self._events, self._unwatched = events, {b""}
            if self._events:
                return self._events.read()
        except OSError as error:
            self._give_up(error)
        return Touched(set(), set())

    def _has_git_changed(self, events: TreeEvents) -> bool:
        """A file that is new on the list makes the next call's state differ too."""
        folders = (self._repo.root / os.fsdecode(each) for each in events.with_git if each)
        state = git_state(self._repo, self._config_files, folders)
        if state == self._git_state:
            return False
        self._config_files, self._git_state = config_files(self._repo), state
        return True

    def _watch_more(self, events: TreeEvents, skipped: frozenset[bytes]) -> bool:
        """Watch the new folders, and what git no longer skips. Returns whether there were any."""
        if skipped is not self._skipped:
            root = os.fsencode(self._repo.root) + b"/"
            freed = (path for path in self._skipped - skipped if os.path.lexists(root + path))
            self._unwatched |= {path[: path.rfind(b"/") + 1] for path in freed}
            self._skipped = skipped
        try:
            has_more = events.watch(self._unwatched, skipped)
        except OSError as error:
            self._give_up(error)
            return True
        self._unwatched = set()
        return has_more

    def _give_up(self, error: OSError) -> None:
        self.close()
        self.fault = f"its files cannot all be watched ({error.strerror})"


def _why_not(root: Path, mounts: list[tuple[str, str]]) -> str:
    if kind := without_events(mounts):
        return f"events on a file system of type {kind} cannot be trusted"
    if os.path.lexists(root / ".GIT"):
        return "the file system ignores case, so an event may spell a path otherwise than git"
    return "too many repositories are watched" if len(_watching) >= MOST_WATCHERS else ""
