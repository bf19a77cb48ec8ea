"""The `deps` command."""

from typing import Any

import click

from .options import ask, example, paged, reading


@click.command()
@click.argument("symbol")
@click.option(
    "--direction",
    type=click.Choice(["forward", "reverse", "both"]),
    default="both",
    help="forward: what it uses. reverse: what uses it.  [default: both]",
)
@paged
@reading
@example("scrooge deps Flask.wsgi_app --direction forward")
def deps(**arguments: Any) -> None:
    """Show what a symbol uses and what uses it."""
    ask("deps", arguments)
