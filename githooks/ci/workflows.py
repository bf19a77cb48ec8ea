"""CI workflows that keep a bundle of the main branch ready to fetch."""

import json
import re
import shlex
from importlib import metadata
from pathlib import Path

from ...indexer.base.decode import decode
from ...indexer.base.files import write_atomic
from ...indexer.errors import ScroogeError
from ...indexer.git.command import git
from ...indexer.git.repository import Repository
from ...templates import render
from .gitlab_stages import last_stage

MARKER = "# Packs the Scrooge index on every push. Written by `scrooge ci init`."
ARTIFACT = "scrooge-index"
BUNDLE = "index.scrooge"
PYTHON = "3.13"
GITHUB_FILE = ".github/workflows/scrooge.yml"
GITLAB_FILE = ".gitlab-ci.yml"
GITLAB_INCLUDED_FILE = ".gitlab/scrooge.yml"
LIKELIEST_STAGE = "test"

# On GitHub this picks a push's run, since the newest artifact could come from a fork.
_FETCH = {
    "github": 'd=$(mktemp -d) && gh run download "$(gh run list -w scrooge.yml -b {branch} -e push '
    "-s success -L 1 --json databaseId -q '.[0].databaseId // 0')\" "
    '-n {artifact} -D "$d" && scrooge unpack "$d"',
    "gitlab": 'd=$(mktemp -d) && glab job artifact {branch} {artifact} -p "$d/" '
    '&& scrooge unpack "$d/.scrooge-ci/cache"',
}
# The URL may hold a token, and both hosts print a plain variable in their logs.
_SET_SOURCE = {
    "github": "the repository secret SCROOGE_SOURCE (`gh secret set SCROOGE_SOURCE`)",
    "gitlab": "the CI variable SCROOGE_SOURCE, masked and protected,",
}
_MAIN_BRANCH_REFS = {"refs/remotes/origin/HEAD": "refs/remotes/origin/", "HEAD": "refs/heads/"}
_TOKEN_PARAMETER = re.compile(r"[?&][\w-]*(?:token|signature|sig|key|password)=", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/@]*:[^/@]*@|(?<=https://)[^/@]+@|(?<=http://)[^/@]+@")


def write_workflow(
    repo: Repository, host: str, source: str | None, branch: str | None, force: bool
) -> str:
    """Write the host's workflow, and return what to tell the user."""
    if not repo.is_git or repo.is_bare:
        raise ScroogeError(f"{repo.root} is no git work tree; run `scrooge ci init` in a clone")
    source = _own_source() if source is None else _checked_source(source, host)
    main = _main_branch(repo) if branch is None else branch
    _check_text("--branch", main)
    name = GITHUB_FILE if host == "github" else _gitlab_file(repo)
    fetch = _FETCH[host].format(branch=shlex.quote(main), artifact=ARTIFACT)
    if host == "github":
        branch = re.sub(r"[+!*?\[\]\\]", r"\\\g<0>", main)  # GitHub reads it as a pattern
    is_included = name == GITLAB_INCLUDED_FILE
    stage = last_stage(repo.root, GITLAB_FILE, name) if is_included else None
    text = render(
        f"ci_{host}.yml.j2",
        marker=MARKER,
        fetch=fetch,
        source=source and _yaml_text(source),
        branch=branch and _yaml_text(branch),
        python=PYTHON,
        artifact=ARTIFACT,
        bundle=BUNDLE,
        stage=is_included and _yaml_text(stage or LIKELIEST_STAGE),
        install=render("ci_install.sh.j2").strip(),
        index=render("ci_index.sh.j2", bundle=BUNDLE).strip(),
    )
    lines = [_write(repo, name, text, force)]
    if is_included and name not in _read(repo.root / GITLAB_FILE):
        lines.append(f"Add it to {GITLAB_FILE}:\n  include:\n    - local: {name}")
    if is_included and not stage:
        lines.append(
            f"The pipeline's stages are not all known here. If `{LIKELIEST_STAGE}` is not one "
            f"of them, change the stage in {name} to another, but not to .pre or .post."
        )
    if source:
        lines.append(f"It installs Scrooge from {source}.")
    else:
        lines.append(
            f"Set {_SET_SOURCE[host]} to the git URL that pip installs Scrooge from, "
            "or run this again with --source."
        )
    return "\n".join([*lines, f"Once it has run, fetch the index into any clone:\n  {fetch}"])


def _gitlab_file(repo: Repository) -> str:
    """A project that has its own pipeline gets a separate file to include."""
    pipeline = _read(repo.root / GITLAB_FILE)
    return GITLAB_INCLUDED_FILE if pipeline and not pipeline.startswith(MARKER) else GITLAB_FILE


def _read(path: Path) -> str:
    return decode(path.read_bytes()) if path.is_file() else ""


def _write(repo: Repository, name: str, text: str, force: bool) -> str:
    path = repo.root / name
    if path.resolve() != path:
        raise ScroogeError(f"{name} is reached through a link, and is not written; remove the link")
    if (before := _read(path)) == text:
        return f"{name} is up to date."
    if before and not force:
        raise ScroogeError(f"{name} exists, and differs; replace it with --force")
    write_atomic(path, text.encode())
    return f"Wrote {name}; commit it."


def _yaml_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _check_text(option: str, text: str) -> None:
    if not text.strip() or not text.isprintable() or "${{" in text:
        raise ScroogeError(f"{option} is {text!r}; give one line of text, with no CI expression")


def _checked_source(source: str, host: str) -> str:
    _check_text("--source", source)
    if _CREDENTIALS.search(source) or _TOKEN_PARAMETER.search(source):
        raise ScroogeError(
            "--source holds credentials, which would be committed; "
            f"leave it out, and set {_SET_SOURCE[host]} to it"
        )
    if re.fullmatch(r"\s*scrooge\s*([\[<>=!~].*)?", source, re.IGNORECASE):
        raise ScroogeError("`scrooge` on PyPI is another project; give --source a git URL or path")
    return source


def _own_source() -> str | None:
    """The git commit that this installation came from, as its installer recorded it (PEP 610)."""
    try:
        origin = json.loads(
            metadata.distribution("scrooge-index").read_text("direct_url.json") or ""
        )
        url, commit = _CREDENTIALS.sub("", origin["url"]), origin["vcs_info"]["commit_id"]
    except (metadata.PackageNotFoundError, KeyError, ValueError):
        return None
    if url.startswith("file:"):
        return None
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"{origin['vcs_info']['vcs']}+{url}@{commit}{folder}"


def _main_branch(repo: Repository) -> str:
    for ref, prefix in _MAIN_BRANCH_REFS.items():
        if target := git(repo, "symbolic-ref", "--quiet", ref, accept=(0, 1)).strip():
            return target.decode(errors="replace").removeprefix(prefix)
    return "main"
