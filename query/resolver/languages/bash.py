"""Bash. All files see each other's functions, as if in one package."""

from ..family import Family


class Bash(Family):
    packages = True
