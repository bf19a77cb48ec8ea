"""The command table, and the one place that turns failures into a line and an exit status."""

import io
import os
import sys
from importlib import import_module

import click

from ...indexer.errors import ScroogeError
from .options import Resident, example

# The commands in each section of the help, each with its "module:function" in this package.
# `--help` loads all of these modules, so a command imports slow libraries only when it runs.
SECTIONS = {
    "Read": {
        "explore": "explore:explore",
        "query": "query:query",
        "source": "browse:source",
        "lookup": "navigate:lookup",
        "refs": "navigate:refs",
        "callers": "navigate:callers",
        "deps": "deps:deps",
        "impact": "impact:impact",
        "skeleton": "browse:skeleton",
        "context": "browse:context",
        "map": "browse:map_",
        "grep": "browse:grep",
        "find": "browse:find",
        "tree": "browse:tree",
    },
    "Index": {
        "status": "index:status",
        "build": "index:build",
        "init": "index:init",
        "update": "index:update",
        "verify": "index:verify",
        "gc": "index:gc",
        "pack": "bundles:pack",
        "unpack": "bundles:unpack",
        "ci": "bundles:ci",
    },
    "Set up": {
        "setup": "agents:setup",
        "uninstall": "agents:uninstall",
        "plugin": "agents:plugin",
        "instructions": "agents:instructions",
        "agent-hook": "agents:agent_hook",
        "hooks": "hooks:hooks",
        "config": "config:config",
        "doctor": "doctor:doctor",
        "serve": "serve:serve",
    },
    "Measure": {
        "statistics": "usage:statistics",
        "export": "usage:export",
        "eval": "evaluate:eval_",
    },
}
COMMANDS = {name: target for section in SECTIONS.values() for name, target in section.items()}
ALIASES = {"search": "query", "impl": "source", "stats": "status"}


class LazyGroup(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        target = COMMANDS.get(ALIASES.get(cmd_name, cmd_name))
        if target is None:
            return None
        module, function = target.split(":")
        return getattr(import_module(f".{module}", __package__), function)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl(
                    [(name, each.get_short_help_str(64)) for name, each in commands.items() if each]
                )


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "repo_path", metavar="DIR", help="Work in the repository around DIR.")
@click.version_option(package_name="scrooge-index", prog_name="scrooge")
@example('scrooge query "where are sessions signed"')
def app(repo_path: str | None) -> None:
    """A local code index that gives AI coding agents the right code in few tokens."""


def run(arguments: list[str] | None = None, resident: Resident | None = None) -> int:
    """Run a command, by default the one in `sys.argv`, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # On Windows click would expand a quoted `*.py` itself, as no shell does it there.
        status = app.main(
            arguments, "scrooge", standalone_mode=False, windows_expand_args=False, obj=resident
        )
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "scrooge"
        status = _fail(f"{error.format_message()} See `{command} --help`.")
    except click.Abort:
        status = 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except (ScroogeError, click.ClickException, OSError) as error:
        status = _fail(str(error))
    return status if isinstance(status, int) else 0


def _fail(message: str) -> int:
    click.echo(f"scrooge: {' '.join(message.splitlines())}", err=True)
    return 2
