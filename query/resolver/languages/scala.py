"""Scala, which shares packages with Java and Kotlin. Its calls are not told apart by type."""

from .jvm import Jvm


class Scala(Jvm):
    bare_calls = calls_construct = nested_packages = partial_types = True
    paths_start = "scope"  # `import Utility.trim` may name an object of the same package
    variadic = ("*",)
    constructor = "this"
    invoke = "apply"
    copiers = ("copy",)
