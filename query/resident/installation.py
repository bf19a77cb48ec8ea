"""Tells whether the installed code is still what a process has loaded."""

import os
import sys
import sysconfig
from importlib import import_module

from ...indexer.base.files import signature


class Installation:
    """The code on disk, which an upgrade or a `git pull` may change under a running process."""

    def __init__(self) -> None:
        self._paths = [sys.executable, sysconfig.get_path("purelib")]
        for package in ("githooks", "indexer", "query", "templates"):
            for folder, inner, names in os.walk(import_module(f"scrooge.{package}").__path__[0]):
                inner[:] = set(inner) - {"__pycache__"}
                self._paths += (os.path.join(folder, name) for name in names)
        self._signatures = list(map(signature, self._paths))

    def has_changed(self) -> bool:
        return list(map(signature, self._paths)) != self._signatures

    def is_gone(self) -> bool:
        return not (os.path.exists(sys.executable) and os.path.exists(__file__))
