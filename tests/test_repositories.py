"""Submodules and folders of clones, answered as one."""

import json
import shutil
import subprocess
from itertools import pairwise

import pytest
from index_support import FILES, REQUESTS, function, posix_only, set_personal
from mcp_support import talk, text_of
from support import Repo

from scrooge.indexer.artifacts.summary_file import find_summary
from scrooge.indexer.git.repository import find_repository
from scrooge.query.api import (
    Deps,
    Filters,
    Find,
    Grep,
    Impact,
    Lookup,
    Map,
    Reindex,
    Scrooge,
    ScroogeError,
    Search,
    Settings,
    Source,
    Status,
)
from scrooge.query.browse.importance import Importance
from scrooge.query.manifests.connections import reaches

CALLER = "from lib.tax import levy\n\n\ndef total():\n    return levy()\n"


@pytest.fixture(autouse=True)
def lexical(home):
    set_personal(home, vectors=False)


def clone(root, files):
    made = Repo.create(root)
    made.commit(files)
    return made


def submodule(holder, path, files):
    """Its git folder is moved into the holder's, as after `git clone --recursive`."""
    made = clone(holder.root / path, files)
    holder.git("submodule", "add", "-q", f"./{path}", path)
    holder.git("submodule", "absorbgitdirs")
    holder.commit()
    return made


@pytest.fixture
def lib(repo):
    repo.commit({"app.py": CALLER})
    return submodule(repo, "lib", {"tax.py": function("levy")})


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "code").mkdir()
    return Repo(tmp_path / "code")


def paths(repo, **options):
    return set(repo.ask(Find(pattern="*.py", **options)).data["paths"])


def users(repo, symbol):
    found = repo.ask(Lookup(symbol=symbol)).data["usages"]
    return {(each["path"], each["certainty"]) for each in found}


def test_submodules_are_read_from_the_top_with_their_uncommitted_work(repo, lib):
    deep = submodule(lib, "third/deep", {"rate.py": function("rate")})
    index = Scrooge(repo.root)
    assert "lib/third/deep/rate.py:1-2" in index.ask(Source(symbol="rate")).content
    assert users(repo, "levy") == {("app.py", "resolved")}
    deep.write({"rate.py": function("percent"), "new.py": function("fresh")})
    (lib.root / "tax.py").unlink()
    assert not index.ask(Source(symbol="rate")).found
    assert index.ask(Search(query="fresh")).data["results"][0]["path"] == "lib/third/deep/new.py"
    assert paths(repo) == {"app.py", "lib/third/deep/new.py", "lib/third/deep/rate.py"}
    assert ".scrooge" not in lib.git("status", "--short") + deep.git("status", "--short")


def test_each_repository_is_built_once_and_keeps_its_settings(repo, lib):
    repo.write({".scrooge.toml": 'ignore = ["kept.py"]'})
    lib.write({".scrooge.toml": 'ignore = ["gone.py"]\nmax_files = 2000000'})
    lib.commit({"gone.py": function("gone"), "kept.py": function("kept"), ".env": "A=return"})
    assert repo.json("build")["stats"]["filesProcessed"] >= 6
    assert lib.json("build")["stats"]["filesProcessed"] == 0
    assert paths(repo) == {"app.py", "lib/kept.py", "lib/tax.py"}
    notes = "; ".join(repo.ask(Grep(pattern="return")).notes)
    assert "in lib, .scrooge.toml, line 2: only a personal setting can loosen max_files" in notes
    assert "lib/gone.py (ignore setting)" in notes
    assert "1 secret" in "; ".join(repo.ask(Grep(pattern="A=return")).notes)
    assert "submodule" not in notes
    with pytest.raises(ScroogeError, match=r"ignored by `gone\.py`"):
        repo.ask(Search(query="gone", filters=Filters(path="lib/gone.py")))


def test_answers_do_not_depend_on_how_the_stores_were_built(folder):
    for name in ("one", "two"):
        made = clone(folder.root / name, {"main.py": function("old")})
        folder.ask(Find(pattern="*"))
        made.commit(FILES)
        made.write({"extra.py": function("levy")})
    index = Scrooge(folder.root)
    before = [index.ask(each).data for each in REQUESTS]
    for store in list(folder.root.rglob(".scrooge")):
        shutil.rmtree(store)
    assert [folder.ask(each).data for each in REQUESTS] == before
    assert [index.ask(each).data for each in REQUESTS] == before


def test_an_ignore_pattern_that_leads_into_a_submodule_is_said_to_have_no_effect(repo, lib):
    note = "ignore does not reach into lib; set it there"
    for pattern, is_futile in (("/lib/tax.py", True), ("library/a", False), ("lib/", False)):
        repo.write({".scrooge.toml": f'ignore = ["{pattern}"]\n'})
        assert (note in repo.ask(Grep(pattern="levy")).notes) == is_futile


def test_a_submodule_that_is_not_checked_out_is_named(repo, lib):
    repo.git("submodule", "deinit", "-f", "lib")
    for request in (Search(query="levy"), Grep(pattern="levy"), Lookup(symbol="levy")):
        assert repo.ask(request).content.count("lib (submodule not checked out)") == 1
    assert repo.ask(Status()).data["skipped"] == [
        {"path": "lib", "reason": "submodule not checked out"}
    ]
    with pytest.raises(ScroogeError, match="not checked out"):
        repo.ask(Grep(pattern="levy", path="lib/tax.py"))


def test_a_revision_has_each_submodule_at_its_recorded_commit(repo, lib):
    lib.commit({"later.py": function("later")})
    assert paths(repo, rev="HEAD") == {"app.py", "lib/tax.py"}
    repo.commit()
    assert paths(repo, rev="HEAD") - paths(repo, rev="HEAD~1") == {"lib/later.py"}
    repo.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-qm", "a commit that was never fetched")
    notes = repo.ask(Find(pattern="*", rev="HEAD")).notes
    assert "not searched: lib (lacks the recorded commit)" in notes
    answer = repo.ask(Impact())
    assert "Nothing has changed" in answer.content
    assert "compared with HEAD: lib" in answer.content


def test_impact_follows_a_submodules_change_to_its_callers(repo, lib):
    clone(repo.root / "untracked", {"other.py": function("other")})
    lib.write({"tax.py": function("duty")})
    for _ in ("uncommitted", "committed in the submodule"):
        data = repo.ask(Impact()).data
        assert {each["path"] for each in data["broken"]} == {"app.py"}
        assert {each["path"] for each in data["changed"]} == {"lib/tax.py"}
        assert not data["otherFiles"]
        lib.commit()
    assert "untracked/other.py" in paths(repo)


def test_impact_says_that_it_cannot_read_a_removed_submodule(repo, lib):
    note = "removed submodule lib: its users were not examined, and are in no count; grep for them"
    repo.git("submodule", "deinit", "-f", "lib")
    assert note not in repo.ask(Impact()).notes
    repo.git("rm", "-q", "lib")
    assert note in repo.ask(Impact()).notes
    repo.commit()
    for request in (Impact(base="HEAD~1"), Impact(rev="HEAD"), Impact(base="HEAD~1", tests=True)):
        assert note in repo.ask(request).content


def test_impact_names_a_submodule_whose_folder_was_deleted(repo, lib):
    shutil.rmtree(lib.root)
    assert "removed submodule lib" in repo.ask(Impact()).content


def test_a_folder_of_clones_takes_a_revision_in_each(folder):
    one = clone(folder.root / "one", {"a.py": function("first")})
    two = clone(folder.root / "group" / "two", {"b.py": function("second")})
    one.git("tag", "v1")
    one.commit({"c.py": function("third")})
    two.write({"b.py": function("second", "1")})
    assert paths(folder) == {"one/a.py", "one/c.py", "group/two/b.py"}
    answer = folder.ask(Find(pattern="*.py", rev="v1"))
    assert answer.data["paths"] == ["one/a.py"]
    assert "not searched: group/two (lacks 'v1')" in answer.notes
    with pytest.raises(ScroogeError, match=r"no repository in .* has a revision 'v2'"):
        folder.ask(Find(pattern="*", rev="v2"))

    def changed(**options):
        return {each["path"] for each in folder.ask(Impact(**options)).data["changed"]}

    assert changed() == {"group/two/b.py"}
    assert changed(base="v1") == {"group/two/b.py", "one/c.py"}
    assert "one/c.py" in folder.ask(Impact(base="third")).content


def test_a_clone_has_the_revision_even_if_its_submodule_lacks_its_own(folder):
    only = clone(folder.root / "only", {"a.py": function("first")})
    submodule(only, "lib", {"b.py": function("second")})
    only.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    only.git("commit", "-qm", "a commit that was never fetched")
    assert paths(folder, rev="HEAD") == {"only/a.py"}


def test_search_ranks_across_clones_and_knows_their_names(folder):
    for name in ("billing", "shipping"):
        clone(folder.root / name, {"a.py": function("retry_request")})
    for name in ("billing", "shipping"):
        results = folder.ask(Search(query=f"retry a {name} request")).data["results"]
        assert (results[0]["path"], len(results)) == (f"{name}/a.py", 2)
    assert "shipping" not in folder.ask(Map(module="billing")).content


def test_the_name_of_a_clone_gives_its_files_no_role(folder):
    for name in ("docs", "examples", "shop", "web"):
        clone(folder.root / name, {"a.py": function("retry_request")})
    submodule(Repo(folder.root / "web"), "examples", {"a.py": function("retry_request")})
    results = folder.ask(Search(query="retry a request")).data["results"]
    scores = {each["path"]: each["score"] for each in results}
    for each in (scores, importance(folder)):
        assert each["docs/a.py"] == each["examples/a.py"] == each["shop/a.py"]
        assert each.get("web/examples/a.py", 0) < each["shop/a.py"]


def test_a_name_adds_to_the_map_only_where_a_manifest_connects(folder):
    files = {"tax.c": "int levy() { return 1; }\n", "fee.c": "int fee() { return 1; }\n"}
    clone(folder.root / "kit", files)
    app = clone(folder.root / "app", {"main.c": "int main() { return levy(); }\n"})
    scores = importance(folder)
    assert scores["kit/tax.c"] == scores["kit/fee.c"]
    app.commit({"Makefile": "all:\n\tcc main.c ../kit/tax.c\n"})
    scores = importance(folder)
    assert scores["kit/tax.c"] > scores["kit/fee.c"]


def importance(folder):
    """The score of each file that a map shows."""
    scores = {}

    def record(self, file):
        return scores.setdefault(file.path, of_file(self, file))

    of_file = Importance.of_file
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Importance, "of_file", record)
        folder.ask(Map())
    return scores


@posix_only
def test_many_mapped_files_outgrow_a_low_limit_on_descriptors(folder):
    for name in "abcd":
        Repo.create(folder.root / name).write({"a.py": function("shared")})
    assert len(paths(folder)) == 4
    command = "ulimit -Sn 32 && scrooge source shared"
    done = subprocess.run(command, shell=True, cwd=folder.root, capture_output=True, text=True)
    assert done.stdout.count("function shared") == 4, done


def project(name, *needs):
    return f'[project]\nname = "{name}"\ndependencies = {json.dumps(needs)}\n'


# For each kind: the library's files, the user's code, and the manifest that connects them.
CONNECTED = {
    "python": (
        {"pyproject.toml": project("Tax_Kit"), "src/kit/__init__.py": function("levy")},
        {"use.py": "from kit import levy\n\nlevy()\n"},
        {"pyproject.toml": project("app", "tax-kit>=1")},
    ),
    "requirements": (
        {"setup.py": 'setup(name="kit")', "kit/__init__.py": function("levy")},
        {"use.py": "import kit\n\nkit.levy()\n"},
        {"requirements.txt": "kit==1.0\n"},
    ),
    "npm": (
        {"package.json": '{"name": "@a/kit"}', "index.js": "export function levy() {}\n"},
        {"use.js": 'import { levy } from "@a/kit";\nlevy();\n'},
        {"package.json": '{"dependencies": {"@a/kit": "^1"}}'},
    ),
    "go": (
        {"go.mod": "module a.io/kit\n", "a.go": "package kit\n\nfunc Levy() {}\n"},
        {"use.go": 'package main\n\nimport "a.io/kit"\n\nfunc main() { kit.Levy() }\n'},
        {"go.mod": "module a.io/app\n\nrequire a.io/kit v1.0.0\n"},
    ),
    "cargo": (
        {"Cargo.toml": '[package]\nname = "kit"\n', "src/lib.rs": "pub fn levy() {}\n"},
        {"src/main.rs": "fn main() { kit::levy(); }\n"},
        {"Cargo.toml": '[package]\nname = "app"\n[dependencies]\nkit = "1"\n'},
    ),
    "gradle": (
        {"settings.gradle": "rootProject.name = 'kit'", "A.kt": "package a\nfun levy() {}\n"},
        {"Use.kt": "package a\nfun main() { levy() }\n"},
        {"build.gradle": "dependencies { implementation 'a.b:kit:1' }"},
    ),
    "ruby": (
        {"kit.gemspec": 's.name = "kit"', "a.rb": "class Kit\n  def self.levy; end\nend\n"},
        {"use.rb": "Kit.levy\n"},
        {"Gemfile": 'gem "kit"'},
    ),
    "path": (
        {"a.c": "int levy(void) { return 0; }\n"},
        {"use.c": "int main(void) { return levy(); }\n"},
        {"Makefile": "CFLAGS = -I ../kit\n"},
    ),
}


@pytest.mark.parametrize("kind", CONNECTED)
def test_callers_cross_only_where_a_manifest_connects(folder, kind):
    library, code, manifest = CONNECTED[kind]
    clone(folder.root / "kit", library)
    clone(folder.root / "app", code | manifest)
    clone(folder.root / "stranger", code)
    name, (user,) = "Levy" if kind == "go" else "levy", code
    assert users(folder, name) == {(f"app/{user}", "resolved")}
    mentions = folder.ask(Lookup(symbol=name)).data["mentions"]
    assert f"stranger/{user}" in {each["path"] for each in mentions}


# A manifest's name, the text that offers `kit`, and the text that needs it.
MANIFESTS = (
    (
        "pom.xml",
        "<parent><artifactId>base</artifactId></parent><artifactId>kit</artifactId>",
        "<artifactId>app</artifactId><dependency><artifactId>kit</artifactId></dependency>",
    ),
    ("A.csproj", "<PackageId>Kit</PackageId>", '<PackageReference Include="Kit" />'),
    ("Package.swift", 'Package(\n name: "Kit")', '.package(url: "https://a.io/b/Kit.git")'),
    ("pubspec.yaml", "name: kit", "dependencies:\n  kit: any"),
    ("composer.json", '{"name": "a/kit"}', '{"require": {"a/kit": "^1"}}'),
    ("CMakeLists.txt", "project(Kit C)", "find_package(Kit REQUIRED)"),
    ("setup.cfg", "[metadata]\nname = kit", "[options]\ninstall_requires =\n  kit>=1"),
)


def test_a_dependency_leads_one_way_and_onwards(folder):
    """Each clone needs the one before it, through another kind of manifest."""
    clones = [Repo.create(folder.root / str(n)) for n in range(len(MANIFESTS) + 1)]
    for (name, offers, needs), (library, user) in zip(MANIFESTS, pairwise(clones), strict=True):
        library.write({name: offers})
        user.write({name: needs})
    found = reaches(Scrooge(folder.root).session.snapshot(Settings(vectors=False), None, []))
    for number in range(len(clones)):
        assert found[f"{number}/"] == {f"{each}/" for each in range(number + 1)}


def test_clones_with_the_same_classes_stay_apart(folder):
    files = {
        "base.rb": "class Base\n  def run; end\nend\n",
        "job.rb": "class Job < Base\n  def run; end\nend\n",
        "use.rb": "def go(thing)\n  Base.new.run\n  thing.run\nend\n",
    }
    one = clone(folder.root / "one", files)
    clone(folder.root / "two", files)
    for tool, symbol in ((Lookup, "base.rb:2"), (Deps, "base.rb:2"), (Deps, "use.rb:1")):
        alone = one.ask(tool(symbol=symbol)).data
        joined = folder.ask(tool(symbol=f"one/{symbol}")).data
        for key in {"usages", "forward", "reverse"} & alone.keys():
            assert [(f"one/{e['path']}", e["certainty"]) for e in alone[key]] == [
                (e["path"], e["certainty"]) for e in joined[key]
            ]
        assert any(alone.get(key) for key in ("usages", "forward", "reverse"))


def test_a_submodule_sees_its_holder_unless_it_is_a_package(repo):
    repo.commit({"main.c": "int report(void) { return 0; }\n"})
    caller = {"a.c": "int work(void) { return report(); }\n"}
    submodule(repo, "plugin", caller)
    submodule(repo, "zlib", caller | {"CMakeLists.txt": "project(zlib)"})
    assert users(repo, "report") == {("plugin/a.c", "resolved")}


def test_the_limit_refuses_a_folder_before_building_any_clone(folder, home):
    for name in "abc":
        clone(folder.root / name, {"a.py": function(name)})
    set_personal(home, vectors=False, max_repositories=2)
    with pytest.raises(ScroogeError, match="holds 3 repositories, over the limit of 2"):
        folder.ask(Search(query="a"))
    assert not list(folder.root.glob("*/.scrooge"))
    folder.write({".scrooge.toml": 'ignore = ["c/"]'})
    assert paths(folder) == {"a/a.py", "b/a.py"}


def test_past_the_limit_a_repository_answers_for_itself(repo, lib, home):
    submodule(repo, "more", {"a.py": function("more")})
    repo.write({".scrooge.toml": "max_repositories = 5"})
    set_personal(home, vectors=False, max_repositories=1)
    answer = repo.ask(Find(pattern="*.py"))
    assert answer.data["paths"] == ["app.py"]
    assert "not searched: lib more (over max_repositories, 1)" in answer.notes


def test_the_setting_turns_it_off(repo, lib):
    assert repo.run("config", "set", "max_repositories", "0").returncode == 0
    assert paths(repo) == {"app.py"}
    assert "not searched: lib (submodule)" in repo.ask(Grep(pattern="levy")).notes
    assert not (lib.root / ".scrooge").exists()


def test_status_and_upkeep_cover_every_repository(repo, lib):
    index = Scrooge(repo.root)
    assert index.ask(Status()).data["status"] == "not_indexed"
    index.ask(Reindex())
    data = index.ask(Status()).data
    assert (data["freshness"], data["total_files"], data["skipped"]) == ("up_to_date", 3, [])
    lib.write({"new.py": function("new")})
    answer = index.ask(Status())
    assert answer.data["freshness"] == answer.data["repositories"][0]["freshness"] == "stale"
    assert "lib: 1 file at" in answer.content

    def damage(table="sources"):
        for path in (lib.root / ".scrooge/segments").glob(f"*/{table}.parquet"):
            path.write_bytes(path.read_bytes()[::-1])

    damage()
    assert "def levy" in repo.ask(Source(symbol="levy")).content
    damage()
    assert "damaged: lib/" in repo.run("verify").stdout
    assert "sound" in repo.run("verify").stdout
    damage("files")
    assert repo.json("build")["stats"]["filesProcessed"]
    assert repo.run("gc").returncode == 0
    assert "repositories inside, or says why not: lib" in (
        find_summary(find_repository(repo.root)).overview
    )


def test_one_faulty_clone_does_not_sink_the_others(folder):
    clone(folder.root / "good", {"a.py": function("good")})
    clone(folder.root / "bad", {"a.py": function("bad"), ".scrooge.toml": "["})
    clone(folder.root / "prod-secrets", {"db.yaml": "password: hunter2"})
    folder.write({"broken/.git": "gitdir: nowhere"})
    answer = folder.ask(Grep(pattern="def|hunter2"))
    assert [each["path"] for each in answer.data["files"]] == ["good/a.py"]
    for part in ("bad/.scrooge.toml, line 1", "broken (its .git is", "prod-secrets (named like"):
        assert part in answer.content


@posix_only
def test_a_nested_repository_is_data(folder, tmp_path):
    private = clone(tmp_path / "private", {"a.py": function("private")})
    hostile = clone(folder.root / "hostile", {"a.py": "", ".gitattributes": "* filter=x"})
    for key in ("filter.x.clean", "core.fsmonitor"):
        hostile.git("config", key, f"touch {tmp_path}/ran")
    hostile.write({"a.py": function("edited")})
    folder.write({"pointer/.git": f"gitdir: {private.root}/.git"})
    folder.write({"shared/.git/HEAD": "ref: refs/heads/main\n"})
    folder.write({"shared/.git/commondir": f"{private.root}/.git"})
    (folder.root / "link").symlink_to(private.root)
    for rev in (None, "HEAD"):
        answer = folder.ask(Find(pattern="*.py", rev=rev))
        assert answer.data["paths"] == ["hostile/a.py"]
        assert "not searched: pointer shared (its git folder lies elsewhere)" in answer.notes
    assert not (tmp_path / "ran").exists()
    assert not (private.root / ".scrooge").exists()


def test_a_second_worktree_is_not_searched_twice(folder):
    main = clone(folder.root / "main", {"a.py": function("a")})
    main.git("worktree", "add", "-q", "../feature")
    main.git("worktree", "add", "-q", "inside")
    answer = folder.ask(Find(pattern="*.py"))
    assert answer.data["paths"] == ["main/a.py"]
    assert "not searched: feature (another worktree of main)" in answer.notes


def test_vectors_serve_all_repositories_or_none(repo, lib, home):
    set_personal(home, vectors=True)
    assert repo.run("build").returncode == 0
    answer = repo.ask(Search(query="a tax", mode="vector"))
    assert "lib/tax.py" in answer.content
    assert not answer.notes
    lib.write({"duty.py": function("customs_duty")})
    assert "lib/duty.py" in repo.ask(Search(query="import tariff", mode="vector")).content
    lib.write({".scrooge.toml": "vectors = false"})
    assert "lexical ranking, the `vectors` setting is off in lib/" in (
        repo.ask(Search(query="a tax")).notes
    )


def test_a_server_in_a_folder_notices_clones_that_come_and_go(folder):
    first = clone(folder.root / "first", {"a.py": function("shared")})

    async def conversation(client):
        assert "first/a.py" in await text_of(client, "source", symbol="shared")
        clone(folder.root / "second", {"b.py": function("shared")})
        first.root.rename(folder.root.parent / "moved")
        text = await text_of(client, "source", symbol="shared")
        assert "second/b.py" in text
        assert "first" not in text

    talk(folder.root, conversation)
