"""The fingerprint covers the code that decides what is stored, and no other."""

import inspect
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from imports import ROOT, imported_by, name_of

from scrooge.indexer.build.records import new_record
from scrooge.indexer.build.writer import SegmentWriter
from scrooge.indexer.embedding.text import chunk_texts
from scrooge.indexer.extract.parse import parse
from scrooge.indexer.fingerprint import content_files
from scrooge.indexer.git.size_limit import within_limit
from scrooge.indexer.rank.graph import rank_files
from scrooge.indexer.source.dialects import Dialects
from scrooge.indexer.source.selection import Selection

DECIDERS = Selection, Dialects, new_record, parse, SegmentWriter, rank_files, chunk_texts
DECIDERS += (within_limit,)
# What they import without its having a say. The settings that matter are hashed by value.
PLUMBING = {
    "indexer/artifacts/mapped.py",
    "indexer/artifacts/segment.py",
    "indexer/artifacts/view.py",
    "indexer/base/files.py",
    "indexer/errors.py",
    "indexer/fingerprint.py",
    "indexer/settings/__init__.py",
}


def test_it_covers_exactly_what_the_deciding_code_imports():
    # The registry of languages loads their folders by name.
    languages = (ROOT / "indexer/languages").rglob("*.py")
    waiting = [path for path in languages if path.name != "display.py"]
    waiting += [Path(inspect.getfile(each)) for each in DECIDERS]
    reached = set()
    while waiting:
        path = waiting.pop()
        if name_of(path) not in reached | PLUMBING:
            reached.add(name_of(path))
            waiting += imported_by(path)
    hashed = {name_of(Path(path)) for path in content_files()}
    data = {name_of(path) for path in (ROOT / "indexer").rglob("*.scm")}
    packages = {name for name in hashed if name.endswith("/__init__.py")}
    assert hashed == reached | data | packages


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "indexer", tmp_path / "indexer", ignore=shutil.ignore_patterns("*.pyc"))
    return tmp_path / "indexer"


def engine_of(copy):
    script = "from indexer.fingerprint import engine; print(engine())"
    command = [sys.executable, "-B", "-c", script]
    return subprocess.run(command, cwd=copy.parent, capture_output=True, text=True)


def edit(paths):
    for path in paths:
        path.write_bytes(path.read_bytes() + b"\n")


def test_a_change_to_rendering_rebuilds_nothing_and_one_to_a_query_does(copy):
    before = engine_of(copy).stdout
    edit([*copy.glob("display/*.py"), *copy.rglob("display.py"), copy / "base/wording.py"])
    assert engine_of(copy).stdout == before != ""
    edit([next(copy.rglob("*.scm"))])
    assert engine_of(copy).stdout not in (before, "")


def test_a_hashed_file_cannot_be_renamed_unnoticed(copy):
    (copy / "build/writer.py").rename(copy / "build/segments.py")
    assert "writer.py" in engine_of(copy).stderr
