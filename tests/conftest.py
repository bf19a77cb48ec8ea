"""Every test runs in a temporary home, with scratch repositories."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from support import Repo, stop_builders

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The model is downloaded once, to the real cache.
os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))

FOREIGN = ("GIT_", "SCROOGE_", "ANTHROPIC_", "OPENAI_", "CLAUDE", "CODEX_", "PI_", "XDG_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(FOREIGN):
            monkeypatch.delenv(name)
    for name, value in {
        "HOME": home,
        "USERPROFILE": home,
        "SCROOGE_HOME": home / ".scrooge",
        "GIT_CONFIG_NOSYSTEM": "1",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }.items():
        monkeypatch.setenv(name, str(value))
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    yield home
    stop_builders(home)


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo.create(tmp_path / "repo")
