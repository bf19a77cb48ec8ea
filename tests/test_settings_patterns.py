"""Paths in `ignore` and `allow` work as people type them, or else are reported."""

import pytest

from scrooge.indexer.settings import load_settings
from scrooge.indexer.source.selection import Selection
from scrooge.query.api import Scrooge


def load(repo, key, pattern):
    text = f"{key} = ['{pattern.replace('ROOT', repo.root.as_posix())}']"
    repo.write({".scrooge.toml": text})
    return load_settings(Scrooge(repo.root).session.repo)


@pytest.mark.parametrize(
    "form",
    [
        *("./{}/", "./{}", "ROOT/{}/", "ROOT/{}/*.md", "~/repo/{}", "../repo/{}/", "a/../{}/"),
        *(".\\{}\\", "{}\\*.md", "{}\\a.md", "{}//a.md", "{}/./a.md", "/{}/"),
    ],
)
def test_a_path_matches_from_the_root(repo, monkeypatch, form):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(repo.root.parent))
    settings = load(repo, "ignore", form.format("docs"))
    assert Selection(settings).excluded("docs/a.md") and not settings.notices
    assert not Selection(settings).excluded("src/docs/a.md")
    assert not Selection(load(repo, "allow", form.format("vendor"))).excluded("vendor/a.md")


@pytest.mark.parametrize(
    "pattern", ["\\#a", "\\!a", "a\\ b", "\\[id\\].ts", "a\\.b", "~$*", "/x/y"]
)
def test_a_gitignore_pattern_stays_as_it_is(repo, pattern):
    settings = load(repo, "ignore", pattern)
    assert (settings.ignore, settings.notices) == ((pattern,), ())


@pytest.mark.parametrize(
    "pattern", ["../a/", "~/a/", "/Users/me/a/", "C:\\a\\b", ".", "ROOT", "[a", "*.{js,ts}"]
)
def test_a_pattern_that_cannot_match_gives_a_notice(repo, pattern):
    settings = load(repo, "ignore", pattern)
    assert [each[:22] for each in settings.notices] == [".scrooge.toml, line 1:"]
    assert not Selection(settings).excluded("a/b.js")


def test_the_command_starts_from_the_working_folder(repo):
    repo.write({"web/docs/a.md": ""})
    for typed in ("./docs/", "../out/", repo.root / "gen"):
        assert repo.run("config", "ignore", typed, cwd=repo.root / "web").returncode == 0
    assert repo.run("config", "remove", "./out/").returncode == 0
    assert repo.json("config", "show")["ignore"] == ["/web/docs/", "/gen"]
    assert "outside the repository" in repo.run("config", "ignore", repo.root.parent / "x").stderr


@pytest.mark.parametrize("pattern", ["/workspaces/shop/out", "/data/shop/docs/"])
def test_a_path_on_another_machine_gives_a_notice(repo, pattern):
    repo.write({"docs/a.md": ""})
    assert "outside the repository" in load(repo, "ignore", pattern).notices[0]
    assert not load(repo, "ignore", "/build/out/").notices  # a folder that is still to be made
