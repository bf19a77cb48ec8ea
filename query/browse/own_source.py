"""Which files are the code that a repository is about."""

import re
from collections import Counter
from posixpath import basename, dirname, join

import numpy as np

from ...indexer.extract.model import DEFINITION, ROLES
from ...indexer.languages import is_code
from ...indexer.source.roles import is_auxiliary, is_build_script, is_example
from ..index.roles import role_path
from ..index.snapshot import Snapshot

EXAMPLES_ABOVE = 0.9  # of the code: a repository with more is a collection of examples
_SHELL = "bash"
_PACKAGE_FILES = ("__init__.py", "mod.rs")
_TEST_SUPPORT = re.compile(r"(?:^|/)test[_-]?(?:util|helper|support)s?[/.]", re.IGNORECASE)
_TEST_MODULE = re.compile(
    r"^[ \t]*#\[cfg\((?:all\()?test\b.*?\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?mod (\w+);", re.MULTILINE
)
# A folder or script at the top of the repository, such as `benchsuite/` or `run_benchmarks.py`.
_BENCHMARK = re.compile(r"(?:[^/]*[._-])?bench(?:mark)?(?:s|es|ing|suite)?(?:[/._-]|$)", re.I)


def own_source(snapshot: Snapshot) -> np.ndarray:
    """By file number: whether it is code, and no test, example, copy or build script."""
    if snapshot.repo.is_git:
        return _own_source(snapshot)
    # Each clone in a folder has its own leading language, and its own share of examples.
    return np.concatenate(
        [
            _own_source(part) & (not is_auxiliary(role_path(snapshot, prefix), ()))
            for prefix, part in snapshot.parts.items()
        ]
    )


def _own_source(snapshot: Snapshot) -> np.ndarray:
    paths, tags, languages = map(snapshot.column, ("path", "tags", "language"))
    for_tests = _compiled_for_tests(snapshot)
    code = [
        n
        for n in snapshot.file_numbers
        if is_code(languages[n])
        and not {"test", "generated"}.intersection(tags[n])
        and not is_build_script(paths[n])
        and not _TEST_SUPPORT.search(paths[n])
        and not paths[n].startswith(for_tests)
    ]
    # Where another language leads, shell scripts serve it.
    if code and Counter(languages[n] for n in code).most_common(1)[0][0] != _SHELL:
        code = [n for n in code if languages[n] != _SHELL]
    # A folder in which nothing is defined holds templates or the like.
    is_definition = snapshot.array("chunk.role") == ROLES.index(DEFINITION)
    defines = np.bincount(snapshot.chunk_files[is_definition], minlength=len(paths))
    folders = {dirname(paths[n]) for n in code if defines[n]}
    code = [n for n in code if dirname(paths[n]) in folders]
    own = [n for n in code if not is_auxiliary(paths[n], tags[n])]
    examples = [n for n in own if _BENCHMARK.match(paths[n])]
    own = sorted({*own} - {*examples})
    packages = {dirname(paths[n]) for n in own}
    for n in (n for n in code if is_example(paths[n])):
        (own if _is_subpackage(snapshot, paths[n], packages) else examples).append(n)
    if len(examples) > EXAMPLES_ABOVE * (len(own) + len(examples)):
        own += examples
    is_own = np.zeros(len(paths), bool)
    is_own[own] = True
    return is_own


def _compiled_for_tests(snapshot: Snapshot) -> tuple[str, ...]:
    """How the paths start of the Rust modules that are declared under `#[cfg(test)]`."""
    rust = [path for path in snapshot.paths if path.endswith(".rs")]
    folders, found = set(map(dirname, rust)), []
    for path in rust:
        stem = path.removesuffix(".rs")
        is_root = basename(stem) in ("lib", "main", "mod")
        if (is_root or stem in folders) and (file := snapshot.file(path)):
            for name in _TEST_MODULE.findall(file.text):
                module = join(dirname(path) if is_root else stem, name)
                found += f"{module}.rs", f"{module}/"
    return tuple(found)


def _is_subpackage(snapshot: Snapshot, path: str, packages: set[str]) -> bool:
    """Whether the folder that makes it look like an example is declared a part of the source."""
    folder = dirname(path)
    while is_example(folder):  # which asks about the folders above it
        folder = dirname(folder)
    is_declared = any(snapshot.file(f"{folder}/{name}") for name in _PACKAGE_FILES)
    return is_declared and "/" in folder and dirname(folder) in packages
