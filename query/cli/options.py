"""Options that many commands share, and the step from a request to printed output."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from inspect import cleandoc
from threading import Event
from typing import Any, NamedTuple, TypeVar

import click

from ...indexer.git.repository import Repository, find_repository
from ...indexer.settings import load_settings
from ..api import Scrooge
from ..index.pool import SessionPool
from ..render.progress import progress_bars
from ..tools.base import Answer, Request

F = TypeVar("F", bound=Callable[..., Any])


def _remember(context: click.Context, _: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.find_root().params["repo_path"] = value


in_repository = click.option(
    "-C",
    metavar="DIR",
    expose_value=False,
    callback=_remember,
    help="Work in the repository around DIR.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
dry_run = click.option("--dry-run", is_flag=True, help="Say what would change.")
paged = click.option("--offset", type=int, default=0, help="Start at this item.")


def example(*lines: str) -> Callable[[F], F]:
    """Ends a command's help text with examples."""

    def add(function: F) -> F:
        block = "\n  ".join(["\b\nExample:", *lines])  # click does not rewrap a block after \b
        function.__doc__ = f"{cleandoc(function.__doc__ or '')}\n\n{block}"
        return function

    return add


def repo_path() -> str | None:
    """What `-C` named, before or after the command."""
    return click.get_current_context().find_root().params.get("repo_path")


def repository() -> Repository:
    return find_repository(repo_path())


def reading(command: F) -> F:
    """Adds `-C`, and the options for a request's `token_budget`, `format` and `rev`."""
    for option in (
        click.option("--format", type=click.Choice(["text", "json"]), help="Output format."),
        click.option("--json", "format", flag_value="json", help="Same as --format json."),
        click.option("--tokens", "token_budget", type=int, help="Token budget, 100 to 50,000."),
        click.option("--rev", help="Answer for this commit, without uncommitted work."),
        in_repository,
    ):
        command = option(command)
    return command


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"scrooge: {note}", err=True)


class Resident(NamedTuple):
    """What the resident process lends to a command."""

    pool: SessionPool
    cancelled: Event


class DeclinedError(Exception):
    """The repository's settings leave its commands to answer by themselves."""


@contextmanager
def asking() -> Iterator[tuple[Repository, Callable[[Request[Any]], Answer[Any]]]]:
    """The repository, and the way to put requests to it."""
    if resident := click.get_current_context().find_object(Resident):
        if not load_settings(repo := repository()).resident:
            resident.pool.drop(resident.pool.open(repo))  # with none left, the process exits
            raise DeclinedError
        scrooge = Scrooge(repo, "cli", pool=resident.pool)
        yield repo, partial(scrooge.ask, cancelled=resident.cancelled)
    else:
        with progress_bars() as progress:
            scrooge = Scrooge(repo_path(), "cli", progress)
            yield scrooge.session.repo, scrooge.ask


def answer(request: Request[Any]) -> None:
    """Print the answer, and exit 1 if it found nothing."""
    with asking() as (_, put):
        result = put(request)
    try:
        click.echo(result.content, color=True)  # escape codes in source text are text too
    except BrokenPipeError:  # click would exit with 1, which here means that nothing was found
        return
    click.get_current_context().exit(0 if result.found else 1)
