"""Whether an `allow` pattern reaches for files that only a personal setting can admit."""

import os
import posixpath

from ...indexer.git.command import git
from ...indexer.git.repository import Repository
from ...indexer.settings import Settings
from ...indexer.source.selection import SECRET, Selection
from ...indexer.source.walk import walk_folder


def hidden_match(repo: Repository, pattern: str) -> str:
    """A phrase that names a secret or git-ignored file that `pattern` matches, or ""."""
    plain = Selection(Settings())
    personal = Selection(Settings(personal_allow=(pattern,)))
    # Files that the defaults exclude by name, such as caches, do not make a pattern personal.
    paths = [
        path
        for path in personal.allowed_ignored(repo.root)
        if plain.excluded(posixpath.basename(path)) in ("", SECRET)
    ]
    # A made-up path that matches the pattern stands for files that do not exist yet.
    example = pattern.lstrip("/").replace("*", "x")
    for path in [*paths, example]:
        if plain.excluded(path) == SECRET and not personal.excluded(path):
            return f"{pattern if path == example else path} {SECRET}"
    if repo.is_git:
        inside = posixpath.join(example, "x")
        asked = b"\0".join(os.fsencode(f"./{path}") for path in paths or [example, inside])
        # It fails with 128 on a path behind a link or in a submodule, which no setting admits.
        output = git(repo, "check-ignore", "-z", "--stdin", stdin=asked, accept=(0, 1, 128))
        ignored = [path.removeprefix("./") for path in os.fsdecode(output).split("\0") if path]
    else:
        shared = Settings(allow=(pattern,))
        ignored = sorted(
            set(paths) - set(walk_folder(repo.root, Selection(shared), shared.max_files))
        )
    return f"{ignored[0] if paths else pattern} is git-ignored" if ignored else ""
