"""Check everything that Scrooge depends on, and say how to mend what is wrong."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from ..githooks.builder.client import as_builder
from ..githooks.install import hooks_status
from ..indexer.artifacts.verify import discard_all_damaged
from ..indexer.base.wording import count_of, megabytes
from ..indexer.embedding.model import ModelError, find_model, is_downloadable
from ..indexer.errors import ScroogeError
from ..indexer.git.command import git
from ..indexer.settings import Settings, load_settings
from ..indexer.settings.values import settings_files
from .agents.install.setup import registered_agents, registration_faults
from .index.session import Session
from .resident.control import describe
from .tools.base import Call
from .tools.status import Status

OLDEST_GIT = (2, 30)

Level = Literal["ok", "warn", "fail"]  # warn: Scrooge works, but could do better
Results = Iterator[tuple[Level, str]]


class Finding(NamedTuple):
    check: str
    level: Level
    detail: str


def examine(session: Session) -> Iterator[Finding]:
    """Every check runs, whatever those before it found. Nothing is mended."""
    checks: dict[str, Callable[[Session], Results]] = {
        "git": _git,
        "settings": _settings,
        "hooks": _hooks,
        "store": _store,
        "index": _index,
        "model": _model,
        "resident": _resident,
        "agents": _agents,
    }
    for name, check in checks.items():
        try:
            for level, detail in check(session):
                yield Finding(name, level, detail)
        except ScroogeError as error:
            yield Finding(name, "fail", str(error))
        except OSError as error:
            yield Finding(name, "fail", f"{error}; check its permissions and the free space")


def _git(session: Session) -> Results:
    if not session.repo.is_git:
        yield "ok", f"none: {session.repo.root} is indexed as a plain folder"
        return
    git(session.repo, "rev-parse", "--git-dir")  # fails if git distrusts or cannot read it
    version = git(session.repo, "--version").decode().removeprefix("git ").strip()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        oldest = ".".join(map(str, OLDEST_GIT))
        yield "warn", f"{version} is older than {oldest}, so requests may fail; upgrade git"
    else:
        yield "ok", version


def _settings(session: Session) -> Results:
    notices = load_settings(session.repo).notices
    for notice in notices:
        yield "warn", f"{notice}; remove the line, or use `scrooge config set --local`"
    if not notices:
        files = [str(file.path) for file in settings_files(session.repo) if file.path.exists()]
        yield "ok", ", ".join(files) or "the defaults"


def _hooks(session: Session) -> Results:
    if not session.repo.is_git or session.repo.is_bare:
        yield "ok", "none are needed here"
        return
    faults: dict[tuple[str, str], list[str]] = {}
    for hook in hooks_status(session.repo):
        if hook.state != "installed":
            faults.setdefault((hook.state, hook.detail), []).append(hook.event)
    for (state, detail), events in faults.items():
        said = "not run" if state == "manual" else state
        yield "fail" if state == "broken" else "warn", f"{', '.join(events)} {said}: {detail}"
    if not faults:
        yield "ok", "installed"


def _store(session: Session) -> Results:
    store = session.store
    if store.notice:
        yield "warn", store.notice
    if store.leftover:
        yield "warn", f"{store.leftover} is left over and not used; delete it to free the space"
    exists = store.path.is_dir()
    folder = next(each for each in (store.path, *store.path.parents) if each.exists())
    if not os.access(folder, os.W_OK):
        yield "fail", f"{folder} cannot be written; make it writable"
    elif not exists:
        yield "ok", f"{store.path} is not made yet"
    else:
        with as_builder(store, session.progress):  # a cleanup meanwhile would look like damage
            damaged = discard_all_damaged(store, dry_run=True)
        if damaged:
            count = count_of(len(damaged), "damaged file")
            yield "fail", f"{count} ({damaged[0]}); run `scrooge verify`"
        else:
            yield "ok", f"{store.path} is sound, {megabytes(store.disk_bytes())}"


def _index(session: Session) -> Results:
    settings = _usable_settings(session)
    if settings is None:
        yield "warn", "not checked until the settings are mended"
        return
    status = Status().run(Call(session, settings, settings.token_budget, "json", None)).data
    if error := status["last_build_error"]:
        yield "fail", f"the last build failed ({error}); run `scrooge build`"
    elif status["building"]:
        yield "ok", f"building: {status['building']}"
    elif status["status"] == "not_indexed":
        yield "warn", "not indexed; the first query or `scrooge build` does it"
    elif settings.vectors and status["vectors"] < 1 and not status["model_error"]:
        percent = int(100 * status["vectors"])
        yield "warn", f"{percent}% of the vectors are made; run `scrooge build`"
    else:
        is_fresh = status["freshness"] == "up_to_date"
        state = "up to date" if is_fresh else "behind the files until the next request"
        yield "ok", f"{count_of(status['total_files'], 'file')}, {state}"


def _model(session: Session) -> Results:
    if not (_usable_settings(session) or Settings()).vectors:
        yield "ok", "not needed, as vectors are off"
        return
    try:
        yield "ok", str(find_model().network)
    except ModelError as error:
        yield "warn" if is_downloadable() else "fail", str(error)


def _resident(session: Session) -> Results:
    is_on = (_usable_settings(session) or Settings()).resident
    if not is_on:
        yield "ok", "off, so each command answers by itself"
    try:
        found = describe()
    except PermissionError as error:
        yield "warn", f"not used, since {error}; delete that folder"
        return
    except (OSError, EOFError):
        yield "ok", "busy; meanwhile commands answer by themselves"
        return
    if found is None:
        if is_on:
            yield "ok", "not running; the next query starts it"
        return
    roots = ", ".join(found.faults) or "nothing"
    yield "ok", f"process {found.pid}, {megabytes(found.memory)}, with {roots} open"
    if fault := found.faults.get(str(session.repo.root)):
        yield "warn", f"each request here runs `git status`, since {fault}"


def _agents(session: Session) -> Results:
    faults = registration_faults(session.repo)
    for fault in faults:
        yield "warn" if fault.still_works else "fail", fault.text
    if not faults:
        agents = ", ".join(registered_agents(session.repo))
        yield "ok", agents or "none is registered; `scrooge setup` does that"


def _usable_settings(session: Session) -> Settings | None:
    try:
        return load_settings(session.repo)
    except ScroogeError:
        return None  # the settings check says why
