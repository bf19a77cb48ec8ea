"""PHP."""

from ..family import Family


class Php(Family):
    packages = nested_packages = dotted_names = True
    constructor = "__construct"

    @classmethod
    def package_name(cls, path: str, namespaces: list[str]) -> str:
        """Of several `namespace a;` statements, each ends the one before."""
        return namespaces[-1] if namespaces else ""
