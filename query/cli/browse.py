"""Commands that show a repository's files, their outlines and their source."""

import os
from typing import Any

import click

from ..tools.context import Context
from ..tools.find import Find
from ..tools.grep import Grep
from ..tools.map import Map
from ..tools.skeleton import Skeleton
from ..tools.source import Source
from ..tools.tree import Tree
from .options import answer, example, paged, reading, repo_path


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
@example("scrooge map --tokens 1024", "scrooge map --level files --focus src/auth/session.py")
def map_(**arguments: Any) -> None:
    """Show the definitions that the code relies on most."""
    answer(Map(**arguments))


@click.command()
@click.argument("pattern")
@click.argument("path", nargs=-1)
@click.option("-w", "--word", is_flag=True, help="Only matches that are whole words.")
@click.option("-l", "--files-with-matches", "files", is_flag=True, help="Only the files' paths.")
@click.option("-c", "--count", is_flag=True, help="Each file's number of matching lines.")
@click.option("--context", type=int, default=0, metavar="N", help="Lines around each, up to 200.")
@click.option("--ext", multiple=True, metavar=".a,.b", help="Only files with these extensions.")
@click.option("-i", "--ignore-case", is_flag=True, help="Ignore the case of ASCII letters.")
@click.option("-F", "--fixed", is_flag=True, help="PATTERN is plain text, not a regex.")
@click.option("--file-pattern", metavar="GLOB", help="Only paths that match; with ! first, others.")
@click.option("-n", "--max-results", type=int, help="At most this many lines a page.")
@paged
@reading
@example(
    "scrooge grep -w --context 2 timeout src tests",
    "scrooge grep 'TODO|FIXME' --ext .py,.ts",
    "scrooge grep -F 'items[0]' --file-pattern '!tests/'",
)
def grep(files: bool, count: bool, **arguments: Any) -> None:
    """List the lines that match an RE2 pattern, by file rank.

    Each PATH is a file, a folder or a glob; with ! first, it is left out.
    """
    if (folder := repo_path() or "").isdigit() and not os.path.isdir(folder):
        raise click.UsageError(f"-C names the repository; for lines around use --context {folder}.")
    answer(Grep(**arguments, output="count" if count else "files" if files else None))


@click.command()
@click.argument("pattern")
@click.option("--type", type=click.Choice(["f", "d"]), help="Only files, or only folders.")
@paged
@reading
@example("scrooge find session", "scrooge find 'src/**/*.{ts,tsx}'")
def find(**arguments: Any) -> None:
    """List the paths that match a substring or glob, by file rank."""
    answer(Find(**arguments))


@click.command()
@click.argument("path", required=False)
@click.option("--depth", type=int, help="At most this many levels.")
@reading
@example("scrooge tree src --depth 2")
def tree(**arguments: Any) -> None:
    """Show the folders and files, with the number of files in each."""
    answer(Tree(**arguments))


@click.command()
@click.argument("path", required=False)
@paged
@reading
@example("scrooge skeleton src/auth/session.py", "scrooge skeleton src/auth --tokens 8000")
def skeleton(**arguments: Any) -> None:
    """Show the imports and signatures of a file or folder."""
    answer(Skeleton(**arguments))


@click.command()
@click.argument("kind")
@click.option("--module", metavar="NAME", help="Only this module or folder.")
@reading
@example("scrooge context dataclass", "scrooge context viewmodel --module :feature:cart")
def context(**arguments: Any) -> None:
    """Show how the project usually writes a kind of definition."""
    answer(Context(**arguments))


@click.command()
@click.argument("symbols", metavar="SYMBOL...", nargs=-1, required=True)
@click.option("--before", "-B", type=int, default=0, help="Lines of context above, up to 200.")
@click.option("--after", "-A", type=int, default=0, help="Lines of context below, up to 200.")
@paged
@reading
@example("scrooge source Flask.wsgi_app --after 5", "scrooge source push pop app.py:90-120")
def source(symbols: tuple[str, ...], **arguments: Any) -> None:
    """Print the exact source of symbols, or of lines.

    SYMBOL is a name, Class.method, path:name, path:line, path:first-last or a chunk id.
    """
    named = {"symbol": symbols[0]} if len(symbols) == 1 else {"symbols": symbols}
    arguments.update(named)
    answer(Source(**arguments))
