"""The `deps` command."""

from typing import Any

import click

from ..tools.deps import Deps
from .options import answer, example, paged, reading


@click.command()
@click.argument("symbol")
@click.option(
    "--direction",
    type=click.Choice(["forward", "reverse", "both"]),
    default="both",
    help="forward: what it uses. reverse: what uses it.  [default: both]",
)
@click.option("--depth", type=int, default=1, help="Go this many steps, up to 10.  [default: 1]")
@click.option("--to", metavar="SYMBOL", help="Show the shortest call paths to this symbol.")
@paged
@reading
@example(
    "scrooge deps Flask.wsgi_app --direction forward --depth 2",
    "scrooge deps Flask.wsgi_app --to save_session",
    "scrooge deps :core:data --direction reverse",
)
def deps(**arguments: Any) -> None:
    """Show what a symbol or module uses and what uses it, or how it reaches another."""
    answer(Deps(**arguments))
