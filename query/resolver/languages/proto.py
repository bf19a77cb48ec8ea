"""Protocol Buffers. A name is looked for from the innermost message or package outwards."""

from ..family import Family


class Proto(Family):
    packages = nested_packages = dotted_names = implicit_self = True
