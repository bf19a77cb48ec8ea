"""Commands that follow references."""

from typing import Any, get_args

import click

from ..tools.lookup import Lookup, Refs, Role
from .options import answer, ask, example, paged, reading

in_role = click.option(
    "--role", type=click.Choice(get_args(Role)), help="Only usages of this kind."
)


@click.command()
@click.argument("symbol")
@click.option("--usages/--no-usages", "include_usages", default=True, help="List its usages too.")
@in_role
@paged
@reading
@example("scrooge lookup RequestContext.pop")
def lookup(**arguments: Any) -> None:
    """Show where a symbol is defined and used.

    SYMBOL is a name, Class.method, path:name, path:line or a chunk id.
    """
    answer(Lookup(**arguments))


@click.command()
@click.argument("symbol")
@in_role
@paged
@reading
@example("scrooge refs SessionInterface --role inherit")
def refs(**arguments: Any) -> None:
    """List the usages of a symbol, by file."""
    answer(Refs(**arguments))


@click.command()
@click.argument("symbol")
@paged
@reading
@example("scrooge callers RequestContext.pop")
def callers(**arguments: Any) -> None:
    """List the calls of a symbol: the resolved, then the possible."""
    answer(Refs(role="call", **arguments))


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
