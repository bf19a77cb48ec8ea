"""The commands that list where a name stands."""

from typing import Any, get_args

import click

from ..tools.lookup import Lookup, Refs, Role
from .options import answer, example, paged, reading

in_role = click.option(
    "--role", type=click.Choice(get_args(Role)), help="Only usages of this kind."
)
in_path = click.option("--path", help="Only in this file or folder, or in what a glob matches.")
no_tests = click.option("--no-tests", is_flag=True, help="Leave out tests.")


@click.command()
@click.argument("symbol")
@click.option("--usages/--no-usages", "include_usages", default=True, help="List its usages too.")
@in_role
@in_path
@no_tests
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
@in_path
@no_tests
@paged
@reading
@example("scrooge refs SessionInterface --role inherit")
def refs(**arguments: Any) -> None:
    """List every line that a rename must look at, by file."""
    answer(Refs(**arguments))


@click.command()
@click.argument("symbol")
@in_path
@no_tests
@paged
@reading
@example("scrooge callers RequestContext.pop")
def callers(**arguments: Any) -> None:
    """List the calls of a symbol: the resolved, then the possible."""
    answer(Refs(role="call", **arguments))
