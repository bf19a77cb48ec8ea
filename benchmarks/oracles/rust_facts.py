"""Facts from rust-analyzer. Started by run.py, with the server, `library` and folders of crates.

The crates are described to the server from their manifests, so that Cargo need not download any.
"""

import json
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from language_server import LanguageServer, Spot, utf16_length
from pygments.lexers import RustLexer
from pygments.token import Comment, String, Whitespace

PLATFORM = ["unix", 'target_os="linux"', 'target_pointer_width="64"']


def describe_crates(manifests: list[Path]) -> list[dict[str, Any]]:
    """The crates, as rust-project.json has them. All features of the repository's own are on."""
    crates, libraries = [], {}
    for path in manifests:
        manifest, folder = tomllib.loads(path.read_text(encoding="utf-8")), path.parent
        if "package" not in manifest:
            continue
        name, is_own = manifest["package"]["name"], folder.is_relative_to(Path.cwd())
        edition = manifest["package"].get("edition", "2015")
        if not isinstance(edition, str):
            workspace = tomllib.loads(Path("Cargo.toml").read_text(encoding="utf-8"))["workspace"]
            edition = workspace["package"]["edition"]
        needs = manifest.get("dependencies", {})
        features = ["std", "alloc", "unicode"]
        roots = [library := folder / manifest.get("lib", {}).get("path", "src/lib.rs")]
        if is_own:
            needs = needs | manifest.get("dev-dependencies", {})
            features = list(manifest.get("features", ()))
            roots += programs(manifest, folder)
        flags = [*PLATFORM, *["test"] * is_own, *(f'feature="{each}"' for each in features)]
        for root in filter(Path.exists, dict.fromkeys(roots)):
            if root == library:
                libraries[name] = len(crates)
            crate = {"root_module": str(root), "edition": edition, "is_workspace_member": is_own}
            uses = needs if root == library else needs | {name: {}}
            crates.append(crate | {"cfg": flags, "deps": uses})
    for crate in crates:
        packages = {
            alias: need.get("package", alias) if isinstance(need, dict) else alias
            for alias, need in crate["deps"].items()
        }
        crate["deps"] = [
            {"name": alias.replace("-", "_"), "crate": libraries[package]}
            for alias, package in packages.items()
            if package in libraries
        ]
    return crates


def programs(manifest: dict[str, Any], folder: Path) -> Iterator[Path]:
    yield folder / "src/main.rs"
    for kind, usual in {"bin": "src/bin", "test": "tests", "example": "examples"}.items():
        yield from (folder / each["path"] for each in manifest.get(kind, ()) if "path" in each)
        if manifest["package"].get(f"auto{kind}s", True):
            yield from sorted(folder.glob(f"{usual}/*.rs"))


def names_in(path: str) -> Iterator[tuple[str, str, str, Spot]]:
    """Each identifier, with the tokens before and after it. Tokens reach into macros' arguments."""
    text = Path(path).read_text(encoding="utf-8")
    tokens = [
        (offset, word)
        for offset, kind, word in RustLexer().get_tokens_unprocessed(text)
        if not any(kind in each for each in (Comment, String, Whitespace)) and word.strip()
    ]
    for index, (offset, word) in enumerate(tokens):
        if word.isidentifier():
            column = utf16_length(text[text.rfind("\n", 0, offset) + 1 : offset])
            spot = Spot(path, text.count("\n", 0, offset) + 1, column)
            after = "".join(each for _, each in tokens[index + 1 : index + 4])
            yield tokens[index - 1][1], word, after, spot


def report(server: LanguageServer, paths: list[str]) -> None:
    names = [each for path in paths for each in names_in(path)]
    functions = {spot: name for before, name, _, spot in names if before == "fn"}
    aliases = {name for before, name, _, _ in names if before == "as"}
    implemented = set()
    for spot, name in functions.items():
        bases = set(server.find("declaration", spot)) - {spot}
        implemented |= bases
        print("function", spot, name, *sorted(bases), sep="\t")
    known = aliases.union(functions.values())
    for before, name, after, spot in names:
        if before == "fn" or name not in known or not after.startswith(("(", "::<")):
            continue
        targets = server.find("definition", spot)
        if not targets or implemented.intersection(targets):
            # The server also answers with a trait's method when it cannot tell which `impl`.
            print("call", spot, name, sep="\t")
        elif name not in aliases and functions.get(targets[0], name) != name:
            print("hidden", spot, *targets, sep="\t")  # it follows `parse` to `from_str`
        else:
            # A parameter may stand on the line of a function, and must not pass for it.
            places = (each if each in functions else f"{each}:other" for each in targets)
            print("call", spot, name, *places, sep="\t")


def main(program: str, library: str, *others: str) -> None:
    paths = sys.stdin.read().splitlines()
    folders = {Path.cwd() / each for path in paths for each in Path(path).parents}
    manifests = (each / "Cargo.toml" for each in [*sorted(folders), *map(Path, others)])
    crates = describe_crates([each for each in manifests if each.exists()])
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "rust-project.json")
        project.write_text(json.dumps({"sysroot_src": library, "crates": crates}))
        settings = {
            "linkedProjects": [str(project)],
            "cachePriming": {"enable": False},
            "checkOnSave": False,
            "procMacro": {"enable": False},
        }
        server = LanguageServer([program], {"rust-analyzer": settings}, settings)
        try:
            while not (server.receive().get("params") or {}).get("quiescent"):
                pass
            print("oracle", f"rust-analyzer {server.version}", sep="\t")
            for path in paths:
                print("read", path, sep="\t")
            report(server, paths)
        finally:
            server.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
