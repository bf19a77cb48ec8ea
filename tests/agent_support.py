"""A small indexed project, and the events that agents send about it."""

import pytest
from support import Repo

LONG = "src/shop/orders.py"
SHORT = "src/shop/prices.py"
ODD = "src/odd $dir/it's here; x.py"
VIEW_MODEL = """
    package app

    import dagger.hilt.android.lifecycle.HiltViewModel

    @HiltViewModel
    class {name}ViewModel : ViewModel() {{
        fun load() {{
        }}
    }}
    """


def _functions(prefix):
    return "".join(f"def {prefix}_{each}(x):\n    return x + {each}\n\n\n" for each in range(60))


FILES = {
    LONG: "from .prices import total_price\n\n\ndef place_order(cart):\n"
    "    return total_price(cart)  # TODO: it's `$x`; -v\n\n\n" + _functions("step"),
    SHORT: "def total_price(cart):\n    return sum(cart)\n",
    ODD: _functions("odd"),
    "app/CartViewModel.kt": VIEW_MODEL.format(name="Cart"),
    "app/HomeViewModel.kt": VIEW_MODEL.format(name="Home"),
    "app/Money.kt": "package app\n\ndata class Money(val cents: Int)\n",
    "docs/guide.md": "# Guide\n" + "text\n" * 300,
    "node_modules/lib/index.py": _functions("vendored"),
    ".scrooge.toml": "vectors = false\n",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Tests share it, so they leave its files alone."""
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "USERPROFILE", "SCROOGE_HOME"):
            patch.setenv(name, str(folder / "home"))
        repo = Repo.create(folder / "repo")
        repo.git("config", "user.name", "Test")
        repo.git("config", "user.email", "test@example.com")
        repo.commit(FILES)
        done = repo.run("build", "--no-vectors")
        assert done.returncode == 0, done.stderr
    return repo


def event(repo, name, tool=None, given=None, **fields):
    """With every field that Claude Code always sends."""
    base = {"session_id": "s", "transcript_path": "", "cwd": str(repo.root)}
    call = {"tool_name": tool, "tool_input": given, "tool_use_id": "t"}
    extra = {
        "SessionStart": {"source": "startup"},
        "SubagentStart": {"agent_id": "a", "agent_type": "Explore"},
        "PreToolUse": call,
        "PostToolUse": call | {"tool_response": {}},
    }
    return base | {"hook_event_name": name} | extra[name] | fields
