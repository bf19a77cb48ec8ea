"""`deps` of build modules, and their graph in `map`."""

import json

import pytest

from scrooge.indexer.errors import ScroogeError
from scrooge.query.tools.deps import Deps
from scrooge.query.tools.map import Map
from scrooge.query.tools.source import Source

pytestmark = pytest.mark.usefixtures("inline_builder")

GRADLE = {
    "settings.gradle": """
        include ':app', ':core:data-store',
            ':core:model'
        include(":fakes", ":old", ":tool")
        // include ':gone'
        project(':old').projectDir = new File(rootDir, 'legacy/lib')
    """,
    "build.gradle": "project(':tool') {\n  dependencies { api project(':core:model') }\n}\n",
    "app/build.gradle.kts": """
        dependencies {
            implementation(
                projects.core.dataStore
            )
            // implementation(project(":tool"))
            "androidTestImplementation"(project(path = ":fakes"))
            implementation(testFixtures(project(":old")))
        }
    """,
    "app/App.kt": "class App\n",
    "core/data-store/build.gradle.kts": """
        kotlin { sourceSets {
            commonMain.dependencies { api(projects.core.model) }
            val commonTest by getting { dependencies { implementation(project(":tool")) } }
        } }
    """,
    "core/model/build.gradle": "",
    "fakes/build.gradle": "",
    "legacy/lib/build.gradle": "",
}


def pom(name, inside=""):
    return f'<project xmlns="urn:pom"><artifactId>{name}</artifactId>{inside}</project>'


def needs(name, group="g", scope="compile"):
    names = f"<groupId>{group}</groupId><artifactId>{name}</artifactId><scope>{scope}</scope>"
    return f"<dependency>{names}</dependency>"


PARENT = "<parent><groupId>g</groupId><artifactId>top</artifactId></parent>"
BUILDS = {
    "cargo": (
        {
            "Cargo.toml": '[workspace]\n[workspace.dependencies]\nb-lib = { path = "b" }\n',
            "a/Cargo.toml": """
                [package]
                name = "a"
                [dependencies]
                b-lib.workspace = true
                d = "1"
                [target.'cfg(unix)'.dev-dependencies]
                other = { package = "c", path = "../c" }
            """,
            **{f"{n[0]}/Cargo.toml": f'[package]\nname = "{n}"\n' for n in ("b-lib", "c", "d")},
        },
        {"b-lib": "dependency", "c": "test", "d": "by version"},
    ),
    "npm": (
        {
            "package.json": '{"workspaces": ["p/*"]}',
            "p/a/package.json": json.dumps(
                {
                    "name": "a",
                    "dependencies": {"@x/b": "^1", "vue": "3"},
                    "devDependencies": {"c": "workspace:*"},
                }
            ),
            "p/b/package.json": '{"name": "@x/b"}',
            "p/c/package.json": '{"name": "c"}',
        },
        {"@x/b": "dependency", "c": "dev"},
    ),
    "go": (
        {
            "a/go.mod": "module x/a\nrequire (\n x/b v1\n x/c v1\n y/z v1\n)\nreplace x/b => ../b",
            "b/go.mod": "module x/b\n",
            "c/go.mod": "module x/c\n",
        },
        {"x/b": "dependency", "x/c": "by version"},
    ),
    "maven": (
        {
            "pom.xml": pom("top", f"<groupId>g</groupId><dependencies>{needs('b')}</dependencies>"),
            "a/pom.xml": pom(
                "a",
                f"{PARENT}<dependencies>{needs('c', '${project.groupId}', 'test')}"
                f"{needs('d', 'other')}</dependencies>",
            ),
            **{f"{name}/pom.xml": pom(name, PARENT) for name in "bcd"},
            "bad/pom.xml": "<project><",
        },
        {"top": "parent", "b": "dependency", "c": "test"},
    ),
    "dotnet": (
        {
            "a/a.csproj": r"""
                <Project><ItemGroup>
                <PackageReference Include="xunit"/>
                <ProjectReference Include="..\B\b.csproj;$(Root)c/c.fsproj"/>
                </ItemGroup></Project>
            """,
            "b/b.csproj": "<Project/>",
            "c/c.fsproj": "<Project/>",
        },
        {"b": "test", "c": "test"},
    ),
}


def linked(repo, name, direction="forward", **more):
    data = repo.ask(Deps(symbol=name, direction=direction, **more)).data
    return {each["symbol"]: each["relation"] for each in data[direction]}


@pytest.mark.parametrize("system", BUILDS)
def test_each_build_system_gives_its_graph(repo, system):
    files, expected = BUILDS[system]
    repo.commit(files)
    assert linked(repo, "a") == expected
    name, relation = list(expected.items())[-1]
    assert list(linked(repo, name, "reverse").values()) == [relation]


def test_gradle_scripts(repo):
    repo.commit(GRADLE)
    direct = {":core:data-store": "dependency", ":fakes": "test", ":old": "dependency"}
    assert linked(repo, ":app") == direct
    assert linked(repo, "core/data-store") == {":core:model": "dependency", ":tool": "test"}
    assert linked(repo, "legacy/lib", "reverse") == {":app": "dependency"}
    assert linked(repo, ":tool") == {":core:model": "dependency"}
    assert ":app app/build.gradle.kts:3" in repo.ask(Deps(symbol=":core:data-store")).content
    # What a module's tests need is not passed on.
    assert linked(repo, ":app", depth=5) == direct | {":core:model": "dependency"}
    assert linked(repo, ":tool", "reverse", depth=5) == {":core:data-store": "test"}

    way = repo.ask(Deps(symbol=":app", to=":core:model")).content
    assert way == ":app -> :core:data-store -> :core:model"
    back = repo.ask(Deps(symbol=":core:model", to=":app"))
    assert not back.found and "but :app depends on :core:model" in back.content
    assert " :app -> :core:data-store, :old\n" in repo.ask(Map()).content
    with pytest.raises(ScroogeError, match="the nearest are :core:model"):
        repo.ask(Deps(symbol=":core:modle"))


def test_what_cannot_be_followed_is_said(repo):
    plugin = 'dependencies {\n  add("api", project(":fakes"))\n}\n'
    computed = 'dependencies { api(project(":x:$name")) }\n'
    repo.commit(GRADLE | {"buildSrc/src/Feature.kt": plugin, "fakes/build.gradle": computed})
    (note,) = (each for each in repo.ask(Deps(symbol=":app")).notes if "not followed" in each)
    assert "fakes/build.gradle:1" in note and "buildSrc/src/Feature.kt:2" in note


SOUND = {
    "Cargo.toml": '[package]\nname = "sound"\n',
    "package.json": '{"name": "sound"}',
    "go.mod": "module sound\n",
    "pom.xml": pom("sound"),
    "sound.csproj": "<Project />",
}


@pytest.mark.parametrize("name", SOUND)
def test_a_malformed_manifest_of_the_same_build_system_is_named(repo, name):
    broken = {f"{top}/{each}": "<<<<<<< HEAD\n" for top in ("x", "tests/x") for each in SOUND}
    repo.commit(broken | {f"a/{name}": SOUND[name], f"empty/{name}": "\n"})
    notes = repo.ask(Deps(symbol="module:a")).notes
    assert f"not followed, and may add dependencies: x/{name} (unreadable)" in notes


def test_a_pom_may_have_htmls_entities(repo):
    needing = f"<name>S&oslash;ren</name><dependencies>{needs('b')}</dependencies>"
    repo.commit({"a/pom.xml": pom("a", needing), "b/pom.xml": pom("b", "<groupId>g</groupId>")})
    assert list(linked(repo, "b", "reverse")) == ["a"]


def test_a_module_filter_takes_the_name_that_deps_shows(repo):
    inner = {"legacy/lib/in/build.gradle": "", "legacy/lib/in/Inner.kt": "class Inner\n"}
    repo.commit(GRADLE | inner | {"legacy/lib/Relic.kt": "class Relic\n"})
    shown = repo.ask(Map(module=":old")).content
    assert "Relic" in shown and "Inner" not in shown and "App" not in shown


def test_a_symbol_keeps_its_name_and_points_to_the_module(repo):
    repo.commit(BUILDS["cargo"][0] | {"a/src/lib.rs": "fn a() {}\n", "README.md": "# c\n"})
    answer = repo.ask(Deps(symbol="a"))
    assert answer.data["definitions"][0]["kind"] == "function" and "module:a" in answer.content
    assert "b-lib" in linked(repo, "module:a")
    assert linked(repo, "c", "reverse") == {"a": "test"}
    assert "c (test)" in repo.ask(Map(level="modules")).content
    assert "c (test)" not in repo.ask(Map()).content


def test_two_builds_may_repeat_a_name(repo):
    repo.commit({f"{top}/{path}": text for top in "xy" for path, text in GRADLE.items()})
    with pytest.raises(ScroogeError, match="give x/app, y/app"):
        repo.ask(Deps(symbol=":app"))
    assert linked(repo, "y/fakes", "reverse") == {"y/app": "test"}


def test_a_files_module_is_named_as_gradles_settings_say(repo):
    settings = """
        include(":data", ":ui", ":plain")
        project(":data").projectDir = file("libs/storage")
        project(":ui").name = "screens"
        // project(":plain").projectDir = file("libs/storage")
    """
    modules = {"libs/storage": ":data", "ui": ":screens", "plain": ":plain"}
    files = {f"{folder}/build.gradle.kts": "" for folder in modules}
    files |= {f"{folder}/A.kt": "fun save() {}\n" for folder in modules}
    repo.commit(files | {"settings.gradle.kts": settings})

    def shown():
        answers = {folder: repo.ask(Source(symbol=f"{folder}/A.kt:save")) for folder in modules}
        return {folder: each.data["chunks"][0]["module"] for folder, each in answers.items()}

    assert shown() == modules
    assert "libs/storage" in repo.ask(Map(module=":data")).content
    repo.write({"settings.gradle.kts": settings.replace(":data", ":store")})
    assert shown() == modules | {"libs/storage": ":store"}
