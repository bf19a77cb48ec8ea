"""Settings, rules and git hooks, from the files on disk through to the answers."""

import os
import shutil
import subprocess
import time

import pyarrow.parquet as pq
import pytest

from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status

SECRET = "hunter2secretvalue"
LEXICAL = "vectors = false\n"


@pytest.fixture
def scrooge(repo):
    """One long-lived object, as in a server."""
    with Scrooge(repo.root) as found:
        yield found


def indexed(scrooge, rev=None):
    snapshot = scrooge.session.snapshot(load_settings(scrooge.session.repo), rev, [])
    return {path for path in snapshot.paths if path not in (".scrooge.toml", ".gitignore")}


def stored_bytes(repo):
    for path in (repo.root / ".scrooge").rglob("*"):
        if path.suffix == ".parquet":
            yield repr(pq.read_table(path).to_pydict()).encode()
        elif path.is_file():
            yield path.read_bytes()


def test_a_change_of_settings_takes_effect_at_the_next_request(repo, scrooge):
    names = ["tools/build/plan.ts", "vendor/acme/a.go", "vendor/other/b.go", "docs/api/c.md"]
    repo.commit({".scrooge.toml": LEXICAL, ".gitignore": "out/\n"} | dict.fromkeys(names, "x\n"))
    repo.write({"out/gen/api.py": "def made(): ...\n", "out/junk.py": "", "docs/new.md": "y\n"})
    expected = {"tools/build/plan.ts", "docs/api/c.md", "docs/new.md"}
    assert indexed(scrooge) == expected
    for command, changed in (
        ("ignore docs/", {"docs/api/c.md", "docs/new.md"}),
        ("allow docs/api/", {"docs/api/c.md"}),
        ("allow vendor/acme/", {"vendor/acme/a.go"}),
        ("allow out/gen/", {"out/gen/api.py"}),
    ):
        assert repo.run("config", *command.split()).returncode == 0
        expected ^= changed
        assert indexed(scrooge) == expected, command
    assert indexed(scrooge, "HEAD") == expected - {"out/gen/api.py"}

    repo.write({"out/gen/api.py": "def made(again): ...\n"})
    repo.run("config", "set", "format", "json")
    answer = scrooge.ask(Source(symbol="made")).content
    assert answer.startswith("{") and "again" in answer
    repo.run("config", "remove", "out/gen/")
    assert indexed(scrooge) == expected - {"out/gen/api.py"}


@pytest.mark.parametrize("in_git", [True, False])
def test_secrets_are_in_no_artifact_whatever_the_repository_allows(repo, in_git):
    settings = LEXICAL + 'allow = ["*", ".env", "id_rsa", "out/"]\nignore = ["!.env"]\n'
    files = {".scrooge.toml": settings, ".gitignore": "out/\n", "secrets.py": "visibleword = 1\n"}
    repo.commit(files | {".env": SECRET, "keys/id_rsa": SECRET})
    repo.write({".env": SECRET * 2, ".env.local": SECRET, "out/private.py": SECRET})
    if not in_git:
        shutil.move(repo.root / ".git", repo.root.parent / "unused")
    with Scrooge(repo.root) as scrooge:
        assert indexed(scrooge) == {"secrets.py"}
        stored = b"".join(stored_bytes(repo))
        assert b"visibleword" in stored and b"hunter" not in stored
        for command in (("source", ".env:1"), ("grep", "hunter")):
            done = repo.run(*command)
            assert SECRET not in done.stdout + done.stderr and "Traceback" not in done.stderr
        repo.run("config", "allow", ".env.local")
        assert indexed(scrooge) == {"secrets.py", ".env.local"}


def test_a_limit_that_the_repository_raises_is_refused_aloud(repo, scrooge):
    repo.commit({".scrooge.toml": LEXICAL + "max_token_budget = 90_000\n"})
    assert "max_token_budget" in scrooge.ask(Status()).notes[0]
    assert repo.run("status", "--tokens", 60_000).returncode == 2


def test_a_commit_is_indexed_with_no_further_command(repo):
    decoys = {f"{name}/__init__.py": "open('ran', 'w')\n" for name in ("scrooge", "json")}
    repo.commit({".scrooge.toml": LEXICAL} | decoys)
    repo.run("hooks", "install")
    repo.write({"a.py": "def fresh(): ...\n"})
    repo.git("add", "a.py")
    command = [shutil.which("git"), "commit", "-qm", "x"]
    subprocess.run(command, cwd=repo.root, env=os.environ | {"PATH": ""}, check=True)
    folder = repo.root / ".scrooge/commits" / repo.git("rev-parse", "HEAD")
    deadline = time.monotonic() + 120
    while not any(folder.glob("*.json")) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert any(folder.glob("*.json"))
    answer = repo.ask(Source(symbol="fresh"))
    assert answer.found and not answer.notes
    assert repo.git("status", "--porcelain") == ""
