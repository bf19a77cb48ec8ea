"""The resolver, on a small project in each language."""

import random
import re
import textwrap

import pytest
from resolver_cases import CASES

from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge
from scrooge.query.resolver.references import resolve
from scrooge.query.resolver.resolver import Resolver
from scrooge.query.tools.lookup import Lookup

pytestmark = pytest.mark.usefixtures("inline_builder")
MARK = re.compile(r"\b([RP]):(\S+)")


def expectations(files):
    expected = {}
    for path, text in files.items():
        for number, line in enumerate(textwrap.dedent(text).lstrip("\n").split("\n"), 1):
            for mark, symbol in MARK.findall(line):
                certainty = "resolved" if mark == "R" else "possible"
                expected.setdefault(symbol, set()).add((path, number, certainty))
    return expected


def callers(repo, symbol):
    usages = repo.ask(Lookup(symbol=symbol, role="call")).data["usages"]
    return {(each["path"], each["line"], each["certainty"]) for each in usages}


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    repo.commit(CASES[case])
    expected = expectations(CASES[case])
    assert expected
    found = {(symbol, *each) for symbol in expected for each in callers(repo, symbol)}
    assert found == {(symbol, *each) for symbol in expected for each in expected[symbol]}


@pytest.mark.parametrize("case", ["python cycles", "typescript", "rust"])
def test_meanings_do_not_depend_on_the_order_of_questions(repo, case):
    repo.commit(CASES[case])

    def meanings(seed):
        scrooge = Scrooge(repo.root)
        resolver = Resolver(scrooge.session.snapshot(load_settings(scrooge.session.repo), None, []))
        refs = [(file, ref) for file in resolver.snapshot.files for ref in file.refs]
        random.Random(seed).shuffle(refs)
        values = {(f.path, ref): resolve(resolver, ref, resolver.outline(f)) for f, ref in refs}
        return {key: [s.id for s in getattr(value, "symbols", ())] for key, value in values.items()}

    first = meanings(0)
    assert any(first.values())
    assert all(meanings(seed) == first for seed in range(1, 6))


def test_broken_manifests_and_deep_hierarchies_still_answer(repo):
    chain = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(400))
    repo.commit(
        {
            "tsconfig.json": '{"extends": ["./tsconfig", 3], "compilerOptions": {"paths": [1]}}',
            "package.json": '{"name": "me", "exports": [[[[[[[[null]]]]]]]], "dependencies": 7',
            "a.ts": "export function f() {}\n",
            "b.ts": 'import { f } from "me/a";\nf();\n',
            "deep.py": f"class C0:\n    def m(self): ...\n{chain}C400().m()\n",
        }
    )
    assert callers(repo, "f") == {("b.ts", 2, "resolved")}
    assert {line for _, line, _ in callers(repo, "m")} == {403}
