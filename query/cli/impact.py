"""The `impact` command."""

from typing import Any

import click

from .options import ask, example, paged, reading


@click.command()
@click.argument("base", required=False)
@click.option("--symbol", help="Start from this symbol, not from the changes.")
@click.option("--depth", type=int, default=2, help="Steps to follow, 1 to 10.  [default: 2]")
@paged
@reading
@example("scrooge impact main", "scrooge impact --symbol RequestContext.pop")
def impact(**arguments: Any) -> None:
    """Show what a change may break, and the tests to run.

    The change is everything since the commit BASE (default HEAD), uncommitted work included.
    """
    ask("impact", arguments)
