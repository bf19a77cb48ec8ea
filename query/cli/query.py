"""The search command."""

import sys
from typing import Any, get_args

import click

from ...indexer.base.decode import decode
from ...indexer.errors import ScroogeError
from ..retrieval.filters import Filters
from ..retrieval.views import ViewName
from ..tools.search import Mode, Search
from .options import answer, example, reading

MOST_PIPED_BYTES = 10_000_000  # so that endless input is refused too


def query_from(arguments: tuple[str, ...]) -> str:
    """The arguments as one text, or standard input if they are `-` and it is no terminal."""
    if arguments != ("-",) or not sys.stdin or sys.stdin.isatty():
        return " ".join(arguments)
    piped = sys.stdin.buffer.read(MOST_PIPED_BYTES + 1)
    if len(piped) > MOST_PIPED_BYTES:
        raise ScroogeError(f"standard input has over {MOST_PIPED_BYTES:,} bytes; shorten the query")
    return decode(piped)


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
    "scrooge query - < issue.txt",
)
def query(text: tuple[str, ...], **arguments: Any) -> None:
    """Find code by meaning, name, error or issue.

    With - for TEXT, the query is read from standard input.
    """
    filters = Filters(**{name: arguments.pop(name) for name in vars(Filters())})
    answer(Search(query=query_from(text), filters=filters, **arguments))
