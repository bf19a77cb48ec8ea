"""Prints indexer/languages/go/interfaces.txt, given the `api` folder of a Go installation."""

import re
import sys
from collections import defaultdict
from pathlib import Path

HEADER = """\
# Go's standard library, as scripts/describe_go.py reads it: each interface's methods, each
# package's generic names, and the first words of import paths. `returned` marks an interface that
# a function, a field or a variable of the library gives.
"""
_LINE = re.compile(r"pkg ([\w/]+)(?: \(\S+\))?, (\w+) (.*?)(?: #\d+)?")
_METHOD = re.compile(r"(\w+) interface, (?:([A-Z]\w*)\(|unexported)")
_GENERIC = re.compile(r"(\w+)\[\$")
_PARAMETERS = re.compile(r"(?:\([^()]*\) )?\w+\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")


def describe(api: Path) -> str:
    methods: dict[str, set[str | None]] = defaultdict(set)
    generic: dict[str, set[str]] = defaultdict(set)
    given: set[str] = set()
    roots = {"unsafe"}
    lines = (line for path in api.glob("go1*.txt") for line in path.read_text().splitlines())
    for package, kind, rest in (found.groups() for found in map(_LINE.fullmatch, lines) if found):
        if found := _GENERIC.match(rest):
            generic[package].add(found[1])
        elif found := _METHOD.match(rest):
            methods[f"{package} {found[1]}"].add(found[2])
        roots.add(package.partition("/")[0])
        own = package.rpartition("/")[2]
        result = _PARAMETERS.sub("", rest.partition(", ")[2] if kind == "type" else rest, count=1)
        names = re.findall(r"(?:(\w+)\.)?([A-Z]\w*)", result) if "interface {" not in rest else []
        given.update(f"{home or own} {name}" for home, name in names)
    # Any type with a String method is an expvar.Var, so the few names that give one stay unknown.
    given.remove("expvar Var")
    generic["expvar"] = {"Get", "KeyValue", "Map", "NewMap"}
    rows = [f"{package} generic: {' '.join(sorted(generic[package]))}" for package in generic]
    rows.append(f"all roots: {' '.join(sorted(roots))}")
    for key, names in methods.items():
        if None not in names:  # no other package can implement an unexported method
            mark = " returned" if key.rpartition("/")[2] in given else ""
            rows.append(f"{key}{mark}: {' '.join(sorted(filter(None, names)))}")
    return HEADER + "".join(f"{row}\n" for row in sorted(rows))


if __name__ == "__main__":
    print(describe(Path(sys.argv[1])), end="")
