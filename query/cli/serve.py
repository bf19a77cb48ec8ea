"""The `serve` command."""

import click

from .options import example, in_repository, repo_path


@click.command()
@in_repository
@example("scrooge serve -C ~/code/shop")
def serve() -> None:
    """Run the MCP server on standard input and output."""
    from ..serve.server import run_server  # the MCP library is too large for every command

    run_server(repo_path())
