"""`scrooge config`: show and change settings."""

import json
from typing import TYPE_CHECKING

import click

from ...indexer.settings import load_settings
from ...indexer.settings.values import SettingsScope
from .options import F, in_repository, print_notes, repository

if TYPE_CHECKING:
    from ..config.edit import SettingsEditor


def _scoped(command: F) -> F:
    for scope, whose in (("global", "all repositories"), ("local", "this repository")):
        described = f"Your personal settings for {whose}."
        command = click.option(f"--{scope}", "scope", flag_value=scope, help=described)(command)
    return in_repository(command)


def _editor(scope: SettingsScope | None) -> "SettingsEditor":
    from ..config.edit import SettingsEditor

    return SettingsEditor(None if scope == "global" else repository(), scope)


@click.group()
def config() -> None:
    """Show and change settings.

    Without --local or --global, changes go to .scrooge.toml, which is meant to be committed.

    \b
    Example:
      scrooge config ignore "docs/generated/"
    """


@config.command()
@click.option("--global", "is_global", is_flag=True, help="Leave out this repository's settings.")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@in_repository
def show(is_global: bool) -> None:
    """Print the settings in effect, as JSON.

    \b
    Example:
      scrooge config show
    """
    settings = load_settings(None if is_global else repository())
    print_notes(settings.notices)
    click.echo(json.dumps(settings.to_dict(), indent=2, ensure_ascii=False))


# So that a negative VALUE is refused as a value, not as an unknown option.
@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
@_scoped
def set_(key: str, value: str, scope: SettingsScope | None) -> None:
    """Set KEY to VALUE. `show` lists the keys.

    \b
    Example:
      scrooge config set token_budget 2000
    """
    click.echo("\n".join(_editor(scope).set(key, value)))


@config.command()
@click.argument("key", required=False)
@_scoped
def reset(key: str | None, scope: SettingsScope | None) -> None:
    """Remove KEY, or every key, from this repository's settings.

    \b
    Example:
      scrooge config reset token_budget
    """
    click.echo("\n".join(_editor(scope).reset(key)))


@config.command()
@click.argument("pattern")
@_scoped
def ignore(pattern: str, scope: SettingsScope | None) -> None:
    """Leave out the files that a gitignore PATTERN matches.

    \b
    Example:
      scrooge config ignore "*.snap"
    """
    click.echo("\n".join(_editor(scope).ignore(pattern)))


@config.command()
@click.argument("pattern")
@_scoped
def allow(pattern: str, scope: SettingsScope | None) -> None:
    """Let the files that PATTERN matches back in.

    A pattern for secrets or git-ignored files becomes a personal setting.

    \b
    Example:
      scrooge config allow vendor/acme/
    """
    click.echo("\n".join(_editor(scope).allow(pattern)))


@config.command()
@click.argument("pattern")
@_scoped
def remove(pattern: str, scope: SettingsScope | None) -> None:
    """Take PATTERN out of `ignore` and `allow`.

    \b
    Example:
      scrooge config remove "*.snap"
    """
    click.echo("\n".join(_editor(scope).remove(pattern)))
