"""Compares `callers` with the marks in the comments of a small project.

`R:x` marks a line that `callers x` must list as resolved, and `P:x` as possible. `D:x` marks the
definition that `x` stands for, where a name would not do. No other line may be listed.
"""

import re
import textwrap

from scrooge.query.tools.lookup import Lookup

MARK = re.compile(r"\b([DRP]):(\S+)")


def check(repo, files):
    repo.commit(files)
    places, expected = {}, set()
    for path, text in files.items():
        for number, line in enumerate(textwrap.dedent(text).lstrip("\n").split("\n"), 1):
            for mark, name in MARK.findall(line):
                if mark == "D":
                    places[name] = f"{path}:{number}"
                else:
                    expected.add((name, path, number, "resolved" if mark == "R" else "possible"))
    found = {
        (name, each["path"], each["line"], each["certainty"])
        for name in {*places, *(each[0] for each in expected)}
        for each in repo.ask(Lookup(symbol=places.get(name, name), role="call")).data["usages"]
    }
    assert found == expected, f"extra {found - expected}, absent {expected - found}"
