"""Scrooge as a stranger gets it: from a wheel, far from this checkout."""

import shutil
import site
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("indexer", "query", "githooks", "templates")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX virtual environments")


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_wheel_works_in_a_repository_with_folders_named_like_ours(repo, tmp_path, monkeypatch):
    source, venv = tmp_path / "source", tmp_path / "a venv"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    shipped = {p.relative_to(source).as_posix() for f in FOLDERS for p in (source / f).rglob("*.*")}
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    (wheel,) = (source / "dist").iterdir()
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert names == {f"scrooge/{name}" for name in shipped}

    # The dependencies are borrowed by path, which leaves the editable install's hook unloaded.
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/python", "-m", "pip", "install", "--no-deps", "--no-index", wheel)
    (packages,) = venv.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    shutil.rmtree(source)
    monkeypatch.setenv("PATH", str(venv / "bin"), prepend=":")

    trap = "raise SystemExit('the repository was imported')\n"
    repo.commit({f"{name}/__init__.py": trap for name in ("scrooge", "numpy", *FOLDERS)})
    assert repo.run("hooks", "install").returncode == 0
    assert "a venv" in (repo.root / ".git/hooks/post-commit").read_text()
    commit = repo.commit({"query/tax.py": "def value_added_tax(net):\n    return net / 5\n"})
    deadline = time.monotonic() + 120
    while not any(repo.root.glob(f".scrooge/commits/{commit}/*.json")):
        assert time.monotonic() < deadline, "the hook built nothing"
        time.sleep(0.1)
    assert repo.json("query", "value added tax")["results"][0]["path"] == "query/tax.py"
    assert repo.git("status", "--porcelain") == ""
