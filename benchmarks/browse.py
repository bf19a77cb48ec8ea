"""Compares `grep` in a warm MCP server with ripgrep, for its lines and its speed, and times `map`.

    python benchmarks/browse.py CORPUS PATTERN... [--rounds 15]

Every request starts with a freshness check, which ripgrep has no need of. `tree` of a single file
costs that check and the protocol and nothing else, so `net` is grep's time less that.
"""

import argparse
import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from harness import SCROOGE, clone, interleaved, mcp_server, run, scratch

RG = ("rg", "--no-unicode", "--no-config", "--line-number")
Call = Callable[..., str]


def pages(call: Call, tool: str, field: str, **arguments: Any) -> Iterator[Any]:
    offset = 0
    while offset is not None:
        page = json.loads(
            call(tool, format="json", token_budget=50_000, offset=offset, **arguments)
        )
        yield from page[field]
        offset = page["nextOffset"]


def is_plain(path: Path) -> bool:
    """UTF-8 with LF endings: where there is a carriage return, ripgrep keeps it in the line."""
    if path.is_symlink() or not path.is_file():
        return False
    data = path.read_bytes()
    return b"\r" not in data and b"\0" not in data and data == data.decode(errors="ignore").encode()


def differences(call: Call, repo: Path, pattern: str, paths: set[str]) -> tuple[int, int]:
    """How many lines ripgrep finds in these files, and on how many the two disagree."""
    command = [*RG, "--no-ignore", "--hidden", "--glob=!.git", "--glob=!.scrooge", "--json"]
    output = subprocess.run([*command, "-e", pattern, "."], cwd=repo, capture_output=True).stdout
    events = (json.loads(line) for line in output.splitlines())
    theirs = {
        (Path(event["data"]["path"].get("text", "")).as_posix(), event["data"]["line_number"])
        for event in events
        if event["type"] == "match"
    }
    files = pages(call, "grep", "files", pattern=pattern)
    ours = {(file["path"], match["line"]) for file in files for match in file["matches"]}
    return sum(path in paths for path, _ in theirs), sum(path in paths for path, _ in ours ^ theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("patterns", nargs="+")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    with scratch() as folder:
        repo = clone(arguments.corpus, folder / "repo")
        run(repo, SCROOGE, "config", "set", "vectors", "false", "--local")
        run(repo, SCROOGE, "build")
        with mcp_server(repo) as call:
            indexed = pages(call, "find", "paths", pattern="*", type="f")
            paths = {path for path in indexed if is_plain(repo / path)}
            print(f"{'':24}   lines differ  grep ms  net ms   rg ms  net/rg")
            for pattern in arguments.patterns:
                lines, differing = differences(call, repo, pattern, paths)
                rg = [*RG, "-e", pattern, "."]
                works = {
                    "grep": partial(call, "grep", pattern=pattern),
                    "check": partial(call, "tree", path=min(paths)),
                    "rg": partial(subprocess.run, rg, cwd=repo, capture_output=True),
                }
                grep, check, peer = (
                    1000 * s for s in interleaved(arguments.rounds, works).values()
                )
                print(
                    f"{pattern:24} {lines:7} {differing:6} {grep:8.0f} {grep - check:7.0f}"
                    f" {peer:7.0f} {(grep - check) / peer:7.2f}"
                )
            maps = {"server": partial(call, "map"), "command": partial(run, repo, SCROOGE, "map")}
            for name, time in interleaved(5, maps).items():
                print(f"map, {name}: {1000 * time:.0f} ms")


if __name__ == "__main__":
    main()
