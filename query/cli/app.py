"""The command table, and the one place that turns failures into a line and an exit status."""

import io
import os
import sys

import click

from ...indexer.errors import ScroogeError
from . import (
    agents,
    browse,
    bundles,
    config,
    deps,
    doctor,
    evaluate,
    explore,
    hooks,
    impact,
    index,
    navigate,
    query,
    serve,
    usage,
)
from .options import Resident, example

# The commands in each section of the help.
SECTIONS: dict[str, list[click.Command]] = {
    "Read": [
        explore.explore,
        query.query,
        browse.source,
        navigate.lookup,
        navigate.refs,
        navigate.callers,
        deps.deps,
        impact.impact,
        browse.skeleton,
        browse.context,
        browse.map_,
        browse.grep,
        browse.find,
        browse.tree,
    ],
    "Index": [
        index.status,
        index.build,
        index.init,
        index.update,
        index.verify,
        index.gc,
        bundles.pack,
        bundles.unpack,
        bundles.ci,
    ],
    "Set up": [
        agents.setup,
        agents.uninstall,
        agents.plugin,
        agents.instructions,
        agents.agent_hook,
        hooks.hooks,
        config.config,
        doctor.doctor,
        serve.serve,
    ],
    "Measure": [usage.statistics, usage.export, evaluate.eval_],
}
COMMANDS = [command for section in SECTIONS.values() for command in section]
ALIASES = {"search": "query", "impl": "source", "stats": "status"}


class Commands(click.Group):
    """Knows the aliases, and lists the commands by section."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, ALIASES.get(cmd_name, cmd_name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(str(each.name), each.get_short_help_str(64)) for each in commands]
                )


@click.group(
    cls=Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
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
