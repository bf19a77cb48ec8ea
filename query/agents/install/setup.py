"""Which changes set agents up or undo that, and whether what is registered still works."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ....indexer.errors import ScroogeError
from ....indexer.git.repository import Repository
from .changes import ConfigChange, Fault
from .hosts import HOSTS, plugin_entries


class SetupPlan(NamedTuple):
    steps: list[tuple[str, ConfigChange]]  # each with its verb
    problems: list[str]  # the files that must be left alone, and why


def plan(changes: Iterable[ConfigChange]) -> SetupPlan:
    """The changes that would alter a file. Nothing is written."""
    found = SetupPlan([], [])
    for change in changes:
        try:
            if verb := change.verb():
                found.steps.append((verb, change))
        except ScroogeError as error:
            found.problems.append(str(error))
    return found


def carry_out(planned: SetupPlan) -> list[str]:
    """Make every change that can be made, and return the problems with the others."""
    problems = list(planned.problems)
    for _, change in planned.steps:
        try:
            change.apply()
        except ScroogeError as error:
            problems.append(str(error))
    return problems


def present_agents(repo: Repository | None) -> list[str]:
    return [name for name, host in HOSTS.items() if host.is_present(repo)]


def changes_for(
    agents: Iterable[str], project: Repository | None, remove: bool = False
) -> list[ConfigChange]:
    """The changes for one project, or with None for all of the user's."""
    return [
        ConfigChange(HOSTS[name].title, entry, project, remove)
        for name in dict.fromkeys(agents)
        for entry in HOSTS[name].entries(project, every=remove)
    ]


def plugin_changes(repo: Repository, remove: bool = False) -> list[ConfigChange]:
    title = HOSTS["claude"].title
    return [ConfigChange(title, entry, repo, remove) for entry in plugin_entries(repo)]


def registration_faults(repo: Repository) -> list[Fault]:
    """What is wrong with the entries that agents have, and how to mend it."""
    faults = []
    for scope, project in (("user", None), ("project", repo)):
        for name in HOSTS:
            for change in changes_for([name], project):
                is_plugin = change in plugin_changes(repo)
                mend = "plugin install" if is_plugin else f"setup --agent {name} --scope {scope}"
                if fault := change.fault():
                    text = f"{change}: {fault.text}; run `scrooge {mend}`"
                    faults.append(Fault(text, fault.still_works))
    return faults


def registered_agents(repo: Repository) -> list[str]:
    """The titles of the agents that have an entry of ours, for the user or for this project."""
    titles: dict[str, None] = {}
    for change in changes_for(HOSTS, None) + changes_for(HOSTS, repo):
        with suppress(ScroogeError):  # `registration_faults` reports a file that is unreadable
            if change.is_in():
                titles[change.owner] = None
    return list(titles)
