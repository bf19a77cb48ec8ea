"""What holds for every command."""

import os
import sys

import click
import pytest
from support import Repo

from scrooge.query.cli.app import COMMANDS, app


def commands(group=app, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def test_every_help_has_an_example():
    found = dict(commands())
    assert {path[0] for path in found} == {each.name for each in COMMANDS}
    for path, command in found.items():
        examples = command.get_help(click.Context(command)).partition("Example")[2]
        assert f"scrooge {' '.join(path)}" in examples, path


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["query", ""], "empty"),
        (["query", "x" * 100_001], "100,000"),
        (["query", "x", "--kind", "banana"], "banana"),
        (["query", "x", "-C", "/no/such/folder"], "not a folder"),
        (["query", "x", "--rev", "--all"], "unknown revision"),
        (["query", "x", "--tokens", "many"], "--help"),
        (["build", "nowhere"], "unknown revision"),
        (["frobnicate"], "No such command"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_is_one_line_and_status_2(repo, arguments, cause):
    repo.commit({"a.py": "x = 1\n"})
    done = repo.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_the_repository_may_be_named_before_or_after_the_command(repo, home):
    repo.commit({"a.py": "def alpha(): pass\n"})
    assert "def alpha" in Repo(home).run("-C", repo.root, "source", "alpha").stdout
    assert "def alpha" in Repo(home).run("source", "alpha", "-C", repo.root).stdout


def test_update_costs_what_changed_and_init_rebuilds(repo):
    repo.commit({f"m{n}.py": f"def f{n}(): pass\n" for n in range(20)})
    assert repo.json("update", "--no-vectors")["stats"]["filesProcessed"] == 20
    repo.commit({"m3.py": "def g(): pass\ndef h(): pass\n"})
    stats = repo.json("update", "--no-vectors")["stats"]
    assert (stats["filesProcessed"], stats["chunksCreated"], stats["chunksRemoved"]) == (1, 2, 1)
    assert repo.json("init", ".", "--no-vectors")["stats"]["filesProcessed"] == 20


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_only(monkeypatch, capfd):
    from scrooge.query.render import progress

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    with progress.progress_bars() as report:
        report("Indexing files", 1, 2)
    assert capfd.readouterr() == ("", "")

    ours, theirs = os.openpty()
    with open(theirs, "w") as terminal, open(ours, "rb", buffering=0) as screen:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", terminal)
            with progress.progress_bars() as report:
                report("Indexing files", 1, 2)
        assert b"Indexing files" in screen.read(4096)
