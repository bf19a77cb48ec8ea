"""Scratch repositories, driven through the real git and the installed `scrooge`."""

import contextlib
import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path

import psutil
import pytest


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *init_options):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", *init_options)
        return repo

    def git(self, *arguments, check=True):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write `{path: text or bytes}`. Text is dedented."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).lstrip("\n").encode()
            path.write_bytes(content)

    def commit(self, files=None, message="change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, **options):
        """Run the `scrooge` command here."""
        options = {"cwd": self.root, "timeout": 300} | options
        command = ["scrooge", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def ask(self, request):
        """Answer a request in this process, which is quicker than `run`."""
        from scrooge.query.api import Scrooge

        return Scrooge(self.root).ask(request)


def _started(module, home):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if module in process.cmdline() and process.environ().get("HOME") == str(home):
                found.append(process)
    return found


def builders(home):
    """The detached builders that were started with this home folder."""
    return _started("scrooge.githooks.builder", home)


def residents(home):
    return _started("scrooge.query.cli.resident", home)


def stop_builders(home):
    """And the resident process, which could start another."""
    for find in (residents, builders):
        for process in find(home):
            with contextlib.suppress(psutil.Error):
                process.kill()


def needs_git(*version):
    """Skip a test whose own steps an older git cannot run."""
    said = subprocess.run(["git", "--version"], capture_output=True, text=True).stdout
    if tuple(map(int, said.split()[2].split(".")[:2])) < version:
        pytest.skip(f"this needs git {'.'.join(map(str, version))}")


def program(*names):
    """The path of an external program. Without it the test skips, or in CI fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
