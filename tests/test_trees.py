"""A build that cannot compare two trees lists every file instead, which hides a broken diff."""

import pytest
from support import Repo

from scrooge.indexer.git.objects import tree_changes, tree_of
from scrooge.indexer.git.repository import find_repository


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_the_changes_lead_from_one_tree_to_the_other(tmp_path, home, algorithm):
    repo = Repo.create(tmp_path / "project", f"--object-format={algorithm}")
    old = repo.commit({"same.py": "1", "a/b/edited.py": "2", "a/moved.py": "3", "swap": "4"})
    repo.git("mv", "a/moved.py", "é moved.py")
    repo.git("rm", "-q", "swap")
    new = repo.commit({"a/b/edited.py": "5", "swap/inner.py": "6"})
    found = find_repository(repo.root)
    changes = dict(tree_changes(found, old, new))
    assert changes.keys() == {"a/b/edited.py", "a/moved.py", "é moved.py", "swap", "swap/inner.py"}
    applied = tree_of(found, old) | changes
    assert {path: entry for path, entry in applied.items() if entry} == tree_of(found, new)
    assert tree_of(found, "0" * len(new)) is None
