"""How other programs, and agents in a shell, can start this installation of Scrooge."""

import os
import sys

NAME = "scrooge"
_FILE = f"{NAME}.exe" if os.name == "nt" else NAME


def on_path() -> str | None:
    # `shutil.which` would cost the agent hook a few milliseconds of imports.
    folders = filter(os.path.isabs, os.get_exec_path())
    return next(filter(os.path.isfile, (os.path.join(each, _FILE) for each in folders)), None)


def absolute_program() -> str:
    """A path that outlasts upgrades: links, such as pipx's and Homebrew's, are not resolved."""
    started = os.path.abspath(sys.argv[0])
    beside_python = os.path.join(os.path.dirname(sys.executable), _FILE)
    own = started if os.path.basename(started) == _FILE else beside_python
    found = on_path()
    if found and (not os.path.isfile(own) or os.path.samefile(found, own)):
        own = found
    return own.replace(os.sep, "/")  # on Windows too, hooks run in a POSIX shell


def short_program() -> str:
    """The bare name where a shell would find it."""
    return NAME if on_path() else absolute_program()


def is_scrooge(program: object) -> bool:
    """Whether a registered program is some installation of Scrooge, present or not."""
    name = str(program).replace("\\", "/").rpartition("/")[2]
    return name in (NAME, f"{NAME}.exe")
