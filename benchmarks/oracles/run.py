"""Asks a language's compiler where each call leads, and keeps the facts for `../callers.py`.

    python benchmarks/oracles/run.py LANGUAGE REPOSITORY FACTS [--tool PATH] [--use ITEM...]

LANGUAGE    --tool                                        --use
c           (needs the Python package libclang)           a compiler flag, as in --use=-Iinclude
components  a `node_modules` with @vue/compiler-sfc,      an alias, as in `~=app`, or a folder that
            svelte and unimport                           is imported from automatically
csharp      the folder with `dotnet`, `sdk` and `packs`   a preprocessor symbol
go          `go`
java        `java`, of a JDK                              a jar
kotlin      the folder with kotlin-compiler.jar           a jar, besides Kotlin's own
python      `pyright-langserver`
rust        `rust-analyzer`                               `library` of the standard library's
                                                          source, then folders of other crates
typescript  a `node_modules` with typescript              a tsconfig.json

`--without` leaves out files, by git pathspecs, such as the source sets of other platforms.
Missing dependencies do no harm: calls that need them are not judged. Nothing is run if FACTS is
already there for this revision. `../callers_facts.py` describes its format.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
KOTLIN_JARS = ("kotlin-stdlib", "kotlin-reflect", "kotlin-test", "kotlin-test-junit")
KOTLIN_JARS += ("kotlin-metadata-jvm", "kotlinx-coroutines-core-jvm")

Command = list[str | Path]


class Setup(NamedTuple):
    tool: Path
    uses: list[str]
    build: Path  # a temporary folder


def c(setup: Setup) -> Command:
    return [sys.executable, HERE / "clang_facts.py", *setup.uses]


def components(setup: Setup) -> Command:
    return ["node", HERE / "component_facts.mjs", setup.tool, *setup.uses]


def csharp(setup: Setup) -> Command:
    """Compiles the oracle with the SDK's own Roslyn, since `dotnet build` would go online."""
    roslyn = max(setup.tool.glob("sdk/*/Roslyn/bincore"))
    framework = max(setup.tool.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))
    libraries = [roslyn / f"Microsoft.CodeAnalysis{each}.dll" for each in ("", ".CSharp")]
    for library in libraries:
        shutil.copy(library, setup.build)
    shutil.copy(roslyn / "csc.runtimeconfig.json", setup.build / "oracle.runtimeconfig.json")
    dotnet, program = setup.tool / "dotnet", setup.build / "oracle.dll"
    references = [f"-r:{each}" for each in (*libraries, *framework.glob("*.dll"))]
    compiler = [dotnet, roslyn / "csc.dll", "-nologo", "-nowarn:1701", f"-out:{program}"]
    subprocess.run([*compiler, *references, HERE / "RoslynFacts.cs"], check=True)
    return [dotnet, program, framework, *setup.uses]


def go(setup: Setup) -> Command:
    program = setup.build / "oracle"
    build = [setup.tool, "build", "-o", program, HERE / "go_facts.go"]
    subprocess.run(build, cwd=setup.build, check=True)  # away from the repository's go.mod
    return [program]


def java(setup: Setup) -> Command:
    return [setup.tool, "-Xss16m", HERE / "JavacFacts.java", os.pathsep.join(setup.uses)]


def kotlin(setup: Setup) -> Command:
    jars = [setup.tool / f"{name}.jar" for name in KOTLIN_JARS]
    compiler = setup.tool / "kotlin-compiler.jar"
    return ["java", "-Xss16m", "-cp", compiler, HERE / "KotlinFacts.java", *jars, *setup.uses]


def python(setup: Setup) -> Command:
    return [sys.executable, HERE / "pyright_facts.py", setup.tool]


def rust(setup: Setup) -> Command:
    return [sys.executable, HERE / "rust_facts.py", setup.tool, *setup.uses]


def typescript(setup: Setup) -> Command:
    return ["node", HERE / "typescript_facts.cjs", setup.tool, *setup.uses]


class Language(NamedTuple):
    command: Callable[[Setup], Command]  # it runs in the repository, and reads paths from stdin
    patterns: tuple[str, ...]
    tool: str | None = None  # the default, if there is one


LANGUAGES = {
    "c": Language(c, ("*.c", "*.h"), sys.executable),
    "components": Language(components, ("*.vue", "*.svelte", "*.ts", "*.js")),
    "csharp": Language(csharp, ("*.cs",)),
    "go": Language(go, ("*.go",), "go"),
    "java": Language(java, ("*.java",), "java"),
    "kotlin": Language(kotlin, ("*.kt",)),
    "python": Language(python, ("*.py",), "pyright-langserver"),
    "rust": Language(rust, ("*.rs",), "rust-analyzer"),
    "typescript": Language(typescript, ("*.ts", "*.tsx")),
}


def absolute(item: str) -> str:
    """Oracles run in the repository, so a path from here must be spelt out."""
    return os.path.abspath(item) if os.path.exists(item) else item


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("repository", type=Path)
    parser.add_argument("facts", type=Path)
    parser.add_argument("--tool", metavar="PATH")
    parser.add_argument("--use", action="extend", nargs="+", default=[], metavar="ITEM")
    parser.add_argument("--without", action="extend", nargs="+", default=[], metavar="PATHSPEC")
    options = parser.parse_args()
    language = LANGUAGES[options.language]

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=options.repository, text=True)

    heading = f"revision\t{git('rev-parse', 'HEAD')}"
    if options.facts.exists() and options.facts.read_text(encoding="utf-8").startswith(heading):
        return print(f"{options.facts} is for this revision; delete it to ask the compiler again")
    if git("status", "--porcelain", "--untracked-files=no"):
        parser.error(f"{options.repository} has uncommitted changes")
    tool = options.tool or (language.tool and shutil.which(language.tool))
    if not tool or not os.path.exists(tool):
        parser.error(f"--tool must give the toolchain of {options.language}; see --help")
    excluded = [f":!{each}" for each in options.without]
    paths = git("-c", "core.quotePath=false", "ls-files", "--", *language.patterns, *excluded)
    with tempfile.TemporaryDirectory() as build:
        setup = Setup(Path(absolute(tool)), [*map(absolute, options.use)], Path(build))
        done = subprocess.run(
            language.command(setup),
            cwd=options.repository,
            input=paths,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
    if done.returncode:
        raise SystemExit(f"the oracle of {options.language} failed with status {done.returncode}")
    options.facts.write_text(heading + done.stdout, encoding="utf-8")


if __name__ == "__main__":
    main()
