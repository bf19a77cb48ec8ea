"""`scrooge hooks`: the git hooks that index each commit in the background."""

import json

import click

from ...githooks.install import hooks_status, install_hooks, uninstall_hooks
from .options import as_json, dry_run, in_repository, repository


@click.group()
def hooks() -> None:
    """Manage the git hooks that index each commit.

    \b
    Example:
      scrooge hooks install
    """


@hooks.command()
@dry_run
@in_repository
def install(dry_run: bool) -> None:
    """Add the hooks. Those that are there already keep running.

    \b
    Example:
      scrooge hooks install --dry-run
    """
    click.echo("\n".join(install_hooks(repository(), dry_run)) or "the hooks are already installed")


@hooks.command()
@dry_run
@in_repository
def uninstall(dry_run: bool) -> None:
    """Remove the hooks, and leave the files as they were.

    \b
    Example:
      scrooge hooks uninstall
    """
    click.echo("\n".join(uninstall_hooks(repository(), dry_run)) or "no hooks are installed")


@hooks.command()
@as_json
@in_repository
def status(as_json: bool) -> None:
    """Say whether each hook will run, and if not, what to do.

    \b
    Example:
      scrooge hooks status
    """
    found = hooks_status(repository())
    if as_json:
        click.echo(json.dumps({"hooks": [hook._asdict() for hook in found]}))
    else:
        click.echo("\n".join(f"{hook.event:14} {hook.state:10} {hook.detail}" for hook in found))
