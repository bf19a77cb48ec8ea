"""Commands that build an index once and hand it to every clone."""

import json
import os
from pathlib import Path

import click

from ...githooks.ci.workflows import write_workflow
from ...indexer.base.wording import count_of, megabytes
from ..index import sharing
from .index import open_session
from .options import as_json, example, in_repository, print_notes, repository


def _report(text: str, notes: list[str], result: dict[str, object] | None) -> None:
    print_notes(notes)
    click.echo(text if result is None else json.dumps({"status": "ok"} | result))


@click.command()
@click.argument("rev", default="HEAD")
@click.option("-o", "--output", metavar="FILE", required=True, help="A file, or a folder.")
@click.option("--no-vectors", is_flag=True, help="Leave the vectors out.")
@as_json
@in_repository
@example("scrooge pack main -o index.scrooge")
def pack(rev: str, output: str, no_vectors: bool, as_json: bool) -> None:
    """Write a commit's index to one file, for other clones.

    Indexes REV (by default HEAD) first, if need be. The bundle holds the commit's source text,
    and no uncommitted work. In a folder, it is named after the commit.
    """
    with open_session() as session:
        if output.endswith(("/", os.sep)):
            os.makedirs(output, exist_ok=True)
        path, contents, notes = sharing.pack(session, Path(output), rev, not no_vectors)
    size = path.stat().st_size
    text = (
        f"Packed {contents.commit[:10]} into {path} ({megabytes(size)}): "
        f"{count_of(contents.file_count, 'file')}, {count_of(contents.chunk_count, 'chunk')}, "
        f"{'with' if contents.model else 'no'} vectors."
    )
    result = {
        "bundle": str(path),
        "commit": contents.commit,
        "bytes": size,
        "files": contents.file_count,
        "chunks": contents.chunk_count,
        "vectors": bool(contents.model),
    }
    _report(text, notes, result if as_json else None)


@click.command()
@click.argument("source", metavar="FILE|DIR")
@click.option("--no-vectors", is_flag=True, help="Embed nothing that the bundle lacks.")
@as_json
@in_repository
@example("scrooge unpack index.scrooge")
def unpack(source: str, no_vectors: bool, as_json: bool) -> None:
    """Verify a bundle, and build the index from it.

    The bundle may be of another commit: only what differs is parsed and embedded. Of a folder's
    bundles, the one nearest to HEAD is used.
    """
    with open_session() as session:
        done = sharing.unpack(session, Path(source), not no_vectors)
    text = (
        f"Unpacked {done.path} (commit {done.contents.commit[:10]}, "
        f"{count_of(done.contents.file_count, 'file')}) in {done.seconds:.1f} s. "
        f"Rebuilt here: {count_of(done.parsed, 'file')} parsed, "
        f"{count_of(done.embedded, 'chunk')} embedded."
    )
    result = {
        "bundle": str(done.path),
        "commit": done.contents.commit,
        "files": done.contents.file_count,
        "filesParsed": done.parsed,
        "chunksEmbedded": done.embedded,
        "timeMs": round(done.seconds * 1000),
    }
    _report(text, done.notes, result if as_json else None)


@click.group()
@example("scrooge ci init github")
def ci() -> None:
    """Build the index in CI."""


@ci.command()
@click.argument("host", type=click.Choice(["github", "gitlab"]))
@click.option("--source", metavar="SPEC", help="What pip installs Scrooge from: a git URL or path.")
@click.option("--branch", metavar="NAME", help="The branch to index; by default the main one.")
@click.option("--force", is_flag=True, help="Replace a workflow that differs.")
@in_repository
@example("scrooge ci init github --source git+https://git.example.com/tools/scrooge@v0.1.0")
def init(host: str, source: str | None, branch: str | None, force: bool) -> None:
    """Write a workflow that packs the index on every push.

    Without --source, the workflow installs Scrooge from the git commit that this copy came from,
    or else from what the CI secret SCROOGE_SOURCE names.
    """
    click.echo(write_workflow(repository(), host, source, branch, force))
