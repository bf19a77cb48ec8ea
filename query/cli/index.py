"""Commands that build, inspect and look after the index.

Each imports its work when it runs, so that `scrooge --help` stays quick.
"""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

import click

from ...indexer.base.wording import megabytes
from ...indexer.build.stats import describe_stats
from ...indexer.git.repository import find_repository
from ..index import upkeep
from ..index.session import Session
from ..render.progress import progress_bars
from ..tools.status import Status
from .options import answer, as_json, example, in_repository, paged, print_notes, reading, repo_path

no_vectors = click.option("--no-vectors", is_flag=True, help="Stop after the first stage.")


@contextmanager
def open_session(path: str | None = None) -> Iterator[Session]:
    repo = find_repository(path or repo_path())
    with progress_bars() as progress, closing(Session(repo, progress)) as session:
        yield session


@click.command()
@paged
@reading
@example("scrooge status --json")
def status(**arguments: Any) -> None:
    """Show what the index holds and whether it is fresh."""
    answer(Status(**arguments))


@click.command()
@click.argument("rev", required=False)
@click.option("--full", is_flag=True, help="Parse every file again.")
@no_vectors
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@as_json
@in_repository
@example("scrooge build main --no-vectors")
def build(**arguments: Any) -> None:
    """Build the index in the foreground, vectors included.

    Indexes REV, or else HEAD and the uncommitted work. Only what is new is parsed and embedded.
    """
    _build(**arguments)


@click.command()
@click.argument("path", required=False)
@no_vectors
@as_json
@in_repository
@example("scrooge init .")
def init(**arguments: Any) -> None:
    """Build the index of the repository at PATH from scratch."""
    _build(full=True, **arguments)


@click.command()
@click.argument("path", required=False)
@no_vectors
@as_json
@in_repository
@example("scrooge update")
def update(**arguments: Any) -> None:
    """Bring the index of the repository at PATH up to date."""
    _build(**arguments)


def _build(
    no_vectors: bool,
    as_json: bool,
    path: str | None = None,
    rev: str | None = None,
    full: bool = False,
    scheduler: str | None = None,
) -> None:
    with open_session(path) as session, ExitStack() as stack:
        executor = None
        if scheduler is not None:
            from ...indexer.build.workers.cluster import ClusterExecutor

            executor = stack.enter_context(closing(ClusterExecutor(scheduler)))
        built = upkeep.build(session, rev, full, not no_vectors, executor)
    print_notes(built.notes)
    result = {"status": "ok", "repo": str(session.repo.root), "stats": built.stats}
    click.echo(json.dumps(result) if as_json else describe_stats(built.stats))


@click.command()
@no_vectors
@in_repository
@example("scrooge verify")
def verify(no_vectors: bool) -> None:
    """Check every artifact, and rebuild what is damaged."""
    with open_session() as session:
        if not session.store.path.is_dir():
            return click.echo("There is no index to check; `scrooge build` makes one.")
        damaged = upkeep.verify(session)
        notes = upkeep.build(session, vectors=not no_vectors).notes if damaged else []
    print_notes(notes)
    for line in damaged:
        click.echo(f"damaged: {line}")
    click.echo("Rebuilt; the index is sound." if damaged else "The index is sound.")


@click.command()
@in_repository
@example("scrooge gc")
def gc() -> None:
    """Remove the indexes of commits that are no longer in use.

    Every build does this too. It keeps each worktree's HEAD, branch tips in recent use, and the
    commits last used (the keep_branch_days and keep_commits settings).
    """
    with open_session() as session:
        freed = upkeep.collect_garbage(session) if session.store.path.is_dir() else 0
    click.echo(f"Freed {megabytes(freed)}; {megabytes(session.store.disk_bytes())} in use.")
