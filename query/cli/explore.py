"""The `explore` command."""

import sys
from typing import Any

import click

from ..tools.explore import Explore
from .options import answer, example, reading


@click.command()
@click.argument("text", nargs=-1)
@reading
@example(
    'scrooge explore "why is the session cookie not refreshed"',
    "pytest 2>&1 | scrooge explore",
)
def explore(text: tuple[str, ...], **arguments: Any) -> None:
    """Show the source that a question, issue or trace is about.

    Without TEXT, or with -, the text is read from standard input.
    """
    if not text and sys.stdin.isatty():
        raise click.UsageError("Give a text, or pipe one in.")
    is_piped = text in ((), ("-",))
    query = sys.stdin.buffer.read().decode(errors="replace") if is_piped else " ".join(text)
    answer(Explore(query=query, **arguments))
