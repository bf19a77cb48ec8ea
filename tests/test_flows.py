"""Call paths: `deps --to`."""

import random
from itertools import pairwise

import pytest
from flow_cases import CASES

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Deps

pytestmark = pytest.mark.usefixtures("inline_builder")


def routes(answer):
    return [[stop["symbol"] for stop in path["stops"]] for path in answer.data["paths"]]


def module(calls):
    """Python functions, from the names that each one calls."""
    bodies = {name: "".join(f"    {each}()\n" for each in called) for name, called in calls.items()}
    return "".join(f"def {name}():\n{body}    pass\n" for name, body in bodies.items())


@pytest.mark.parametrize("case", CASES)
def test_a_flow_reaches_its_target_and_no_decoy(repo, case):
    name, text, between = CASES[case]
    repo.commit({name: text})
    start = "Start" if name.endswith(".tsx") else "start"
    found = routes(repo.ask(Deps(symbol=start, to="target")))
    assert [route[1:-1] for route in found[:1]] == [between]
    assert routes(repo.ask(Deps(symbol=start, to="decoy"))) == []


def test_each_stop_has_its_calls_line_and_says_how_sure_it_is(repo):
    name, text, _ = CASES["java: an interface"]
    repo.commit({name: text})
    repo.ask(Deps(symbol="start"))
    assert repo.ask(Deps(symbol="start", to="target")).content.splitlines() == [
        "possible path of 2 steps:",
        "App.java:5 App.start: void start(Store store) { store.save(); }",
        "App.java:2 Disk.save (possible, for Store.save): " + text.splitlines()[2],
        "App.java:6-6 App.target",
    ]
    (path,) = repo.json("deps", "Disk.save", "--to", "target")["paths"]
    assert path["certainty"] == "resolved"


def test_paths_are_shortest_on_random_graphs(repo):
    rng, names = random.Random(1), [f"f{n}" for n in range(14)]
    calls = {name: rng.sample(names, rng.randint(0, 3)) for name in names}
    repo.commit({"app.py": module(calls)})
    for start in names[:4]:
        distances, queue = {start: 0}, [start]
        for name in queue:
            for each in calls[name]:
                if each not in distances:
                    distances[each] = distances[name] + 1
                    queue.append(each)
        for target in sorted(set(names) - {start}):
            found = routes(repo.ask(Deps(symbol=start, to=target)))
            assert (len(found[0]) - 1 if found else None) == distances.get(target)
            assert all(b in calls[a] for r in found for a, b in pairwise(r))


def test_other_routes_are_given_and_detours_are_not(repo):
    calls = {"a": ["b", "c", "d"], "b": ["z"], "c": ["z"], "d": ["b"], "z": []}
    repo.commit({"app.py": module(calls)})
    assert routes(repo.ask(Deps(symbol="a", to="z"))) == [["a", "b", "z"], ["a", "c", "z"]]


def test_the_override_that_the_path_speaks_of_is_preferred(repo):
    text = (
        "class Reader:\n    def read(self): pass\n"
        "class FormReader(Reader):\n    def read(self): check()\n"
        "class JsonReader(Reader):\n    def read(self): decode()\n"
        "def decode(): check()\ndef check(): pass\n"
        "def load(reader: Reader): reader.read()\n"
        "def main(): load(JsonReader())\n"
    )
    repo.commit({"app.py": text})
    answer = repo.ask(Deps(symbol="main", to="check"))
    assert routes(answer)[0] == ["main", "load", "JsonReader.read", "decode", "check"]
    assert "(possible, 1 of 2 for Reader.read)" in answer.content


def test_without_a_path_the_answer_says_how_far_it_looked(repo):
    fake = "from app import a, z\ndef test_a():\n    a(z)\n"
    repo.commit(
        {"app.py": "def a(f):\n    b()\n    f()\n" + module({"b": ["c"], "c": [], "z": []})}
    )
    repo.commit({"tests/test_app.py": fake})
    answer = repo.ask(Deps(symbol="a", to="z"))
    assert (
        not answer.found and "all that it reaches: 3 definitions, up to 2 steps" in answer.content
    )
    assert answer.data["searched"] == {"definitions": 3, "depth": 2, "complete": True}
    assert routes(repo.ask(Deps(symbol="test_a", to="c"))) == [["test_a", "a", "b", "c"]]


def test_a_search_that_stops_at_its_limit_says_so(repo):
    repo.commit({"app.py": module({f"f{n}": [f"f{n + 1}"] for n in range(70)})})
    answer = repo.ask(Deps(symbol="f0", to="f60"))
    assert "Looked at only 51 definitions, up to 50 steps" in answer.content
    assert not answer.data["searched"]["complete"]


def test_a_branch_for_another_action_is_doubtful(repo):
    text = """
def save(): pass
def drop(): pass
def send(action):
    if action == Action.SAVE:
        save()
    elif action == Action.DROP:
        drop()
def main(): send(Action.SAVE)
"""
    repo.commit({"app.py": text})
    assert not repo.ask(Deps(symbol="main", to="save")).data["paths"][0]["doubtful"]
    assert repo.ask(Deps(symbol="main", to="drop")).content.startswith("doubtful path of 2 steps")


def test_bad_arguments(repo):
    repo.commit({"app.py": module({"a": []})})
    assert "No definition of nope" in repo.ask(Deps(symbol="a", to="nope")).content
    with pytest.raises(ScroogeError, match="swap"):
        repo.ask(Deps(symbol="a", to="a", direction="reverse"))
    with pytest.raises(ScroogeError, match="depth is 11"):
        repo.ask(Deps(symbol="a", depth=11))
