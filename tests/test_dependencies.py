"""What Scrooge needs is declared and bounded, and the install commands pick a Python that fits."""

import ast
import os
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from scrooge.githooks.ci import workflows

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = SpecifierSet(PROJECT["requires-python"])


def by_name(lines):
    return {canonicalize_name(each.name): each.specifier for each in map(Requirement, lines)}


REQUIRED = by_name(PROJECT["dependencies"])


def imports():
    """Each third-party import in the source, with the distributions that provide it."""
    providers = metadata.packages_distributions()
    for folder in ("indexer", "query", "githooks", "templates"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                names = []
                if isinstance(node, ast.Import):
                    names = [each.name for each in node.names]
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    names = [f"{node.module}.{each.name}" for each in node.names]
                for name in names:
                    if (top := name.partition(".")[0]) not in sys.stdlib_module_names:
                        yield name, set(map(canonicalize_name, providers.get(top, [])))


def test_every_imported_library_is_declared():
    declared = REQUIRED.keys() | by_name(PROJECT["optional-dependencies"]["dask"])
    found = dict(imports())
    assert "faiss" in found
    assert [name for name, providers in found.items() if not providers & declared] == []


def test_every_library_has_a_ceiling_and_admits_its_locked_version():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    locked = by_name(line for line in lines if not line.startswith("#"))
    for name, allowed in REQUIRED.items():
        (pin,) = locked[name]
        assert pin.version in allowed and "9999" not in allowed, name


def test_a_library_whose_internals_we_use_gets_only_patches():
    private = {each for name, providers in imports() if "._" in name for each in providers}
    for name in private | {"faiss-cpu", "huggingface-hub", "mcp", "tree-sitter"}:
        version = Version(metadata.version(name))
        assert f"{version.major}.{version.minor + 1}" not in REQUIRED[name], name


def test_every_grammar_is_pinned():
    pack = "tree-sitter-language-pack"
    grammars = [name for name in by_name(metadata.requires(pack)) if name != "tree-sitter"]
    assert "tree-sitter-c-sharp" in grammars
    for name in (pack, *grammars):
        assert str(REQUIRED[name]) == f"=={metadata.version(name)}"


def test_the_workflows_use_a_python_that_fits():
    assert workflows.PYTHON in PYTHONS


def fake_python(path, version):
    """Runs code as this Python would if it had that version. Otherwise prints the version."""
    pretend = f"import sys; sys.version_info = {Version(version).release}; exec(sys.argv[1])"
    path.write_text(
        f'#!/bin/sh\n[ "$2" = -c ] && exec "{sys.executable}" -c "{pretend}" "$3"\necho {version}\n'
    )
    path.chmod(0o755)


def pick_python(folder):
    command = [shutil.which("sh"), ROOT / "scripts/python", "--version"]
    return subprocess.run(command, env={"PATH": str(folder)}, capture_output=True, text=True)


@pytest.mark.skipif(os.name == "nt", reason="the script is for POSIX shells")
@pytest.mark.parametrize("default", ["3.10", "3.11", "3.13", "3.15"])
def test_the_install_commands_pick_a_python_that_fits(tmp_path, default):
    fake_python(tmp_path / "python3", default)
    alone = pick_python(tmp_path)
    assert (alone.returncode == 0) == (default in PYTHONS)
    assert default in PYTHONS or "needs Python 3.11 to 3.14" in alone.stderr

    (tmp_path / "python3.13").write_text("#!/bin/sh\nexit 127\n")  # a version manager's stub
    (tmp_path / "python3.13").chmod(0o755)
    fake_python(tmp_path / "python3.12", "3.12")
    assert pick_python(tmp_path).stdout.strip() == (default if default in PYTHONS else "3.12")
    for name in ("README.md", "docs/guide.md", "scripts/install"):
        text = (ROOT / name).read_text(encoding="utf-8")
        assert "scripts/python -m venv" in text and "python3 -m venv" not in text
