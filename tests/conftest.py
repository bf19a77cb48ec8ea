"""Every test runs in a temporary home, with scratch repositories."""

import os
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
from navigation_support import FILES
from support import Repo, stop_builders

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The model is downloaded once, to the real cache.
os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))

FOREIGN = ("GIT_", "SCROOGE_", "ANTHROPIC_", "OPENAI_", "CLAUDE", "CODEX_", "PI_", "XDG_")
FOREIGN += ("GEMINI_", "OPENCODE_", "VSCODE_")
GITS = sorted(
    {os.path.realpath(g) for p in os.get_exec_path() if (g := shutil.which("git", path=p))}
)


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


@pytest.fixture(params=GITS)
def each_git(request, home, monkeypatch):
    """Runs the test once with every git on PATH. List it before `repo`."""
    folder = Path(request.param).parent
    if os.name != "nt":  # the programs beside it must not come first too
        folder = home / "bin"
        folder.mkdir()
        (folder / "git").symlink_to(request.param)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(scope="session")
def warm_executor():
    from scrooge.indexer.build.workers.executor import LocalExecutor

    with closing(LocalExecutor()) as executor:
        yield executor


@pytest.fixture
def inline_builder(warm_executor, monkeypatch):
    """Builds run in this process, on parsers that stay up: starting them is most of a test."""
    from scrooge.githooks.builder import client
    from scrooge.githooks.builder.work import Builder
    from scrooge.query.index.session import Session

    def request_index(store, job, progress):
        with client.as_builder(store, progress):
            return Builder(store, warm_executor).index(job)

    monkeypatch.setattr(client, "request_index", request_index)
    monkeypatch.setattr(Session, "executor", warm_executor)


@pytest.fixture
def shop(repo):
    """The project of navigation_support.py. Some test files have a shop of their own."""
    from scrooge.query.tools.lookup import Lookup

    repo.commit(FILES)
    repo.ask(Lookup(symbol="Stack"))  # so that no answer has a notice of reindexing
    return repo
