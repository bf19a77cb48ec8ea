"""A language is one folder, and the code that serves all languages knows none of them."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from imports import ROOT, SOURCES, code_of, imported_by, name_of

from scrooge.indexer.extract.queries import load_grammar, query_files
from scrooge.indexer.languages import KINDS, LANGUAGES, OTHER, SPECS, display, family_of

FOLDER = ROOT / "indexer/languages"
CORE = [
    path
    for path in SOURCES
    if path.parent == FOLDER
    or name_of(path).startswith(("indexer/extract/", "indexer/display/", "indexer/rank/links"))
]
OWN_SPECS = [spec for spec in SPECS.values() if spec.language != OTHER]


@pytest.mark.parametrize("path", CORE, ids=name_of)
def test_the_core_names_no_language(path):
    known = {*SPECS, *map(family_of, LANGUAGES)} - {OTHER, "text", ""}
    strings, names = code_of(path)
    words = {word for text in strings for word in text.split()}
    words |= {word for name in names for word in name.lower().split("_")}
    assert words & known == set()
    assert [each for each in imported_by(path) if each.parent.parent == FOLDER] == []


def test_the_core_holds_no_node_type_of_a_single_family():
    types = set()
    for spec in OWN_SPECS:
        if spec.grammar:
            grammar = load_grammar(spec.grammar)
            kinds = map(grammar.node_kind_for_id, range(grammar.node_kind_count))
            types |= {(kind, family_of(spec.language)) for kind in kinds}
    families = Counter(kind for kind, _ in types)
    # A single word, such as `import`, is as likely to be one of our own captures.
    rare = {kind for kind, count in families.items() if count == 1 and re.match(r"\w+_\w", kind)}
    assert "template_declaration" in rare
    words = {word for path in CORE for text in code_of(path)[0] for word in text.split()}
    assert words & rare - set(KINDS) == set()


def test_every_query_file_is_used():
    names = "definitions", "references"
    used = {path for spec in OWN_SPECS for name in names for path in query_files(spec, name)}
    assert used == set(Path(display.__file__).parent.rglob("*.scm"))


@pytest.mark.parametrize("field", ["files", "interpreters"])
def test_no_two_dialects_claim_the_same_files(field):
    claims = Counter(name for spec in OWN_SPECS for name in getattr(spec, field).split())
    assert [name for name, count in claims.items() if count > 1] == []


def run(script, folder):
    done = subprocess.run(
        [sys.executable, "-B", "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_loading_the_registry_loads_only_specs():
    script = """
import re, sys, typing
re._compile = None  # any attempt to compile a pattern now fails
import indexer.languages
print(*sys.modules)"""
    modules = run(script, ROOT)
    ours = {name.removeprefix("indexer.languages.") for name in modules if "indexer." in name}
    assert ours == {"indexer.languages", "spec", *LANGUAGES}
    assert "tree_sitter" not in modules


def test_a_new_folder_takes_over_an_extension_with_no_other_edit(tmp_path):
    shutil.copytree(ROOT / "indexer", tmp_path / "indexer", ignore=shutil.ignore_patterns("*.pyc"))
    folder = tmp_path / "indexer/languages/acme"
    folder.mkdir()
    (folder / "__init__.py").write_text(
        "from ..spec import FUNCTIONS, Spec, TagRule\n"
        "RULE = TagRule('def on_', 'event', 'handler', FUNCTIONS)\n"
        "SPEC = Spec(files='.star', grammar='starlark', tag_rules=(RULE,))\n"
    )
    (folder / "definitions.scm").write_text(
        "(function_definition name: (_) @name) @definition.function"
    )
    (folder / "references.scm").write_text("(call function: (identifier) @name.call)")
    (folder / "display.py").write_text("COMMENT_MARK = '#'")
    script = """
from indexer.extract.file import extract
from indexer.languages import *
from indexer.languages.display import comment_mark
found = extract("def on_start():\\n    go()\\n", dialect_for("a.star"))
assert "acme" in LANGUAGES and "event" in TAGS and "handler" in CALLABLE_KINDS & set(KINDS)
print(found.language, family_of("acme"), found.chunks[0].kind, found.refs[0].name)
print(comment_mark("acme"), dialect_for("a.bzl"))"""
    assert run(script, tmp_path) == ["acme", "acme", "handler", "go", "#", "starlark"]


@pytest.mark.parametrize(
    ("language", "name", "signature", "owner", "expected"),
    [
        ("python", "_check", "def _check(self)", "class", True),
        ("python", "__init__", "def __init__(self)", "class", False),
        ("kotlin", "Row", "class Row(private val id: Int)", "class", False),
        ("kotlin", "", "private val id: Int", "class", True),
        ("swift", "", "@exclusivity(unchecked) private var events", "class", True),
        ("go", "add", "func (c *Cart) add()", "struct", True),
        ("go", "", "Total int", "struct", False),
        ("rust", "len", "fn len(&self)", "struct", True),
        ("rust", "len", "fn len(&self)", "trait", False),
        ("rust", "", "Empty", "enum", False),
        ("c", "add", "static int add(int a)", "", True),
    ],
)
def test_privacy(language, name, signature, owner, expected):
    assert display.is_private(language, name, signature, owner) is expected


def test_a_static_function_is_private_to_its_file_unless_that_is_a_header():
    assert display.is_private_to_file("cpp", "a.cc", "static int add(int a)")
    assert not display.is_private_to_file("cpp", "a.h", "static int add(int a)")
