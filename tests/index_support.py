"""What an index holds, beside what it should hold."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from scrooge.indexer.artifacts.store import Store
from scrooge.indexer.git.repository import find_repository
from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge
from scrooge.query.tools.deps import Deps
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.map import Map
from scrooge.query.tools.search import Search
from scrooge.query.tools.skeleton import Skeleton
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status
from scrooge.query.tools.tree import Tree

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX files or processes")

FILES = {
    "shop/cart.py": "from shop.tax import levy\n\n\ndef total(price):\n    return levy(price)\n",
    "shop/tax.py": "def levy(price):\n    return price * 2\n",
    "main.py": "from shop.cart import total\n\n\ndef main():\n    return total(1)\n",
}
REQUESTS = (
    Search(query="total price with tax", explain=True),
    Search(query="levy", view="implementation"),
    Lookup(symbol="levy"),
    Deps(symbol="total"),
    Source(symbol="levy"),
    Grep(pattern="return"),
    Skeleton(),
    Map(),
    Tree(),
)


def function(name, body="0"):
    return f"def {name}():\n    return {body}\n"


def set_personal(home, **settings):
    """Personal settings, with vectors off unless they are asked for."""
    lines = (f"{key} = {value}\n".lower() for key, value in ({"vectors": False} | settings).items())
    (home / ".scrooge").mkdir(exist_ok=True)
    (home / ".scrooge" / "config.toml").write_text("".join(lines))


def store_of(repo):
    return Store(find_repository(repo.root))


def indexed(scrooge, rev=None):
    """The text of every file that a request sees."""
    session = scrooge.session

    def read():
        snapshot = session.snapshot(load_settings(session.repo), rev, [])
        texts = {file.path: file.text for file in snapshot.files}
        assert len(texts) == len(snapshot.files), "a path is in the index twice"
        return texts

    return session.store.repairing(read)


def on_disk(repo):
    """The text of every file in a work tree that ignores nothing."""
    paths = (path for path in repo.root.rglob("*") if path.is_file())
    named = {path.relative_to(repo.root): path for path in paths}
    return {
        name.as_posix(): path.read_text()
        for name, path in named.items()
        if not {".git", ".scrooge"} & set(name.parts)
    }


def answers(scrooge):
    """What many tools say, and the index's totals, without the notices."""
    found = [scrooge.ask(request).data for request in REQUESTS]
    status = scrooge.ask(Status()).data
    return [*found, {key: value for key, value in status.items() if key.startswith("total")}]


def fresh_answers(repo):
    """The answers for a copy of the repository that was never indexed."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, repo.root.name)
        shutil.copytree(repo.root, copy, ignore=shutil.ignore_patterns(".scrooge", "hooks"))
        with Scrooge(copy) as scrooge:
            return answers(scrooge)


def leftovers(repo):
    """Temporary files, and whatever waits in the builder's queue."""
    path = store_of(repo).path
    return [*path.rglob("*.tmp"), *path.glob("queue/*")]


def backdate(folder, seconds):
    then = time.time() - seconds
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (then, then))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


def start(repo, *arguments):
    """Start the `scrooge` command, with pipes on all three streams."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(["scrooge", *arguments], cwd=repo.root, encoding="utf-8", **pipes)
