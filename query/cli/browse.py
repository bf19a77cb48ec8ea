"""Commands for finding one's way around a repository."""

from typing import Any

import click

from ..tools.find import Find
from ..tools.grep import Grep
from ..tools.map import Map
from ..tools.tree import Tree
from .options import answer, paged, reading


@click.command("map")
@click.option(
    "--level",
    type=click.Choice(["repo", "modules", "files"]),
    default="repo",
    help="repo: the main types. modules: a summary of each. files: with members' signatures.",
)
@click.option("--module", metavar="NAME", help="Only this module or folder.")
@click.option("--focus", multiple=True, help="A file, folder or symbol to centre on. Repeatable.")
@reading
def map_(**arguments: Any) -> None:
    """Show the definitions that the code relies on most.

    \b
    Example:
      scrooge map --tokens 1024
      scrooge map --level files --focus src/auth/session.py
    """
    answer(Map(**arguments))


@click.command()
@click.argument("pattern")
@click.option("--ext", multiple=True, metavar=".a,.b", help="Only files with these extensions.")
@click.option("-i", "--ignore-case", is_flag=True, help="Ignore the case of ASCII letters.")
@click.option("-F", "--fixed", is_flag=True, help="PATTERN is plain text, not a regex.")
@click.option("--file-pattern", metavar="GLOB", help="Only paths that match; with ! first, others.")
@click.option("-n", "--max-results", type=int, help="At most this many lines a page.")
@paged
@reading
def grep(**arguments: Any) -> None:
    """List the lines that match an RE2 pattern, by file rank.

    \b
    Example:
      scrooge grep 'TODO|FIXME' --ext .py,.ts
      scrooge grep -F 'items[0]' --file-pattern '!tests/'
    """
    answer(Grep(**arguments))


@click.command()
@click.argument("pattern")
@click.option("--type", type=click.Choice(["f", "d"]), help="Only files, or only folders.")
@paged
@reading
def find(**arguments: Any) -> None:
    """List the paths that match a substring or glob, by file rank.

    \b
    Example:
      scrooge find session
      scrooge find 'src/**/*.{ts,tsx}'
    """
    answer(Find(**arguments))


@click.command()
@click.argument("path", required=False)
@click.option("--depth", type=int, help="At most this many levels.")
@reading
def tree(**arguments: Any) -> None:
    """Show the folders and files, with the number of files in each.

    \b
    Example:
      scrooge tree src --depth 2
    """
    answer(Tree(**arguments))
