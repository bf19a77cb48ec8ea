"""Which files are indexed."""

import os
import random
import subprocess

import pytest

from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.settings import Settings
from scrooge.indexer.source.selection import SECRET, Selection
from scrooge.indexer.source.walk import walk_folder


def rules(**patterns):
    return Selection(Settings(**{key: tuple(value.split()) for key, value in patterns.items()}))


@pytest.mark.parametrize(
    ("reason", "paths"),
    [
        ("", "tools/build/plan.ts dist/index.js src/vendor.py bin/run env/config.py .gitignore"),
        ("", "secrets.py credentials.go secrets/store.go id_rsa_parser.py src/env.ts key.kt"),
        ("", "credentials/credentials.go docs/secrets.md secret-manager.yaml lock.py"),
        ("", "org.api.key/Key.java go.zip/zip.go"),
        ("", "docs/git-credential.txt tests/test_rsa.py api/service_account.schema.go"),
        ("dependency folder", "vendor/a.go web/node_modules/a/b.js .venv/bin/a.py"),
        ("lock file", "uv.lock web/package-lock.json go.sum"),
        ("binary", "logo.png lib/a.so"),
        (SECRET, ".env a/.env.local .ENV prod.env id_rsa keys/id_ed25519 id_rsa_work a/b.PEM"),
        (SECRET, ".aws/config .envs/prod/django secrets.yml config/db-credentials.json .npmrc"),
        (SECRET, "client_secret_1.json service-account.json main.tfstate vendor/.env"),
    ],
)
def test_defaults(reason, paths):
    for path in paths.split():
        assert rules().excluded(path) == reason, path


COPIES = "{0}.{1}.bak|{0}.{1}~|{0}.{1}.~2~|{0}.{1}.orig|{0}.{1}.old.2|#{0}.{1}#|.{0}.{1}.swp"
COPIES += "|{0} (1).{1}|{0} copy 2.{1}|{0} - Copy (2).{1}|Copy of {0}.{1}|{0}.{1} copy|{0}_old.{1}"
COPIES += "|{0}.{1}.2024-05-01|{0}-20240501T101500Z.{1}|{0}.{1}.bak-before-move|{0}.backup.{1}"
COPIES += "|{0}_BACKUP_123.{1}|{0} (conflicted copy 2024-05-01).{1}|{0}.{1}"


@pytest.mark.parametrize("form", COPIES.split("|"))
def test_a_copy_is_a_secret_if_its_original_is(form):
    found = rules()
    for name in ("prod.env", "server.key", "credentials.json", "token.json", "secrets.yml"):
        assert found.excluded(form.format(*name.split("."))) == SECRET, name
    for name in ("secrets.py", "token.go", "tokens.json", "credentials.ts", "package.json"):
        assert not found.excluded(form.format(*name.split("."))), name
    assert found.excluded("secrets/" + form.format("db", "txt")) == SECRET
    assert not found.excluded("secrets/" + form.format("loader", "py"))


def test_data_below_a_folder_of_secrets():
    for path in ("secrets/db", "a/Secrets/prod/db.yaml", "secrets.bak/a.txt", ".ssh.old/config"):
        assert rules(allow="secrets/", personal_allow="secrets/").excluded(path) == SECRET, path
    for name in ("loader.py", "README.md", "package.json", "Makefile", "ui/Form.vue"):
        assert not rules().excluded(f"secrets/{name}"), name
    assert not rules(personal_allow="secrets/db.txt").excluded("secrets/db.txt")


@pytest.mark.parametrize("written", ["caf\u00e9", "cafe\u0301"])
@pytest.mark.parametrize("stored", ["caf\u00e9", "cafe\u0301"])
def test_patterns_match_in_either_normal_form(written, stored):
    assert rules(ignore=f"{written}/").excluded(f"{stored}/a.py")
    assert rules(ignore="caf?.py").excluded(f"{stored}.py")
    assert not rules(allow=f"vendor/{written}/a.go").excluded(f"vendor/{stored}/a.go")


def test_allow_wins_over_ignore_at_any_depth():
    found = rules(ignore="docs/ *.snap !keep.snap", allow="docs/a/b/ vendor/acme/ !*.c")
    for path in ("docs/a/b/c/d.md", "docs/a/b/x.snap", "keep.snap", "vendor/acme/a.go", "a.c"):
        assert not found.excluded(path), path
    for path in ("docs/a/c.md", "x.snap", "docs/keep.snap", "vendor/b/a.go", "vendor/acme/a.c"):
        assert found.excluded(path), path
    folders = ["docs", "docs/a", "docs/z", "vendor", "vendor/b", "src", "src/.git"]
    assert list(filter(found.prunes, folders)) == ["docs/z", "vendor/b", "src/.git"]
    assert not rules(ignore="!vendor/").excluded("vendor/a.go")


def test_only_a_personal_pattern_that_names_a_secret_admits_it():
    assert rules(allow="app/.env * app/", ignore="!.env").excluded("app/.env") == SECRET
    assert rules(personal_allow="app/ app/** *").excluded("app/.env") == SECRET
    assert not rules(personal_allow="app/.env").excluded("app/.env")
    everything = rules(personal_allow=".git/config .scrooge/")
    assert everything.excluded(".git/config") and everything.excluded("a/.scrooge/b")


def test_patterns_that_make_a_regex_backtrack_are_answered():
    found = rules(ignore=f"{'*a' * 100}b {'**/a/' * 100}b {'[' * 900} [{'[:alpha:]' * 100}")
    assert not found.excluded("a/" * 2000 + "a" * 250)
    assert found.excluded("a/" * 100 + "b")


def test_allowed_files_are_found_without_walking_the_rest(repo, monkeypatch, tmp_path):
    names = "out/api/a.ts out/api/v/b.ts out/api/.env out/api/sub/.git out/api/sub/c.ts out/x/d.ts"
    repo.write(dict.fromkeys([*names.split(), "node_modules/p/e.ts", "../away/f.ts"], ""))
    (repo.root / "out/api/folder").symlink_to(tmp_path / "away")
    (repo.root / "out/api/file.ts").symlink_to(tmp_path / "away/f.ts")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path.name) or scandir(path))
    found = rules(personal_allow="out/api/").allowed_ignored(repo.root)
    assert sorted(found) == ["out/api/a.ts", "out/api/v/b.ts"]
    assert sorted(listed) == ["api", "out", "repo", "sub", "v"]
    found = rules(personal_allow="d.ts e.ts").allowed_ignored(repo.root)
    assert list(found) == ["out/x/d.ts"]
    assert "node_modules" not in listed and ".git" not in listed
    monkeypatch.setattr(os, "scandir", scandir)


def test_a_walk_lists_links_and_refuses_past_the_limit(repo):
    repo.write({"a.py": "", "b/c.py": "", "node_modules/d.js": "", ".env": ""})
    (repo.root / "loop").symlink_to(".")
    assert walk_folder(repo.root, rules(), 3) == ["a.py", "b/c.py", "loop"]
    with pytest.raises(ScroogeError, match="max_files"):
        walk_folder(repo.root, rules(), 2)


def test_a_walk_reads_gitignore_files_as_git_does(repo):
    chance = random.Random(1)
    names = ["a", "b", "ab", "a.c", "1", "[a]", "!a", "#", "a b"]
    repo.write({"/".join(chance.choices(names[:3], k=k % 4)) + f"/{n}x" if k % 4 else f"{n}x": ""
                for k, n in enumerate(chance.choices(names, k=200))})  # fmt: skip
    pieces = ["a", "b", "ab", "*", "**", "a*", "*x", "?", "?x", "[ab]", "[!a]*", "[^a]x", "*.cx"]
    pieces += ["\\[a\\]x", "\\!ax", "\\#x", "[[:digit:]]x", "a\\ bx", "[a-b]*", "ax ", "#x"]

    def pattern():
        body = "/".join(chance.choices(pieces, k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "/", "!", "!/"]) + body + chance.choice(["", "", "/"])

    for _ in range(300):
        files = {f"{at}.gitignore": "\n".join(pattern() for _ in range(4)) for at in ("", "a/")}
        repo.write({name: text.encode() for name, text in files.items()})
        command = ["git", "ls-files", "-zo", "--exclude-standard"]
        listed = subprocess.check_output(command, cwd=repo.root, text=True).split("\0")[:-1]
        assert walk_folder(repo.root, rules(), 1000) == sorted(listed), files


def test_a_secret_with_another_extension_is_still_one():
    for path in (
        *("prod.env.txt", "prod.env.staging", "server.key.txt", "server.pem (1).txt"),
        *("prod.env.bak.txt", "credentials.json.prod", "secrets/db.sql", "secrets/keys.ndjson"),
        *("secrets/a.yaml.dec", "secrets/pw.md", "k8s/prod-secrets/a.yaml"),
    ):
        assert rules().excluded(path) == SECRET, path
    for path in ("app.env.ts", "cache.key.go", "test.env.d.ts", "docs/credentials.md", "key.txt"):
        assert not rules().excluded(path), path
