"""The `languages` setting and `linguist-language` choose how a file is read."""

import pytest

from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.languages import dialect_named
from scrooge.indexer.source.dialects import Dialects
from scrooge.query.tools.lookup import Refs
from scrooge.query.tools.status import Status

pytestmark = pytest.mark.usefixtures("inline_builder")

SHOP = {"lib/shop.inc": "<?php\nfunction shop_tax() {}\n"}
AS_PHP = {".gitattributes": "*.inc linguist-language=PHP\n"}


def is_parsed(repo, **options):
    return bool(repo.ask(Refs(symbol="shop_tax", format="json", **options)).data["definitions"])


@pytest.mark.parametrize(
    ("name", "dialect"),
    [
        ("C++", "cpp"),
        ("C#", "csharp"),
        ("Shell", "bash"),
        ("HTML+ERB", "erb"),
        ("Jupyter Notebook", "notebook"),
        ("py", "python"),
        ("JSON-with-Comments", "text"),
        ("Klingon", ""),
        ("", ""),
    ],
)
def test_names_of_languages(name, dialect):
    assert dialect_named(name) == dialect


@pytest.mark.parametrize(
    ("path", "dialect"),
    [
        ("a/b.inc", "php"),
        ("[x]/deep/b.inc", "c"),
        ("[x]/plain.inc", "text"),
        ("a b.x", "ruby"),
        ("[x]/top.x", "go"),
        ("[x]/deep/top.x", "text"),
        ("a.h", "cpp"),
        ("a.js", "javascript"),  # these three have a language, whatever GitHub is told
        ("a.css", "text"),
        ("a.vue", "vue"),
        ("a/b.tpl", "html"),
        ("a/b.py.tpl", "python"),
        ("a/old/deep/b.js", "text"),
        ("Gear.C", "cpp"),
    ],
)
def test_which_rule_decides(path, dialect):
    attributes = {
        ".gitattributes": "# *.x linguist-language=C\n*.inc text linguist-language=PHP\n"
        '"a b.x" linguist-language=Ruby\n*.h linguist-language=C++\n*.tpl linguist-language=Go\n'
        "*.js linguist-language=Java\n*.css linguist-language=Java\n*.vue linguist-language=js\n",
        "[x]/.gitattributes": "*.inc linguist-language=C\nplain.inc -linguist-language\n"
        "/top.x linguist-language=Go\n",
    }
    setting = [("*.py.tpl", "python"), (".tpl", "html"), ("old/", "text")]
    assert Dialects(setting, attributes).of(path) == dialect


def test_a_change_to_the_attributes_applies_to_unchanged_files(repo):
    without = repo.commit(SHOP)
    assert not is_parsed(repo)
    repo.write(AS_PHP)
    assert is_parsed(repo)
    with_attributes = repo.commit()
    assert is_parsed(repo)
    repo.commit({"other.txt": "a"})
    assert is_parsed(repo)
    repo.write({"lib/.gitattributes": "*.inc !linguist-language\n"})
    assert not is_parsed(repo)
    repo.commit()
    assert not is_parsed(repo)
    assert is_parsed(repo, rev=with_attributes)
    assert not is_parsed(repo, rev=without)
    (repo.root / "lib/.gitattributes").unlink()
    assert is_parsed(repo)


def test_attributes_apply_outside_git(repo, tmp_path):
    folder = type(repo)(tmp_path / "plain")
    folder.write(SHOP | AS_PHP)
    assert is_parsed(folder)
    (folder.root / ".gitattributes").unlink()
    assert not is_parsed(folder)


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_change_to_the_setting_applies_to_unchanged_files(repo, is_committed):
    repo.commit(SHOP if is_committed else {"a.txt": "a"})
    repo.write(SHOP)
    assert not is_parsed(repo)
    assert repo.run("config", "set", "languages", '{".inc" = "php"}', "--global").returncode == 0
    assert is_parsed(repo)
    repo.write({".scrooge.toml": '[languages]\n".module" = "php"\n'})
    assert repo.json("config", "show")["languages"] == {".inc": "php", ".module": "php"}
    repo.write({".scrooge.toml": '[languages]\n".inc" = "text"\n'})
    assert not is_parsed(repo)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ('{".inc" = "klingon"}', "line 1: languages maps '.inc' to 'klingon', which is not known"),
        ('["php"]', "give a table"),
        ('{".inc" = 1}', "give a table"),
        ('{"" = "php"}', "give an extension or a pattern"),
    ],
)
def test_a_bad_setting_names_its_fault(repo, value, message):
    repo.commit(SHOP | {".scrooge.toml": f"languages = {value}\n"})
    with pytest.raises(ScroogeError, match=message):
        is_parsed(repo)


def test_status_names_an_unknown_language_in_the_attributes(repo):
    repo.commit(SHOP | {".gitattributes": "*.inc linguist-language=Klingon\n"})
    assert not is_parsed(repo)
    assert "no effect for 'Klingon': not a known language" in repo.ask(Status()).content
