"""Prisma. The files of a schema see each other's models."""

from ..family import Family


class Prisma(Family):
    packages = True
