"""Add our line to one hook file and take it out again, leaving the user's hook as it was.

A shell script gets the line after its first, ahead of any `exit` or `exec`. Any other hook moves to
a folder beside `hooks` and is run from there. It keeps its name and depth and gets links to its
neighbours, since hooks find their event and their helpers through their own path.
"""

import contextlib
import os
import re
import stat
from pathlib import Path

from ..indexer.base.files import write_atomic
from ..indexer.errors import ScroogeError

KEPT_FOLDER = "hooks-before-scrooge"
_MARK = b" # added by scrooge\n"
_HEADER = b"#!/bin/sh\n# Created by `scrooge hooks install`.\n"
_OUR_LINE = re.compile(rb"^(.*)" + re.escape(_MARK), re.MULTILINE)
_SHELL = re.compile(rb"#![^\r\n]*[/ ](?:ba|da|k|z)?sh(?: [^\r\n]*)?\n")
# A script that hands itself to another interpreter, which could not read our line.
_POLYGLOT = re.compile(rb"""exec\b.*(?<!name)(?<!--) "?\$0"? """)


def read_script(hook: Path) -> bytes:
    return hook.read_bytes() if os.path.isfile(hook) else b""


def command_in(hook: Path) -> str:
    """Our command as the hook has it, or ""."""
    found = _OUR_LINE.search(read_script(hook))
    return os.fsdecode(found[1]) if found else ""


def add_command(hook: Path, command: str, dry_run: bool) -> str:
    """Make the hook run `command` once. Returns what is done to it, or "" if nothing."""
    line = os.fsencode(command) + _MARK
    script = read_script(hook)
    is_runnable = os.access(hook, os.X_OK)
    is_ours = script.startswith(_HEADER)
    shebang = _SHELL.match(script)
    is_editable = is_ours or (is_runnable and not _POLYGLOT.search(script[:500]))
    mode = 0o755
    if command_in(hook) == command and is_runnable:
        return ""
    if not os.path.lexists(hook):
        change, script = f"create {hook}", _HEADER + line
    elif shebang and is_editable and not hook.is_symlink():
        start = len(_HEADER) if is_ours else shebang.end()
        change = f"update our line in {hook}" if command_in(hook) else f"add one line to {hook}"
        script = script[:start] + line + _OUR_LINE.sub(b"", script[start:])
        mode = stat.S_IMODE(hook.stat().st_mode) | stat.S_IXUSR
    else:
        kept = _kept_path(hook)
        if os.path.lexists(kept):
            raise ScroogeError(f"{kept} holds an earlier hook; remove it or put it back, and retry")
        change = f"move {hook} to {kept}, and run it from a new hook"
        script = _HEADER + line + _run_kept(hook)
        if not dry_run:
            _keep(hook, kept)
    if not dry_run:
        write_atomic(hook, script, mode)
    return change


def remove_command(hook: Path, dry_run: bool) -> str:
    """Undo `add_command`. Lines that the user has added since then stay."""
    if hook.is_symlink() or not command_in(hook):
        return ""
    script = _OUR_LINE.sub(b"", read_script(hook))
    kept = _kept_path(hook)
    is_wrapper = script == _HEADER + _run_kept(hook)
    if is_wrapper and os.path.lexists(kept):
        if not dry_run:
            os.replace(kept, hook)
            _tidy(kept.parent)
        return f"restore {hook}"
    if is_wrapper or script == _HEADER:
        if not dry_run:
            hook.unlink()
        return f"remove {hook}"
    if not dry_run:
        write_atomic(hook, script, stat.S_IMODE(hook.stat().st_mode))
    return f"remove our line from {hook}"


def _kept_path(hook: Path) -> Path:
    # The stem, because hook managers rename a hook to post-commit.legacy or post-commit.old.
    return hook.parent.with_name(KEPT_FOLDER) / hook.stem


def _run_kept(hook: Path) -> bytes:
    kept = f'"${{0%/*}}/../{KEPT_FOLDER}/{hook.stem}"'
    return f'if [ -x {kept} ]; then exec {kept} "$@"; fi\n'.encode()


def _keep(hook: Path, kept: Path) -> None:
    kept.parent.mkdir(exist_ok=True)
    os.replace(hook, kept)
    for neighbour in hook.parent.iterdir():
        is_hook = neighbour.name.startswith("post-") and not neighbour.suffix
        if not is_hook and neighbour.suffix != ".sample":
            with contextlib.suppress(OSError):  # linked already, or Windows refuses
                (kept.parent / neighbour.name).symlink_to(_link_to(neighbour.name))


def _link_to(name: str) -> Path:
    return Path("..", "hooks", name)


def _tidy(folder: Path) -> None:
    """Remove the folder of kept hooks once it holds nothing but our links."""
    entries = list(folder.iterdir())
    if all(each.is_symlink() and each.readlink() == _link_to(each.name) for each in entries):
        for each in entries:
            each.unlink()
        folder.rmdir()
