"""`scrooge doctor`."""

import json

import click

from ..doctor import examine
from .index import open_session
from .options import as_json, example, in_repository

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command()
@as_json
@in_repository
@example("scrooge doctor")
def doctor(as_json: bool) -> None:
    """Check the set-up, and say how to mend what is wrong.

    Covers git, settings, hooks, the index, the model, the resident process and agents.
    Exits 1 if a check fails.
    """
    with open_session() as session:
        findings = list(examine(session))
    if as_json:
        click.echo(json.dumps({"checks": [finding._asdict() for finding in findings]}))
    else:
        for check, level, detail in findings:
            click.echo(f"{click.style(f'{level:4}', fg=_COLOURS[level])}  {check:8}  {detail}")
    click.get_current_context().exit(1 if any(each.level == "fail" for each in findings) else 0)
