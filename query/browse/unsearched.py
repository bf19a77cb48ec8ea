"""The files whose text the index lacks, so that no search of it can speak for them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import compress, count, groupby
from typing import NamedTuple

from ...indexer.base.decode import decode, encoding_of
from ...indexer.base.wording import count_of, show_path
from ...indexer.git.command import git
from ...indexer.git.entries import SYMLINK, index_name
from ...indexer.source.selection import INTERNAL, SECRET, Selection
from ...indexer.source.walk import walk_folder
from ..deadline import check_deadline
from ..index.snapshot import Snapshot

LONGEST_NAMES = 48  # characters for each reason, beyond which its files are only counted
MOST_CHECKED_BYTES = 2**21
# A secret's template, such as `.env.example`, is not indexed, but a renamed key must change there.
_TEMPLATE, _TEMPLATE_SUFFIXES = "template", (".example", ".sample", ".template", ".dist")
_CHECKED = ("lock file", "minified", "source map", _TEMPLATE)
# Reasons that are too long for a notice, by how they start.
_BRIEFLY = {"over max_file_bytes": "too large", "ignored by": "ignore setting", SECRET: "secret"}
_KEY_SUFFIXES = (".pem", ".key", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".gpg", "_rsa")
_NO_CODE = ("binary", "secret", "lock file", "cache", "source map")


class Unsearched(NamedTuple):
    path: str
    reason: str
    name: str  # the path, or the folder that is left out with all that it holds
    # Whether a reader would expect it to be searched: not a link, an image, a key or `.env`.
    is_expected: bool = True


def unsearched_files(snapshot: Snapshot, rev: str | None) -> list[Unsearched]:
    """By path. What git ignores is not among them, since `rg` would not search it either."""
    found = [*_without_text(snapshot)]
    for prefix, part in snapshot.parts.items():
        for path, reason, name, is_expected in _left_out(part, rev):
            found.append(Unsearched(prefix + path, reason, prefix + name, is_expected))
    return sorted(found)


def _left_out(snapshot: Snapshot, rev: str | None) -> Iterable[Unsearched]:
    """The files that one repository's rules keep out of its index."""
    repo, settings, status = snapshot.repo, snapshot.settings, snapshot.status
    rules = snapshot.memo(Selection, lambda: Selection(settings))

    def among(paths: Iterable[str]) -> Iterator[Unsearched]:
        for path in paths:
            if not snapshot.holds(path):
                check_deadline()
                name, reason = rules.left_out(path)
                if reason == SECRET and name.lower().endswith(_TEMPLATE_SUFFIXES):
                    reason = _TEMPLATE
                if reason not in ("", INTERNAL):
                    yield Unsearched(path, _brief(reason), name, _is_expected(path, reason))

    if not repo.is_git:
        left_out: list[str] = []
        walk_folder(repo.root, rules, settings.max_files, left_out)
        return among(index_name(os.fsencode(path)) for path in left_out)
    if rev is not None or repo.is_bare or status is None:
        listing = "ls-tree", "-rz", "--full-tree", "--name-only", snapshot.commit or ""
        return snapshot.memo(
            "left out", lambda: [*among(_paths(git(repo, *listing)))] if snapshot.commit else []
        )
    # The tracked files are many, so they are kept until the index changes. The status has the rest.
    removed = set(map(index_name, status.removed))

    def tracked() -> list[Unsearched]:
        listing = git(repo, "ls-files", "-z", env={"GIT_WORK_TREE": str(repo.root)})
        found = among(_paths(listing))
        return [each for each in found if each.path in removed or _exists(snapshot, each.name)]

    changed = among(map(index_name, status.maybe_changed))
    return {
        *(
            each
            for each in status.memo((Unsearched, settings), tracked)
            if each.path not in removed
        ),
        *(each for each in changed if _exists(snapshot, each.name)),
    }


def _is_expected(path: str, reason: str) -> bool:
    if reason == SECRET:
        return "/." not in f"/{path}" and not path.lower().endswith(_KEY_SUFFIXES)
    return reason != "binary"


def unsearched_notice(snapshot: Snapshot, rev: str | None, name: str, is_unused: bool) -> list[str]:
    """A notice, if need be, of the unsearched files that may use a name.

    Those that were left out on purpose take a call of git to find. They are worth it only where
    the answer would otherwise suggest that nothing uses the name.
    """
    files = unsearched_files(snapshot, rev) if is_unused else _without_text(snapshot)
    files = [each for each in files if each.is_expected and each.reason not in _NO_CODE]
    return notice_of(unless_ruled_out(snapshot, rev, files, lambda text: name in text))


def unless_ruled_out(
    snapshot: Snapshot, rev: str | None, files: Sequence[Unsearched], matches: Callable[[str], bool]
) -> list[Unsearched]:
    """Without the lock files and the like that turn out to have no match on disk.

    Nearly every repository has some, and a notice on each answer would soon go unread.
    """
    kept, room = [], MOST_CHECKED_BYTES
    is_on_disk = rev is None and not snapshot.repo.is_bare
    for each in files:
        if is_on_disk and each.reason in _CHECKED:
            check_deadline()
            data = _read(os.path.join(os.path.realpath(snapshot.repo.root), each.path), room)
            room -= len(data or b"")
            encoding = encoding_of(data) if data else ""
            if data and encoding and not matches(decode(data, encoding)):
                continue
        kept.append(each)
    return kept


def _read(path: str, limit: int) -> bytes | None:
    """None for a link, or a file that is over the limit or cannot be read."""
    with suppress(OSError):
        is_plain = os.path.realpath(path) == os.path.normpath(path) and os.path.isfile(path)
        if is_plain and os.path.getsize(path) <= limit:
            with open(path, "rb") as file:
                return file.read(limit)
    return None


def notice_of(files: Sequence[Unsearched]) -> list[str]:
    """Such as `not searched: uv.lock (lock file), 3 files (binary)`. No secret is named."""
    by_reason: defaultdict[str, list[Unsearched]] = defaultdict(list)
    for each in files:
        by_reason[each.reason].append(each)
    parts = []
    for reason, group in by_reason.items():
        names = " ".join(show_path(name) for name, _ in groupby(each.name for each in group))
        if len(names) > LONGEST_NAMES:
            names = count_of(len(group), "file")
        is_secret = reason == _BRIEFLY[SECRET]
        parts.append(count_of(len(group), reason) if is_secret else f"{names} ({reason})")
    return [f"not searched: {', '.join(parts)}"] if parts else []


def _without_text(snapshot: Snapshot) -> list[Unsearched]:
    def find() -> list[Unsearched]:
        paths, has_text, reasons = map(snapshot.column, ("path", "has_text", "skipped"))
        return [
            Unsearched(paths[n], _brief(reasons[n]), paths[n], reasons[n] != SYMLINK)
            for n in sorted(compress(count(), reasons), key=paths.__getitem__)
            # Every answer has a notice of the repositories that were left out.
            if snapshot.ranks[n] and not has_text[n] and paths[n] not in snapshot.left_out
        ]

    return snapshot.memo("files without text", find)


def _paths(listing: bytes) -> Iterator[str]:
    return filter(None, index_name(listing).split("\0"))


def _exists(snapshot: Snapshot, path: str) -> bool:
    """Git also lists the files outside a sparse checkout."""
    return os.path.lexists(os.path.join(snapshot.repo.root, path))


def _brief(reason: str) -> str:
    return next((brief for start, brief in _BRIEFLY.items() if reason.startswith(start)), reason)
