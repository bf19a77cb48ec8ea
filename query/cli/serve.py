"""The `serve` command."""

import click

from .options import in_repository, repo_path


@click.command()
@in_repository
def serve() -> None:
    """Run the MCP server on standard input and output.

    \b
    Example:
      scrooge serve -C ~/code/shop
    """
    from ..serve.server import run_server

    run_server(repo_path())
