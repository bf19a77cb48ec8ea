"""Swift. All files see each other's top-level names, as if in one package."""

from ..family import Family


class Swift(Family):
    packages = implicit_self = open_types = detached_bases = overloads = structural = True
    constructor = "init"
    invoke = "callAsFunction"
    vague_types = Family.vague_types | {"AnyObject"}
