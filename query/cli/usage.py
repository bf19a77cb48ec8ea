"""Commands over the usage records."""

import sys
from pathlib import Path
from typing import Any

import click

from ...indexer.errors import ScroogeError
from ..tools.registry import TOOLS
from ..tools.statistics import Statistics
from ..usage.export import export_rows, write_csv, write_jsonl
from ..usage.history import PERIODS, Period, read_calls
from ..usage.report import html_report
from .options import answer, example, in_repository, reading, repository

in_period = click.option(
    "--period",
    type=click.Choice(list(PERIODS)),
    default="all",
    help="week and month are the last 7 and 30 days.  [default: all]",
)


class ToolName(click.Choice[str]):
    """A tool, by its own name or the one that it has over MCP."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).removeprefix("scrooge_")


@click.command()
@in_period
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a self-contained page with charts to FILE instead.",
)
@reading
@example("scrooge statistics --period week", "scrooge statistics --html savings.html")
def statistics(html: Path | None, **arguments: Any) -> None:
    """Show the tokens saved in this repository."""
    if html is None:
        return answer(Statistics(**arguments))
    page = html_report(repository(), Period.named(arguments["period"]))
    try:
        html.write_text(page, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise ScroogeError(f"cannot write {html}: {error.strerror}; name another file") from None
    click.echo(f"Wrote {html}")


@click.command()
@in_period
@click.option(
    "--tool",
    type=ToolName(list(TOOLS)),
    metavar="NAME",
    help="Only this tool's calls, such as search.",
)
@click.option("--format", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
@click.option("--anonymize", is_flag=True, help="Leave out queries and repository paths.")
@click.option("--all-repos", is_flag=True, help="Every repository, not only this one.")
@in_repository
@example("scrooge export --period month --format csv --anonymize > usage.csv")
def export(period: str, tool: str | None, format: str, anonymize: bool, all_repos: bool) -> int:
    """Print the usage records, one call a line."""
    recorded = read_calls(None if all_repos else repository(), Period.named(period))
    calls = [call for call in recorded if tool in (None, call.tool)]
    write = write_csv if format == "csv" else write_jsonl
    write(export_rows(calls, anonymize), sys.stdout)
    if not calls:
        click.echo("No calls recorded; --period, --tool and --all-repos choose others.", err=True)
    return 0 if calls else 1
