"""The `source` command."""

from typing import Any

import click

from .options import answer, paged, reading


@click.command()
@click.argument("symbol")
@click.option("--before", "-B", type=int, default=0, help="Lines of context above, up to 200.")
@click.option("--after", "-A", type=int, default=0, help="Lines of context below, up to 200.")
@paged
@reading
def source(**arguments: Any) -> None:
    """Print the exact source of a symbol.

    SYMBOL is a name, Class.method, path:name, path:line or a chunk id.

    \b
    Example:
      scrooge source Flask.wsgi_app --after 5
    """
    from ..tools.source import Source

    answer(Source(**arguments))
