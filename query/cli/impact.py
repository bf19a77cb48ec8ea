"""The `impact` command."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ...indexer.base.wording import count_of
from ..arguments.worktrees import locate
from ..tools.impact import Impact
from .options import answer, asking, example, paged, print_notes, reading


@click.command()
@click.argument("base", required=False)
@click.option("--symbol", help="Start from this symbol, not from the changes.")
@click.option("--depth", type=int, default=2, help="Steps to follow, 1 to 10.  [default: 2]")
@click.option("--tests", is_flag=True, help="Print just the paths of all its tests, nearest first.")
@paged
@reading
@example(
    "scrooge impact main",
    "scrooge impact --symbol RequestContext.pop",
    "pytest $(scrooge impact --tests)",
)
def impact(**arguments: Any) -> None:
    """Show what a change broke or may affect, and the tests to run.

    The change is everything since the commit BASE (default HEAD), uncommitted work included.
    """
    if arguments["tests"] and arguments["format"] != "json":
        _print_tests(arguments | {"format": "text"})
    else:
        answer(Impact(**arguments))


def _print_tests(arguments: dict[str, Any]) -> None:
    """For a shell to pass on: all the paths, whatever the budget, and nothing else on stdout."""
    request = Impact(**arguments)
    with asking() as (repo, put):
        pages = [put(request)]
        while (offset := pages[-1].data["nextOffset"]) is not None:
            pages.append(put(replace(request, offset=offset)))
    root = locate(repo, request)[0].root  # pyright: ignore[reportArgumentType]
    paths = [_from_here(root / path) for page in pages for path in page.data["tests"]]
    notes = list(dict.fromkeys(note for page in pages for note in page.notes))
    if any(page.data.get("cutShort") for page in pages):
        paths = []  # a part of the tests could pass where the rest would fail
        notes.append("The search was cut short, so no paths are printed; run all the tests.")
    elif not paths:
        reason = pages[0].content.splitlines()[-1]
        notes.append(f"{reason} Given no paths, a test runner runs everything.")
    if missing := sum(not os.path.exists(path) for path in paths):
        notes.append(f"the work tree lacks {count_of(missing, 'listed file')}")
    if any(character.isspace() for path in paths for character in path):
        notes.append("a path has a blank, at which $(...) splits it; pass the lines to xargs")
    print_notes(notes)
    for path in paths:
        click.echo(path)
    click.get_current_context().exit(0 if paths else 1)


def _from_here(path: Path) -> str:
    with suppress(OSError, ValueError):  # the folder was deleted, or is on another drive
        path = Path(os.path.relpath(path))
    text = path.as_posix()
    return f"./{text}" if text.startswith(("-", "@")) else text  # not an option
