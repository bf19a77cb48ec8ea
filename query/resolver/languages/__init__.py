"""One module for each family of languages, named as `family_of` names the family.

A language that adds much to its family has a module of its own name.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from ....indexer.languages import family_of
from ..family import Family


class FileModules(Family):
    """For a family that has no module here."""

    functions_as_members = True


@cache
def family_class(language: str) -> type[Family]:
    """The class named after the language, or else the first, in its or its family's module."""
    modules = (f"{__name__}.{each}" for each in (language, family_of(language)))
    name = next(filter(find_spec, modules), "") if family_of(language) else ""
    if not name:
        return FileModules
    defined = (each for each in vars(import_module(name)).values() if isinstance(each, type))
    classes = [each for each in defined if issubclass(each, Family) and each.__module__ == name]
    return next((each for each in classes if each.__name__.lower() == language), classes[0])
