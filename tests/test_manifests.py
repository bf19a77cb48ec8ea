"""No manifest, however malformed, makes its reader fail."""

import json
from types import SimpleNamespace

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from scrooge.query.manifests import cargo, gomod, npm, pub, pyproject

NAMES = "Cargo.toml go.mod go.work package.json tsconfig.json pubspec.yaml pyproject.toml setup.cfg"
KEYS = """package name lib path workspace dependencies edition target bin patch crates-io exports
    extends compilerOptions paths baseUrl references tool setuptools package-dir poetry packages"""


def tables(values):
    return st.dictionaries(st.sampled_from(KEYS.split()), values, max_size=4)


VALUES = st.recursive(
    st.sampled_from(["", "a", "..", "../..", "file:.", "npm:", True, 1]),
    lambda inner: st.lists(inner, max_size=2) | tables(inner),
    max_leaves=12,
)


class Files:
    """As much of a snapshot as the readers use, with one text in every manifest."""

    def __init__(self, text):
        self.paths = [folder + name for folder in ("", "a/") for name in NAMES.split()]
        self.text, self.kept = text, {}

    def file(self, path):
        return SimpleNamespace(text=self.text, has_text=True) if path in self.paths else None

    def memo(self, key, find):
        return self.kept[key] if key in self.kept else self.kept.setdefault(key, find())


def names_in(text):
    files: object = Files(text)
    readers = cargo.crates, gomod.modules, npm.packages, pub.packages, pyproject.projects
    for package in npm.packages(files).values():
        assert all(isinstance(each, str) for each in package.entry_points(""))
    for aliases in npm.path_aliases(files, "a"):
        assert all(isinstance(each, str) for each in aliases.candidates("name"))
    return {package.name for read in readers for package in read(files).values()}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(tables(VALUES))
def test_values_of_the_wrong_type_count_as_missing(manifest):
    for text in (json.dumps(manifest), tomlkit.dumps(manifest)):
        assert all(isinstance(name, str) for name in names_in(text))


@pytest.mark.parametrize(
    "text",
    ["[" * 5000, "a = " + "[" * 5000, "name: *a", "? [a]\n: b", "\0", "module (\nreplace =>", ")"],
    ids=range(7),
)
def test_malformed_text_names_no_package(text):
    assert names_in(text) <= {"", "replace"}


def test_a_byte_order_mark_is_skipped():
    assert "shop" in names_in('\ufeff[package]\nname = "shop"\n')
