"""The commands that set agents up, and the ones that agents run."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from ...githooks.builder.queue import Queue
from ...githooks.install import install_hooks, uninstall_hooks
from ...githooks.scripts import HookStep
from ...indexer.artifacts.store import Store
from ...indexer.base.guarded import discard
from ...indexer.errors import ScroogeError
from ...indexer.git.repository import Repository
from ..agents.hook.main import main as answer_hook
from ..agents.install import setup as agents
from ..agents.install.changes import ConfigChange
from ..agents.install.hosts import HOSTS
from ..agents.instructions import instructions as instructions_text
from ..resident import control
from ..serve.pi import serve
from ..serve.project import tools_for
from .options import dry_run, example, in_repository, repo_path, repository

_SCOPES = click.Choice(["user", "project"])
_agent = click.option(
    "--agent", "names", type=click.Choice(list(HOSTS)), multiple=True, help="Only this agent."
)
_yes = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


@click.command()
@_agent
@click.option(
    "--scope", type=_SCOPES, default="user", help="All your projects (default), or this one."
)
@_yes
@dry_run
@in_repository
@example("scrooge setup --agent claude --agent codex --yes")
def setup(names: Sequence[str], scope: str, yes: bool, dry_run: bool) -> None:
    """Install the git hooks here, and register with your agents."""
    repo = _repository_for(scope)
    project = _with_files(repo) if repo and scope == "project" else None
    names = names or agents.present_agents(repo)
    if not names:
        click.echo(f"No agent was found; name one with --agent ({', '.join(HOSTS)}).")
    if not (repo and repo.is_git):
        click.echo("This is no git repository, so it gets no git hooks.")
        repo = None
    changes = agents.changes_for(names, project)
    if not _change(changes, dry_run, ask=not yes, repo=repo, git_hooks=install_hooks):
        return
    for name in names:
        if project and HOSTS[name].project_note:
            click.echo(f"{HOSTS[name].title} {HOSTS[name].project_note}.")
    click.echo("Next: run `scrooge build` in a repository, and restart your agents.")


@click.command()
@_agent
@click.option("--scope", type=_SCOPES, help="Only your own settings, or only this project's.")
@_yes
@dry_run
@in_repository
@example("scrooge uninstall --dry-run")
def uninstall(names: Sequence[str], scope: str | None, yes: bool, dry_run: bool) -> None:
    """Undo `setup` and `plugin install`. The index and usage records stay.

    The git hooks and any indexing in the background go with the last agent.
    The resident process is stopped.
    """
    repo = _repository_for(scope)
    places = {"user": None} | ({"project": repo} if repo else {})
    going: list[ConfigChange] = []
    staying: list[ConfigChange] = []
    for each, project in places.items():
        for name in HOSTS:
            is_named = scope in (None, each) and name in (names or HOSTS)
            changes = going if is_named else staying
            changes += agents.changes_for([name], project, remove=True)
    hooked = None if agents.plan(staying).steps else repo
    ask = not yes and sys.stdin.isatty()
    jobs = Queue(Store(hooked)).unawaited_jobs() if hooked else []
    _change(going, dry_run, ask, hooked, uninstall_hooks, stops=control.running(), jobs=jobs)


@click.group()
@example("scrooge plugin install")
def plugin() -> None:
    """Manage Claude Code's hooks and allowed commands in this project."""


@plugin.command("install")
@dry_run
@in_repository
@example("scrooge plugin install")
def plugin_install(dry_run: bool) -> None:
    """Add the hooks, and allow the commands that only read."""
    _change(agents.plugin_changes(_with_files(repository())), dry_run)


@plugin.command("uninstall")
@dry_run
@in_repository
@example("scrooge plugin uninstall")
def plugin_uninstall(dry_run: bool) -> None:
    """Remove what `plugin install` added."""
    _change(agents.plugin_changes(repository(), remove=True), dry_run)


@plugin.command("status")
@in_repository
@example("scrooge plugin status")
def plugin_status() -> None:
    """Say whether the hooks are installed and will run."""
    settings = agents.plugin_changes(repository())[0]
    if not settings.is_in():
        click.echo("not installed in this project; run `scrooge plugin install`")
    elif fault := settings.fault():
        click.echo(f"broken in {settings.shown_path}: {fault.text}; run `scrooge plugin install`")
    else:
        click.echo(f"installed in {settings.shown_path}")


@plugin.command("bridge", hidden=True)
@example("echo '{}' | scrooge plugin bridge")
def plugin_bridge() -> None:
    """Answer the pi extension's tool calls, one JSON line each."""
    serve()


@click.command()
@example("scrooge instructions >> AGENTS.md")
def instructions() -> None:
    """Print the text for a CLAUDE.md or AGENTS.md."""
    click.echo(instructions_text(tools_for(repo_path() or ".")), nl=False)


# A usage error would exit 2, which blocks the agent's tool call.
@click.command("agent-hook", context_settings={"ignore_unknown_options": True})
@click.argument("ignored", nargs=-1, expose_value=False, metavar="")
@example('echo \'{"hook_event_name": "SessionStart", "cwd": "."}\' | scrooge agent-hook')
def agent_hook() -> None:
    """Reply to one Claude Code hook event on standard input."""
    answer_hook()


def _repository_for(scope: str | None) -> Repository | None:
    """Personal settings can be changed from anywhere, the home folder included."""
    try:
        return repository()
    except ScroogeError:
        if scope == "project" or repo_path():
            raise
        return None


def _with_files(repo: Repository) -> Repository:
    if repo.is_bare:
        raise ScroogeError(f"{repo.root} is a bare repository; run this in one of its work trees")
    return repo


def _change(
    changes: Sequence[ConfigChange],
    dry_run: bool,
    ask: bool = False,
    repo: Repository | None = None,
    git_hooks: Callable[[Repository, bool], list[HookStep]] = install_hooks,
    stops: Sequence[Path] = (),
    jobs: Sequence[Path] = (),
) -> bool:
    """Show the changes, then make them. Returns whether any were made.

    `stops` are the sockets of resident processes to stop, and `jobs` the builder's to drop.
    """
    plan = agents.plan(changes)
    lines = [step.text for step in git_hooks(repo, True)] if repo else []  # a dry run
    lines += [f"{verb} {change}" for verb, change in plan.steps]
    lines += [f"stop the resident process at {path}" for path in stops]
    lines += ["stop the indexing that goes on in the background"] if jobs else []
    if lines:
        click.echo("\n".join(["Changes:", *(f"  {line}" for line in lines)]))
    elif not plan.problems:
        click.echo("Nothing to change.")
    problems = plan.problems
    is_going_ahead = bool(lines) and not dry_run and (not ask or _confirmed())
    if is_going_ahead:
        problems = agents.carry_out(plan)
        if repo:
            git_hooks(repo, False)
        for path in stops:
            if not control.stop(path):
                click.echo("The resident process is busy, and will end after its request.")
        for path in jobs:
            discard(path)
    if lines:
        click.echo("Done." if is_going_ahead else "Nothing was changed.")
    if problems:
        raise ScroogeError(f"{'; '.join(problems)}; mend that and run this again")
    return is_going_ahead


def _confirmed() -> bool:
    try:
        return click.confirm("Go ahead?", default=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo()
        raise ScroogeError("nothing was changed, as no one can confirm; pass --yes") from None
