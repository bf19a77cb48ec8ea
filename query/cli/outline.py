"""Commands that show the shape of code without its bodies."""

from typing import Any

import click

from ..tools.context import Context
from ..tools.skeleton import Skeleton
from .options import answer, paged, reading


@click.command()
@click.argument("path", required=False)
@paged
@reading
def skeleton(**arguments: Any) -> None:
    """Show the imports and signatures of a file or folder.

    \b
    Example:
      scrooge skeleton src/auth/session.py
      scrooge skeleton src/auth --tokens 8000
    """
    answer(Skeleton(**arguments))


@click.command()
@click.argument("kind")
@click.option("--module", metavar="NAME", help="Only this module or folder.")
@reading
def context(**arguments: Any) -> None:
    """Show how the project usually writes a kind of definition.

    \b
    Example:
      scrooge context dataclass
      scrooge context viewmodel --module :feature:cart
    """
    answer(Context(**arguments))
