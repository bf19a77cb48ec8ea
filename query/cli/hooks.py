"""`scrooge hooks`: the git hooks that index each commit in the background."""

import json

import click

from ...githooks.install import hooks_status, install_hooks, uninstall_hooks
from ...githooks.scripts import HookStep
from .options import as_json, dry_run, example, in_repository, repository


@click.group()
@example("scrooge hooks install")
def hooks() -> None:
    """Manage the git hooks that index each commit."""


@hooks.command()
@dry_run
@in_repository
@example("scrooge hooks install --dry-run")
def install(dry_run: bool) -> None:
    """Add the hooks. Those that are there already keep running."""
    _print(install_hooks(repository(), dry_run), dry_run, "the hooks are already installed")


@hooks.command()
@dry_run
@in_repository
@example("scrooge hooks uninstall")
def uninstall(dry_run: bool) -> None:
    """Remove the hooks, and leave the files as they were."""
    _print(uninstall_hooks(repository(), dry_run), dry_run, "no hooks are installed")


@hooks.command()
@as_json
@in_repository
@example("scrooge hooks status")
def status(as_json: bool) -> None:
    """Say whether each hook will run, and if not, what to do."""
    found = hooks_status(repository())
    if as_json:
        click.echo(json.dumps({"hooks": [hook._asdict() for hook in found]}))
    else:
        click.echo("\n".join(f"{hook.event:14} {hook.state:10} {hook.detail}" for hook in found))


def _print(steps: list[HookStep], dry_run: bool, if_none: str) -> None:
    lines = [f"would {step.text}" if dry_run and step.run else step.text for step in steps]
    click.echo("\n".join(lines) or if_none)
