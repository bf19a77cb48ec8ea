"""`doctor` finds each fault, and its advice mends it."""

import json
import os
import re
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from scrooge.githooks.install import install_hooks
from scrooge.indexer.artifacts.manifest import Manifest, Member, write_manifest
from scrooge.indexer.artifacts.mapped import checksum
from scrooge.indexer.artifacts.segment import Segment
from scrooge.indexer.artifacts.store import Store
from scrooge.indexer.git.repository import find_repository
from scrooge.query.api import Scrooge
from scrooge.query.doctor import examine


@pytest.fixture
def project(repo):
    repo.commit({".scrooge.toml": "vectors = false\n", "a.py": "def alpha(): ...\n"})
    return repo


def faults(repo):
    with Scrooge(repo.root) as scrooge:
        return {each.check: each for each in examine(scrooge.session) if each.level != "ok"}


def follow(repo, finding):
    command = re.findall(r"`scrooge ([^`]+)`", finding.detail)[-1]
    done = repo.run(*command.split())
    assert done.returncode == 0, done.stderr


def test_a_new_repository_only_warns_and_is_not_written(project):
    done = project.run("doctor", "--json")
    levels = {each["check"]: each["level"] for each in json.loads(done.stdout)["checks"]}
    assert done.returncode == 0 and not (project.root / ".scrooge").exists()
    assert [check for check, level in levels.items() if level != "ok"] == ["hooks", "index"]
    for finding in faults(project).values():
        follow(project, finding)
    assert not faults(project)


def test_faults_are_found_together_and_mended_by_the_advice(project, monkeypatch, tmp_path):
    project.run("build")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(tmp_path / "gone"))
        install_hooks(find_repository(project.root))
    table = next(project.root.glob(".scrooge/segments/*/chunks.parquet"))
    damaged = table.read_bytes()[:-1]
    table.write_bytes(damaged)
    done = project.run("doctor")
    assert done.returncode == 1 and re.search(r"fail +store .*chunks.parquet", done.stdout)
    assert table.read_bytes() == damaged
    found = faults(project)
    assert found["hooks"].level == "fail"
    follow(project, found["hooks"])
    follow(project, found["store"])
    assert not faults(project)


def test_bad_settings_do_not_hide_a_bad_model_folder(project, monkeypatch, tmp_path):
    project.write({".scrooge.toml": "# ours\nvectors = maybe\n"})
    monkeypatch.setenv("SCROOGE_MODEL_DIR", str(tmp_path))
    found = faults(project)
    assert found["settings"].level == found["model"].level == "fail"
    assert "line 2" in found["settings"].detail and "SCROOGE_MODEL_DIR" in found["model"].detail


def test_a_registration_whose_program_is_gone(project):
    entry = {"command": "/gone/scrooge", "args": ["serve"]}
    project.write({".cursor/mcp.json": json.dumps({"mcpServers": {"scrooge": entry}})})
    assert "scrooge setup --agent cursor" in faults(project)["agents"].detail


def test_the_registered_agents_are_named(project):
    assert "agents    none is registered" in project.run("doctor").stdout
    project.run("setup", "--yes", "--agent", "cursor")
    assert "agents    Cursor\n" in project.run("doctor").stdout


def test_without_git(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install git" in faults(project)["git"].detail
    shutil.move(project.root / ".git", project.root.parent / "unused")
    assert list(faults(project)) == ["index"]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for git is a POSIX script")
@pytest.mark.parametrize(
    ("version", "is_old"),
    [("2.9.5", True), ("2.29.2.windows.1", True), ("2.30.2", False), ("3.0.0 (Apple)", False)],
)
def test_an_old_git_gets_a_warning(project, tmp_path, monkeypatch, version, is_old):
    (tmp_path / "git").write_text(
        f'#!/bin/sh\ncase "$*" in *--version) echo "git version {version}"; exit;; esac\n'
        f'exec "{shutil.which("git")}" "$@"\n'
    )
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    finding = faults(project).get("git")
    assert bool(finding) == is_old
    assert not finding or (finding.level == "warn" and "older than 2.30" in finding.detail)


def test_a_segment_of_the_first_release_is_sound(project):
    """Its tables have other columns, and it stays in the store for a while after an upgrade."""
    with tarfile.open(Path(__file__).parent / "data/format-1/bundle.scrooge") as bundle:
        members = [each for each in bundle if each.name.startswith("segments/0/")]
        files = {Path(each.name).name: bundle.extractfile(each).read() for each in members}
    store = Store(find_repository(project.root))
    checksums = {name: checksum(data) for name, data in files.items()}
    segment = Segment(store.publish_segment(files, checksums, is_private=False), checksums)
    member, commit = Member(segment.name, checksums, b"\1" * len(segment)), "0" * 40
    write_manifest(store.manifest_path(commit, "old"), Manifest(commit, "old", [member], 0))
    assert "store" not in faults(project)
    assert project.run("verify").stdout == "The index is sound.\n"
