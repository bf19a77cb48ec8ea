"""Git hooks beside the user's own, beside the real hook managers, and on each git on PATH."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import Repo, needs_git, program

from scrooge.githooks.install import EVENTS, hooks_status, install_hooks, uninstall_hooks
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.git.repository import Repository, find_repository

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the users' hooks here are POSIX scripts")

PYTHON = sys.executable


class Triggers:
    """Takes Python's place in the hooks, and notes the folder in which each one starts it."""

    def __init__(self, folder):
        self.log = folder / "triggers"
        self.log.touch()
        self.python = folder / "it's a" / "python"
        script(
            self.python, f'#!/bin/sh\npwd -P >>"{self.log}"\necho noise; echo noise >&2; exit 9\n'
        )

    def take(self, count=1):
        deadline = time.monotonic() + 20
        while self.log.read_text().count("\n") < count and time.monotonic() < deadline:
            time.sleep(0.01)
        folders = self.log.read_text().splitlines()
        self.log.write_text("")
        return [Path(folder) for folder in folders]


@pytest.fixture
def triggers(tmp_path, monkeypatch):
    found = Triggers(tmp_path)
    monkeypatch.setattr(sys, "executable", str(found.python))
    return found


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def run(repo, *command, **options):
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True, **options)


def install(repo, **options):
    return [step.text for step in install_hooks(find_repository(repo.root), **options)]


def uninstall(repo, **options):
    return uninstall_hooks(find_repository(repo.root), **options)


def states(repo):
    return {hook.state for hook in hooks_status(find_repository(repo.root))}


def hook_files(repo):
    git_dir = repo.root / ".git"
    paths = [git_dir / "config", *git_dir.glob("hooks*"), *git_dir.glob("hooks*/*")]
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def follow_advice(lines):
    """Do what install leaves to the user."""
    for line in lines:
        if line.startswith("  add to"):
            name, text = line.removeprefix("  add to ").split(": ", 1)
            with open(name.removesuffix(", near the top"), "a") as file:
                file.write(f"{text}\n")
        elif line.startswith("  create"):
            script(Path(line.split()[3]), f"#!/bin/sh\n{line.split('then: ')[1]}\n")


def test_each_event_triggers_silently_and_a_rebase_only_at_its_ends(each_git, repo, triggers):
    repo.commit({"a": "1"})
    repo.git("checkout", "-qb", "topic")
    for number in range(20):
        repo.commit({"b": str(number)})
    install(repo)
    for command, count in (
        ("checkout -q main", 1),
        ("commit -q --allow-empty -m x", 1),
        ("checkout -q -- a", 0),
        ("rebase -q main topic", 2),
        ("checkout -q main", 1),
        ("merge -q topic", 1),
    ):
        done = run(repo, "git", *command.split())
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        assert triggers.take(count) == [repo.root] * count, command
    linked = repo.root.parent / "linked"
    repo.git("worktree", "add", "-q", str(linked))
    assert triggers.take() == [linked]
    assert states(Repo(linked)) == {"installed"}


def test_git_does_not_wait_for_the_trigger(repo, triggers, tmp_path):
    gate = tmp_path / "gate"
    os.mkfifo(gate)
    script(triggers.python, f'#!/bin/sh\nread line <"{gate}"\n')
    install(repo)
    assert run(repo, "git", "commit", "--allow-empty", "-m", "x", timeout=20).returncode == 0
    gate.write_text("go\n")


SHELL_BODY = 'echo "${0##*/} $* $(cat) $(cat "${0%/*}/helper")"\n'
PYTHON_BODY = """import os, sys
folder, name = os.path.split(sys.argv[0])
print(name, *sys.argv[1:], sys.stdin.read(), open(folder + "/helper").read())
sys.exit(3)
"""


@pytest.mark.parametrize("is_link", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        f"#!/bin/sh -eu\n{SHELL_BODY}exit 3",
        f"#!/usr/bin/env bash\n{SHELL_BODY}exec sh -c 'exit 3'\n",
        f"{SHELL_BODY}exit 3\n",
        f"#!{PYTHON}\n{PYTHON_BODY}",
        f"#!/bin/sh\n'''exec' {PYTHON} \"$0\" \"$@\"\n' '''\n{PYTHON_BODY}",
    ],
    ids=["exit", "exec", "no shebang", "python", "python through sh"],
)
def test_an_existing_hook_runs_as_before_and_is_restored(repo, triggers, text, is_link):
    hook = repo.root / ".git/hooks/post-rewrite"
    (hook.parent / "helper").write_text("helped")
    script(repo.root / "tracked" if is_link else hook, text)
    if is_link:
        hook.symlink_to("../../tracked")
    repo.commit()
    before = hook_files(repo)
    assert install(repo, dry_run=True) and hook_files(repo) == before
    assert install(repo) and not install(repo)
    done = run(repo, "sh", "-c", ".git/hooks/post-rewrite amend 'a b'", input="in")
    assert (done.returncode, done.stdout) == (3, "post-rewrite amend a b in helped\n")
    assert triggers.take() == [repo.root]
    assert repo.git("status", "--porcelain") == ""
    assert uninstall(repo, dry_run=True) and states(repo) == {"installed"}
    assert uninstall(repo) and not uninstall(repo)
    assert hook_files(repo) == before


def test_a_disabled_hook_stays_disabled_and_later_edits_are_kept(repo, triggers):
    hooks = repo.root / ".git/hooks"
    (hooks / "post-commit").write_text("#!/bin/sh\ntouch ran\n")
    install(repo)
    repo.commit()
    assert triggers.take() and not (repo.root / "ran").exists()
    script(hooks / "post-merge", (hooks / "post-merge").read_text() + "echo mine\n")
    uninstall(repo)
    assert run(repo, hooks / "post-merge").stdout == "mine\n"
    assert states(repo) == {"missing"}


def test_a_bare_path_still_triggers_and_a_removed_scrooge_is_silent(repo, triggers, monkeypatch):
    install(repo)
    commit = (shutil.which("git"), "commit", "-q", "--allow-empty", "-m", "x")
    run(repo, *commit, env=os.environ | {"PATH": ""}, check=True)
    assert triggers.take() == [repo.root]
    moved = triggers.python.rename(triggers.python.with_name("moved"))
    for command in (commit, ("git", "checkout", "-qb", "other")):
        done = run(repo, *command)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert states(repo) == {"broken"}
    monkeypatch.setattr(sys, "executable", str(moved))
    install(repo)
    assert states(repo) == {"installed"}
    assert (repo.root / ".git/hooks/post-commit").read_text().count("githooks.trigger") == 1


def set_up_husky(repo):
    run(repo, program("husky"), check=True)
    repo.write({".husky/post-commit": "touch .git/theirs\n"})


def set_up_lefthook(repo):
    needs_git(2, 31)
    repo.write({"lefthook.yml": "post-commit: {commands: {a: {run: touch .git/theirs}}}\n"})
    run(repo, program("lefthook"), "install", check=True)


def set_up_pre_commit(repo):
    hook = "id: a, name: a, entry: touch .git/theirs, language: system, always_run: true"
    repo.write({".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{{{hook}}}]}}]\n"})
    run(repo, program("pre-commit"), "install", "-t", "post-commit", check=True)


def set_up_global_path(repo):
    script(Path.home() / "hooks/post-commit", "#!/bin/sh\ntouch .git/theirs\n")
    repo.git("config", "--global", "core.hooksPath", "~/hooks")


@pytest.mark.parametrize("ours_first", [False, True])
@pytest.mark.parametrize(
    "set_up", [set_up_husky, set_up_lefthook, set_up_pre_commit, set_up_global_path]
)
def test_both_run_beside_a_hook_manager(each_git, repo, triggers, home, set_up, ours_first):
    if ours_first:
        install(repo)
    set_up(repo)
    repo.commit()
    if ours_first and states(repo) == {"installed"}:
        assert triggers.take() == [repo.root]
    shared = {path: path.read_bytes() for path in [home / ".gitconfig", *home.glob("hooks/*")]}
    lines = install(repo)
    assert repo.git("status", "--porcelain") == ""
    assert shared == {path: path.read_bytes() for path in [*shared, *home.glob("hooks/*")]}
    assert ("manual" in states(repo)) == any("left to you" in line for line in lines)
    follow_advice(lines)
    assert states(repo) == {"installed"} and not install(repo)

    theirs = repo.root / ".git/theirs"
    theirs.unlink()
    repo.commit()
    assert triggers.take() == [repo.root] and theirs.exists()

    uninstall(repo)
    theirs.unlink()
    assert run(repo, "git", "commit", "--allow-empty", "-m", "x").returncode == 0
    assert theirs.exists() and states(repo) == {"missing"}
    assert not any(b"githooks.trigger" in (data or b"") for _, data in hook_files(repo).values())


def test_a_hooks_folder_that_links_to_tracked_files_is_not_written(repo):
    repo.commit({"hooks/post-commit": "#!/bin/sh\n"})
    shutil.rmtree(repo.root / ".git/hooks")
    (repo.root / ".git/hooks").symlink_to("../hooks")
    assert install(repo)
    assert repo.git("status", "--porcelain") == ""


def test_a_folder_outside_git_has_no_hooks(tmp_path):
    with pytest.raises(ScroogeError, match="not a git repository"):
        install_hooks(Repository(tmp_path))
    assert uninstall_hooks(Repository(tmp_path)) == []


def test_the_commands(repo):
    assert "post-commit" in repo.run("hooks", "install").stdout
    found = repo.json("hooks", "status")["hooks"]
    assert {hook["event"]: hook["state"] for hook in found} == dict.fromkeys(EVENTS, "installed")
    repo.run("hooks", "uninstall")
    assert repo.run("hooks", "status").stdout.count(" missing ") == len(EVENTS)
