"""GraphQL. All files see each other's types and fragments, and may extend a type."""

from ..family import Family


class Graphql(Family):
    packages = open_types = True
