"""Settings files and the `config` commands."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import Repo

from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.git.repository import find_repository
from scrooge.indexer.settings import Settings, load_settings
from scrooge.indexer.settings.values import apply_overrides
from scrooge.query.cli.app import app

FROZEN = Path(__file__).parent / "data" / "format-1" / "settings.toml"


def load(repo):
    return load_settings(find_repository(repo.root))


def config(repo, *arguments):
    command = ["-C", str(repo.root), "config", *arguments]
    return CliRunner().invoke(app, command, catch_exceptions=False).stdout


def test_the_frozen_file_opens_whole(repo):
    shutil.copy(FROZEN, repo.root / ".scrooge.toml")
    settings = load(repo)
    assert tomllib.loads(FROZEN.read_text()).items() <= settings.to_dict().items()
    assert not settings.notices
    assert apply_overrides(Settings(), json.loads(json.dumps(settings.to_dict()))) == settings


def test_later_files_win_and_patterns_add_up(repo):
    for scope, budget in (("--global", "500"), (None, "600"), ("--local", "700")):
        flags = [scope] if scope else []
        config(repo, "set", "token_budget", budget, *flags)
        config(repo, "ignore", f"i{budget}", *flags)
        config(repo, "allow", f"a{budget}", *flags)
        assert load(repo).token_budget == int(budget)
    shown = json.loads(config(repo, "show"))
    assert shown["ignore"] == ["i500", "i600", "i700"]
    assert (shown["allow"], shown["personal_allow"]) == (["a600"], ["a500", "a700"])
    config(repo, "reset")
    assert load(repo) == Settings(token_budget=500, ignore=("i500",), personal_allow=("a500",))
    assert repo.git("status", "--porcelain") == ""


def test_local_settings_cover_linked_worktrees_and_no_other_repository(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    config(repo, "set", "rrf_k", "7", "--local")
    assert load(Repo(tmp_path / "linked")).rrf_k == 7
    assert load(Repo.create(tmp_path / "other" / "repo")).rrf_k == 60


def test_a_bare_repository_has_personal_settings_only(tmp_path):
    bare = Repo.create(tmp_path / "bare", "--bare")
    config(bare, "ignore", "docs/")
    assert load(bare).ignore == ("docs/",)
    assert not (bare.root / ".scrooge.toml").exists()


def test_a_repository_may_tighten_limits_but_not_loosen_them(repo):
    config(repo, "set", "vectors", "false", "--global")
    text = "max_files = 9\nmax_file_bytes = 99_000_000\nmin_token_budget = 50\nvectors = true\n"
    repo.write({".scrooge.toml": text})
    settings = load(repo)
    assert settings == Settings(max_files=9, vectors=False)
    assert "line 2" in settings.notices[0] and len(settings.notices) == 2
    with pytest.raises(ScroogeError, match="--local"):
        config(repo, "set", "parse_seconds", "60")
    config(repo, "set", "parse_seconds", "60", "--local")
    assert load(repo).parse_seconds == 60


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ignore = [", "not valid TOML"),
        ("format = json", "not valid TOML"),
        ("ignroe = []", "did you mean ignore"),
        ('model = "/bin/sh"', "not a setting"),
        ("[limits]", "not a setting"),
        ('ignore = "docs/"', "a list of patterns"),
        ('ignore = ["docs\\new"]', "/ between folders"),
        (f'allow = ["{"*a" * 300}", "{"*b" * 300}"]', "500 wildcards"),
        ('personal_allow = [".env"]', "--local"),
        ("token_budget = 5", "100 to 50,000"),
        ("max_results = true", "a whole number"),
        ("parse_seconds = nan", "a number"),
        ("rrf_k = 0x" + "f" * 5000, "up to"),
        ('vectors = "no"', "true or false"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gives_its_line_and_cause_and_is_left_alone(repo, line, cause):
    text = f"# ours\nkeep_commits = 3\n{line}\n"
    repo.write({".scrooge.toml": text})
    for action in (lambda: load(repo), lambda: config(repo, "ignore", "docs/")):
        with pytest.raises(ScroogeError, match=f"scrooge.toml, line 3: .*{cause}"):
            action()
    assert (repo.root / ".scrooge.toml").read_text() == text
    config(repo, "reset")
    assert load(repo) == Settings()


def test_hostile_files_are_refused(repo, tmp_path):
    path = repo.root / ".scrooge.toml"
    for text, cause in (("#" * 100_000, "over 64,000 bytes"), ("a = " + "[" * 20_000, "nested")):
        path.write_text(text)
        with pytest.raises(ScroogeError, match=cause):
            load(repo)
    path.unlink()
    path.symlink_to(tmp_path / "outside")
    for action in (lambda: load(repo), lambda: config(repo, "set", "rrf_k", "1")):
        with pytest.raises(ScroogeError, match="is a link"):
            action()
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_reads_alike_however_it_was_saved(repo, encoding, newline):
    repo.write({".scrooge.toml": f'ignore = ["café/"]{newline}rrf_k = 9'.encode(encoding)})
    config(repo, "set", "format", "json")
    assert load(repo) == Settings(ignore=("café/",), rrf_k=9, format="json")


def test_edits_keep_comments_and_line_ends(repo):
    text = b'# Team\r\nignore = [\r\n  "a/", # big\r\n]\r\nrrf_k = 9 # tuned\r\n'
    repo.write({".scrooge.toml": text})
    config(repo, "ignore", "b/")
    assert "already" in config(repo, "ignore", "b/")
    config(repo, "set", "rrf_k", "8")
    assert load(repo) == Settings(ignore=("a/", "b/"), rrf_k=8)
    config(repo, "remove", "b/")
    config(repo, "set", "rrf_k", "9")
    assert (repo.root / ".scrooge.toml").read_bytes() == text


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("pattern", "is_personal"),
    [
        ("vendor/", False),
        ("*.lock", False),
        (".env", True),
        ("*.pem", True),
        ("out/api/", True),
        ("*.gen.ts", True),
        ("absent/", False),
    ],
)
def test_allow_goes_where_it_can_work(repo, pattern, is_personal, in_git):
    files = ["vendor/a.go", "vendor/.DS_Store", "out/api/b.gen.ts"]
    repo.commit({".gitignore": "out/\n.DS_Store\n"} | dict.fromkeys(files, "x"))
    if not in_git:
        (repo.root / ".git").rename(repo.root.parent / "unused")
    assert ("personal" in config(repo, "allow", pattern).split(" in /")[0]) == is_personal
    assert load(repo) == Settings(**{"personal_allow" if is_personal else "allow": (pattern,)})
    config(repo, "remove", pattern)
    assert load(repo) == Settings()


@pytest.mark.parametrize("pattern", ["out", "out/", "/out/**"])
def test_allow_knows_a_git_ignored_folder_before_it_exists(repo, pattern):
    repo.write({".gitignore": "out/\n"})
    config(repo, "allow", pattern)
    assert load(repo).personal_allow == (pattern,)


def test_removing_a_default_pattern_negates_it(repo):
    config(repo, "remove", "vendor")
    assert load(repo).ignore == ("!vendor/",)


@pytest.mark.parametrize(
    "arguments",
    [
        ("set", "nope", "1"),
        ("set", "rrf_k", "-1"),
        ("set", "token_budget", "lots"),
        ("ignore", ""),
        ("ignore", "caf\udce9"),
        ("allow", "../other"),
        ("remove", "absent"),
        ("reset", "nope"),
    ],
)
def test_bad_arguments_give_one_line_and_write_nothing(repo, arguments):
    done = repo.run("config", *arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    assert not (repo.root / ".scrooge.toml").exists()
