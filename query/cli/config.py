"""`scrooge config`: show and change settings."""

import json

import click

from ...indexer.settings import load_settings
from ...indexer.settings.values import SettingsScope
from ..config.edit import SettingsEditor
from .options import F, example, in_repository, print_notes, repository


def _scoped(command: F) -> F:
    for scope, whose in (("global", "all repositories"), ("local", "this repository")):
        described = f"Your personal settings for {whose}."
        command = click.option(f"--{scope}", "scope", flag_value=scope, help=described)(command)
    return in_repository(command)


def _editor(scope: SettingsScope | None) -> SettingsEditor:
    return SettingsEditor(None if scope == "global" else repository(), scope)


@click.group()
@example('scrooge config ignore "docs/generated/"')
def config() -> None:
    """Show and change settings.

    Without --local or --global, changes go to .scrooge.toml, which is meant to be committed.
    """


@config.command()
@click.option("--global", "is_global", is_flag=True, help="Leave out this repository's settings.")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@in_repository
@example("scrooge config show")
def show(is_global: bool) -> None:
    """Print the settings in effect, as JSON."""
    settings = load_settings(None if is_global else repository())
    print_notes(settings.notices)
    click.echo(json.dumps(settings.to_dict(), indent=2, ensure_ascii=False))


# So that a negative VALUE is refused as a value, not as an unknown option.
@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
@_scoped
@example("scrooge config set token_budget 2000")
def set_(key: str, value: str, scope: SettingsScope | None) -> None:
    """Set KEY to VALUE. `show` lists the keys."""
    click.echo("\n".join(_editor(scope).set(key, value)))


@config.command()
@click.argument("key", required=False)
@_scoped
@example("scrooge config reset token_budget")
def reset(key: str | None, scope: SettingsScope | None) -> None:
    """Remove KEY, or every key, from this repository's settings."""
    click.echo("\n".join(_editor(scope).reset(key)))


@config.command()
@click.argument("pattern")
@_scoped
@example('scrooge config ignore "*.snap"')
def ignore(pattern: str, scope: SettingsScope | None) -> None:
    """Leave out the files that a gitignore PATTERN matches."""
    click.echo("\n".join(_editor(scope).ignore(pattern)))


@config.command()
@click.argument("pattern")
@_scoped
@example("scrooge config allow vendor/acme/")
def allow(pattern: str, scope: SettingsScope | None) -> None:
    """Let the files that PATTERN matches back in.

    A pattern for secrets or git-ignored files becomes a personal setting.
    """
    click.echo("\n".join(_editor(scope).allow(pattern)))


@config.command()
@click.argument("pattern")
@_scoped
@example('scrooge config remove "*.snap"')
def remove(pattern: str, scope: SettingsScope | None) -> None:
    """Take PATTERN out of `ignore` and `allow`."""
    click.echo("\n".join(_editor(scope).remove(pattern)))
