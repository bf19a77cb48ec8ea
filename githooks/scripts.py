"""Add our line to one hook file and take it out again, leaving the user's hook as it was.

In a shell script, our line goes right after the shebang, ahead of any `exit` or `exec`. Any other
hook moves to a folder beside `hooks`, and a wrapper script runs it from there. Hooks find their
event and their helper files through their own path, so a moved hook keeps its name and depth, and
gets links to the files that were next to it.
"""

import contextlib
import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..indexer.base.files import write_atomic
from ..indexer.errors import ScroogeError

KEPT_FOLDER = "hooks-before-scrooge"
_COMMENT = b" # added by scrooge\n"
_HEADER = b"#!/bin/sh\n# Created by `scrooge hooks install`.\n"
_OUR_LINE = re.compile(rb"^(.*)" + re.escape(_COMMENT), re.MULTILINE)
_SHELL = re.compile(rb"#![^\r\n]*[/ ](?:ba|da|k|z)?sh(?: [^\r\n]*)?\n")
# A script that hands itself to another interpreter, which could not read our line.
_POLYGLOT = re.compile(rb"""exec\b.*(?<!name)(?<!--) "?\$0"? """)


class HookStep(NamedTuple):
    """One step of installing or removing the hooks."""

    text: str
    run: Callable[[], object] | None = None  # None if the step is left to the user


def read_script(hook: Path) -> bytes:
    return hook.read_bytes() if os.path.isfile(hook) else b""


def command_in(hook: Path) -> str:
    """Our command as the hook has it, or ""."""
    found = _OUR_LINE.search(read_script(hook))
    return os.fsdecode(found[1]) if found else ""


def add_command(hook: Path, command: str) -> Iterator[HookStep]:
    """The step, if one is needed, that makes the hook run `command` once."""
    line = os.fsencode(command) + _COMMENT
    script = read_script(hook)
    is_runnable = os.access(hook, os.X_OK)
    is_ours = script.startswith(_HEADER)
    shebang = _SHELL.match(script)
    is_editable = is_ours or (is_runnable and not _POLYGLOT.search(script[:500]))
    if command_in(hook) == command and is_runnable:
        return
    if not os.path.lexists(hook):
        yield HookStep(f"create {hook}", lambda: write_atomic(hook, _HEADER + line, 0o755))
    elif shebang and is_editable and not hook.is_symlink():
        start = len(_HEADER) if is_ours else shebang.end()
        text = f"update our line in {hook}" if command_in(hook) else f"add one line to {hook}"
        script = script[:start] + line + _OUR_LINE.sub(b"", script[start:])
        mode = stat.S_IMODE(hook.stat().st_mode) | stat.S_IXUSR
        yield HookStep(text, lambda: write_atomic(hook, script, mode))
    elif os.path.lexists(kept := _kept_path(hook)):
        raise ScroogeError(f"{kept} holds an earlier hook; remove it or put it back, and retry")
    else:
        text = f"move {hook} to {kept}, and run it from a new hook"
        yield HookStep(text, lambda: _wrap(hook, kept, line))


def remove_command(hook: Path) -> Iterator[HookStep]:
    """The step, if any, that undoes `add_command`. Lines that the user added since then stay."""
    if hook.is_symlink() or not command_in(hook):
        return
    script = _OUR_LINE.sub(b"", read_script(hook))
    kept = _kept_path(hook)
    is_wrapper = script == _HEADER + _run_kept(hook)
    if is_wrapper and os.path.lexists(kept):
        yield HookStep(f"restore {hook}", lambda: _restore(hook, kept))
    elif is_wrapper or script == _HEADER:
        yield HookStep(f"remove {hook}", hook.unlink)
    else:
        mode = stat.S_IMODE(hook.stat().st_mode)
        yield HookStep(f"remove our line from {hook}", lambda: write_atomic(hook, script, mode))


def _kept_path(hook: Path) -> Path:
    # The stem, because hook managers rename a hook to post-commit.legacy or post-commit.old.
    return hook.parent.with_name(KEPT_FOLDER) / hook.stem


def _run_kept(hook: Path) -> bytes:
    kept = f'"${{0%/*}}/../{KEPT_FOLDER}/{hook.stem}"'
    return f'if [ -x {kept} ]; then exec {kept} "$@"; fi\n'.encode()


def _wrap(hook: Path, kept: Path, line: bytes) -> None:
    """Move the hook to `kept`, and write a script that runs our line and then that hook."""
    kept.parent.mkdir(exist_ok=True)
    os.replace(hook, kept)
    for neighbour in hook.parent.iterdir():
        is_hook = neighbour.name.startswith("post-") and not neighbour.suffix
        if not is_hook and neighbour.suffix != ".sample":
            with contextlib.suppress(OSError):  # linked already, or Windows refuses
                (kept.parent / neighbour.name).symlink_to(_link_to(neighbour.name))
    write_atomic(hook, _HEADER + line + _run_kept(hook), 0o755)


def _link_to(name: str) -> Path:
    return Path("..", "hooks", name)


def _restore(hook: Path, kept: Path) -> None:
    """Undo `_wrap`. The folder of kept hooks goes once it holds nothing but our links."""
    os.replace(kept, hook)
    entries = list(kept.parent.iterdir())
    if all(each.is_symlink() and each.readlink() == _link_to(each.name) for each in entries):
        for each in entries:
            each.unlink()
        kept.parent.rmdir()
