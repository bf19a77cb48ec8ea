"""The search command."""

from typing import Any, get_args

import click

from ..retrieval.filters import Filters
from ..retrieval.views import ViewName
from ..tools.search import Mode, Search
from .options import answer, example, reading


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("-n", "--max-results", type=int, help="Exactly this many results, if there are.")
@click.option(
    "--view",
    type=click.Choice(get_args(ViewName)),
    default="sketch",
    help="Signatures, the lines that match, or whole chunks.  [default: sketch]",
)
@click.option("--mode", type=click.Choice(get_args(Mode)), default="hybrid", show_default=True)
@click.option("--module", help="Only this module, such as :feature:auth, or folder.")
@click.option("--language", help="Only this language, such as kotlin.")
@click.option("--kind", help="Only this kind, such as class.")
@click.option("--tag", "tags", multiple=True, help="Only chunks with this tag. Repeatable.")
@click.option("--path", help="Only this file, folder or glob.")
@click.option("--explain", is_flag=True, help="Show each signal's part in the scores.")
@reading
@example(
    'scrooge query "where are sessions signed"',
    "scrooge query retry --kind function --path src --view implementation",
)
def query(text: tuple[str, ...], **arguments: Any) -> None:
    """Find code by meaning, name or error text."""
    filters = Filters(**{name: arguments.pop(name) for name in vars(Filters())})
    answer(Search(query=" ".join(text), filters=filters, **arguments))
