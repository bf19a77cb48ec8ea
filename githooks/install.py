"""Install, remove and inspect the git hooks that keep the index warm.

Only the repository's own git folder is written. Where the hook files belong to husky, lefthook or
`core.hooksPath`, our command goes into git's config instead. A recent git runs it from there. With
an older one, the user adds a line to their hook that reads the command from the config. That line
names no path, so it is harmless on other machines.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from ..indexer.errors import ScroogeError
from ..indexer.git.command import git
from ..indexer.git.repository import Repository
from ..templates import render
from .scripts import HookStep, add_command, command_in, read_script, remove_command

EVENTS = ("post-commit", "post-checkout", "post-merge", "post-rewrite")


class HookStatus(NamedTuple):
    """`manual` waits for a line that the user must add; `broken` is in place but cannot run."""

    event: str
    state: Literal["installed", "missing", "manual", "broken"]
    detail: str  # where it is, or what to do


class _HookFile(NamedTuple):
    """The file that runs for an event, and the program that manages it."""

    event: str
    path: Path
    owner: Literal["git", "husky", "lefthook", "core.hooksPath"]

    @property
    def section(self) -> str:
        return f"hook.scrooge-{self.event}"


def install_hooks(repo: Repository, dry_run: bool = False) -> list[HookStep]:
    """Returns the changes, then the steps left to the user. Empty if all is in place."""
    return _take(_install_steps(repo), dry_run)


def uninstall_hooks(repo: Repository, dry_run: bool = False) -> list[HookStep]:
    """Like `install_hooks`. Empty if nothing of ours is there."""
    return _take(_uninstall_steps(repo), dry_run)


def _take(steps: Iterator[HookStep], dry_run: bool) -> list[HookStep]:
    """Each step runs before the next is planned, since one hook may be a link to another."""
    taken = []
    for step in steps:
        if step.run and not dry_run:
            step.run()
        taken.append(step)
    return sorted(taken, key=lambda step: step.run is None)


def _install_steps(repo: Repository) -> Iterator[HookStep]:
    configured, python = _configured(repo), Path(sys.executable).as_posix()
    manual = []
    for hook in _hook_files(repo):
        command = render("git-hook.sh.j2", event=hook.event, python=python).strip()
        if hook.owner == "git":
            yield from add_command(hook.path, command)
            yield from _unconfigure(repo, hook, configured)
            continue
        command += "; :"  # git appends the hook's arguments, which `:` ignores
        if configured.get(hook.section) != command:
            text = f"set {hook.section} in git's config, beside {hook.owner}"
            yield HookStep(text, partial(_configure, repo, hook, command))
        if not _is_called(repo, hook):
            manual.append(hook)
    if manual:
        yield HookStep(f"{manual[0].owner} runs the hooks here, so this is left to you:")
        yield from (HookStep(f"  {_advice(hook)}") for hook in manual)


def _uninstall_steps(repo: Repository) -> Iterator[HookStep]:
    if repo.common_dir is None:
        return
    configured = _configured(repo)
    for hook in _hook_files(repo):
        for suffix in ("", ".legacy", ".old"):  # pre-commit and lefthook rename the hooks they find
            yield from remove_command(repo.common_dir / "hooks" / f"{hook.event}{suffix}")
        yield from _unconfigure(repo, hook, configured)
        if caller := _caller(repo, hook):
            yield HookStep(f"the scrooge line for {hook.event} in {caller} is yours to remove")


def hooks_status(repo: Repository) -> list[HookStatus]:
    configured = _configured(repo)
    return [_status(repo, hook, configured.get(hook.section, "")) for hook in _hook_files(repo)]


def _status(repo: Repository, hook: _HookFile, configured: str) -> HookStatus:
    event, mend = hook.event, "run `scrooge hooks install`"
    in_file = command_in(hook.path) if hook.owner == "git" else ""
    python = re.search(r"exec (.*) -P -m ", in_file or configured)
    if not python:
        return HookStatus(event, "missing", mend)
    if not os.path.isfile(program := shlex.split(python[1])[0]):
        return HookStatus(event, "broken", f"{program} is gone; {mend}")
    if in_file:
        if not os.access(hook.path, os.X_OK):
            return HookStatus(event, "broken", f"{hook.path} is not executable; {mend}")
        return HookStatus(event, "installed", str(hook.path))
    if _is_called(repo, hook):
        return HookStatus(event, "installed", f"{hook.section} in git's config")
    if hook.owner == "git":
        return HookStatus(event, "missing", mend)
    return HookStatus(event, "manual", _advice(hook))


def _hook_files(repo: Repository) -> list[_HookFile]:
    if repo.common_dir is None:
        raise ScroogeError(
            f"{repo.root} is not a git repository, so it has no hooks; "
            "none are needed, as each request catches up by itself"
        )
    named = os.fsdecode(git(repo, "rev-parse", "--git-path", "hooks")).removesuffix("\n")
    folder = Path(os.path.realpath(repo.root / named))
    is_own = folder == Path(os.path.realpath(repo.common_dir), "hooks")
    hooks = []
    for event in EVENTS:
        path = folder / event
        script = read_script(path)
        if b"call_lefthook" in script:
            hooks.append(_HookFile(event, repo.root / "lefthook-local.yml", "lefthook"))
        elif folder.name == "_":  # husky rewrites this folder, and runs the scripts above it
            hooks.append(_HookFile(event, folder.parent / event, "husky"))
        elif not is_own:
            hooks.append(_HookFile(event, path, "core.hooksPath"))
        elif b"File generated by pre-commit" in script:
            # pre-commit overwrites its own script, but first runs the one named `.legacy`.
            hooks.append(_HookFile(event, path.with_suffix(".legacy"), "git"))
        else:
            hooks.append(_HookFile(event, path, "git"))
    return hooks


def _configured(repo: Repository) -> dict[str, str]:
    """Our commands in the repository's config, by section."""
    if not repo.is_git:
        return {}
    keys = r"^hook\.scrooge-.*\.command$"
    found = os.fsdecode(git(repo, "config", "--local", "-z", "--get-regexp", keys, accept=(0, 1)))
    entries = (entry.partition("\n") for entry in found.split("\0") if entry)
    return {key.removesuffix(".command"): value for key, _, value in entries}


def _configure(repo: Repository, hook: _HookFile, command: str) -> None:
    for key, value in (("command", command), ("event", hook.event)):
        git(repo, "config", "--local", "--replace-all", f"{hook.section}.{key}", value)


def _unconfigure(repo: Repository, hook: _HookFile, configured: dict) -> Iterator[HookStep]:
    if hook.section in configured:
        run = partial(git, repo, "config", "--local", "--remove-section", hook.section)
        yield HookStep(f"remove {hook.section} from git's config", run)


def _caller(repo: Repository, hook: _HookFile) -> Path | None:
    """The file in which the user has put the line that runs our command."""
    files = [hook.path]
    if hook.owner == "lefthook":
        files += [*repo.root.glob("*lefthook*.*"), *repo.root.glob(".config/lefthook*.*")]
    return next((file for file in files if hook.section.encode() in read_script(file)), None)


def _is_called(repo: Repository, hook: _HookFile) -> bool:
    """Whether the command in git's config is run, by the user's line or by git itself."""
    if _caller(repo, hook):
        return True
    # Only a git that runs hooks from its config has `hook list`, and lists this trial hook.
    probe = ("-c", "hook.probe.command=:", "-c", f"hook.probe.event={hook.event}")
    return b"probe" in git(repo, *probe, "hook", "list", hook.event, accept=(0, 1, 129))


def _advice(hook: _HookFile) -> str:
    path, line = hook.path, f'eval "$(git config {hook.section}.command)"'
    if hook.owner == "lefthook":
        return f"add to {path}: {hook.event}: {{commands: {{scrooge: {{run: '{line}'}}}}}}"
    if path.parent.is_char_device():  # core.hooksPath is /dev/null
        return f"hooks are turned off; for {hook.event}, run `git config --unset core.hooksPath`"
    if hook.owner == "husky" or os.path.exists(path):
        return f"add to {path}, near the top: {line}"
    return f"create the executable {path} with `#!/bin/sh` and then: {line}"
