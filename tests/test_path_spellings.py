"""A path means the same file, however the system or the shell spells it."""

import os
import sys
from types import SimpleNamespace
from unicodedata import normalize

import click.core
import pytest
from support import Repo

from scrooge.query.api import Scrooge
from scrooge.query.cli.app import run
from scrooge.query.serve.schema import parse_request

pytestmark = pytest.mark.usefixtures("inline_builder")


def ask(index, tool, **arguments):
    return index.ask(parse_request(tool, arguments)[0])


@pytest.mark.parametrize(
    "forms", [("NFD", "NFD", "NFC"), ("NFC", "NFC", "NFD"), ("NFC", "NFD", "NFC")], ids="-".join
)
def test_either_normal_form_names_a_file(tmp_path, forms):
    of_folders, of_file, typed = forms
    repo = Repo.create(tmp_path / normalize(of_folders, "dépôt"))
    path = normalize(of_folders, "café/") + normalize(of_file, "한글é.py")
    repo.commit({path: "def brew():\n    pass\n", "b.py": "", ".scrooge.toml": "vectors = false"})
    index = Scrooge(repo.root)
    root, folder, name = (normalize(typed, each) for each in (str(repo.root), "café", "한글é.py"))
    chunk = ask(index, "source", symbol="brew").data["chunks"][0]["id"]
    for tool, arguments in [
        ("source", {"symbol": f"{folder}/{name}:brew"}),
        ("source", {"symbol": f"{name}:1"}),
        ("source", {"symbol": f"{folder}.brew"}),
        ("source", {"chunk_id": normalize(typed, chunk)}),
        ("skeleton", {"path": f"{root}/{folder}/{name}"}),
        ("skeleton", {"path": folder}),
        ("tree", {"path": folder}),
        ("find", {"pattern": name}),
        ("find", {"pattern": f"{root}/{folder}/???.py"}),
        ("grep", {"pattern": "brew", "file_pattern": f"{folder}/*.py"}),
        ("search", {"query": "brew", "filters": {"path": folder}}),
        ("search", {"query": "brew", "filters": {"path": name}}),
        ("search", {"query": "brew", "filters": {"path": f"*/{name}"}}),
        ("search", {"query": "brew", "filters": {"module": folder}}),
        ("map", {"module": folder}),
        ("map", {"focus": [name]}),
    ]:
        answer = ask(index, tool, **arguments)
        assert answer.found, arguments
        assert normalize("NFC", name) in normalize("NFC", answer.content), arguments
    assert not ask(index, "grep", pattern="brew", file_pattern=f"!{folder}/").found


def test_files_that_differ_only_in_normal_form_stay_apart(repo):
    names = {form: normalize(form, "é.py") for form in ("NFC", "NFD")}
    repo.commit({name: f"def {form}(): pass\n" for form, name in names.items()})
    if (repo.root / names["NFC"]).samefile(repo.root / names["NFD"]):
        pytest.skip("this file system takes both for one name")
    for form, name in names.items():
        assert f"def {form}" in ask(Scrooge(repo.root), "skeleton", path=name).content


def test_a_glob_is_not_expanded_on_windows(repo, monkeypatch, capsys):
    repo.commit({"a.py": "", "b.py": "", "lib/c.py": ""})
    monkeypatch.chdir(repo.root)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["scrooge", "find", "*.py"])
    assert run() == 0
    assert "lib/c.py" in capsys.readouterr().out
