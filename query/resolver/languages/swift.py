"""Swift. All files see each other's top-level names, as if in one package."""

from ..family import Family


class Swift(Family):
    packages = implicit_self = open_types = detached_bases = overloads = structural = True
    nominal = trailing_blocks = True
    constructor = "init"
    invoke = "callAsFunction"
