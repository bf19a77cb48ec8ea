"""Commands that follow references."""

from typing import Any, get_args

import click

from ..tools.lookup import Lookup, Refs, Role
from .options import answer, paged, reading

in_role = click.option(
    "--role", type=click.Choice(get_args(Role)), help="Only usages of this kind."
)


@click.command()
@click.argument("symbol")
@click.option("--usages/--no-usages", "include_usages", default=True, help="List its usages too.")
@in_role
@paged
@reading
def lookup(**arguments: Any) -> None:
    """Show where a symbol is defined and used.

    SYMBOL is a name, Class.method, path:name, path:line or a chunk id.

    \b
    Example:
      scrooge lookup RequestContext.pop
    """
    answer(Lookup(**arguments))


@click.command()
@click.argument("symbol")
@in_role
@paged
@reading
def refs(**arguments: Any) -> None:
    """List the usages of a symbol, by file.

    \b
    Example:
      scrooge refs SessionInterface --role inherit
    """
    answer(Refs(**arguments))


@click.command()
@click.argument("symbol")
@paged
@reading
def callers(**arguments: Any) -> None:
    """List the calls of a symbol: the resolved, then the possible.

    \b
    Example:
      scrooge callers RequestContext.pop
    """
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
def deps(**arguments: Any) -> None:
    """Show what a symbol uses and what uses it.

    \b
    Example:
      scrooge deps Flask.wsgi_app --direction forward
    """
    from ..tools.deps import Deps

    answer(Deps(**arguments))


@click.command()
@click.argument("base", required=False)
@click.option("--symbol", help="Start from this symbol, not from the changes.")
@click.option("--depth", type=int, default=2, help="Steps to follow, 1 to 10.  [default: 2]")
@paged
@reading
def impact(**arguments: Any) -> None:
    """Show what a change may break, and the tests to run.

    The change is everything since the commit BASE (default HEAD), uncommitted work included.

    \b
    Example:
      scrooge impact main
      scrooge impact --symbol RequestContext.pop
    """
    from ..tools.impact import Impact

    answer(Impact(**arguments))
