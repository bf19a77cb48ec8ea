"""`source`, and the forms that a symbol argument takes."""

import random

import pytest
from support import Repo

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.serve.schema import parse_request
from scrooge.query.tools.source import Source

STACK = """
    import os


    class Stack:
        def push(self, item):
            self.items.append(item)

        def pop(self):
            return self.items.pop()


    class Queue:
        def pop(self):
            return self.items.pop(0)
"""


@pytest.fixture
def ask(repo):
    repo.commit({"src/lib/stack.py": STACK})
    with Scrooge(repo.root) as scrooge:
        yield lambda symbol=None, **more: scrooge.ask(Source(symbol=symbol, **more))


def test_every_form_of_symbol(ask, repo):
    chunk = ask("Stack.pop").data["chunks"][0]
    assert chunk["lines"] == "8-9"
    assert chunk["source"] == "    def pop(self):\n        return self.items.pop()"
    for form in [
        *("Stack::pop", "Stack#pop", "Stack.pop()", "lib.stack.Stack.pop", chunk["id"]),
        *("src/lib/stack.py:Stack.pop", "stack.py:Stack.pop", "src/lib/stack.py::Stack::pop"),
        *("src/lib/stack.py:9", "src/lib/stack.py:8-9", f"{repo.root}/src/lib/stack.py:9"),
    ]:
        assert ask(form).data["chunks"] == [chunk], form


def test_an_ambiguous_name_lists_candidates_without_bodies(ask):
    answer = ask("pop")
    assert [each["symbol"] for each in answer.data["candidates"]] == ["Stack.pop", "Queue.pop"]
    assert "return" not in answer.content


def test_a_wrong_owner_finds_nothing_and_suggests(ask):
    answer = ask("Queue.push")
    assert not answer.found
    assert "Stack.push" in answer.content


def test_context_lines(ask):
    chunk = ask("push", before=1, after=200).data["chunks"][0]
    assert chunk["beforeContext"] == "class Stack:"
    assert chunk["afterContext"].endswith("pop(0)")


def test_an_old_id_gives_the_same_symbol_or_an_error(ask, repo):
    old = ask("Queue.pop").data["chunks"][0]["id"]
    repo.write(
        {"src/lib/stack.py": "\n    # one\n    # two" + STACK.replace("pop(0)", "popleft()")}
    )
    answer = ask(chunk_id=old)
    assert "popleft" in answer.content
    assert "the file has changed: now at lines 15-16" in answer.notes

    repo.write({"src/lib/stack.py": STACK.replace("Queue", "Heap")})
    with pytest.raises(ScroogeError, match="that chunk is gone"):
        ask(chunk_id=old)


def test_pages_join_into_the_whole_of_a_long_function(repo):
    lines = ["def long():", *(f"    value_{n} = compute({n})" for n in range(3000))]
    repo.commit({"long.py": "\n".join(lines)})
    scrooge, offset, seen = Scrooge(repo.root), 0, []
    while offset is not None:
        data = scrooge.ask(Source(symbol="long.py:1", offset=offset, format="json")).data
        seen.append(data["chunks"][0]["source"])
        offset = data["nextOffset"]
    assert len(seen) > 1
    assert "\n".join(seen) == "\n".join(lines)


def test_overloads_are_printed_together_and_a_class_once(repo):
    java = "class A {\n  A() {}\n  void f(int x) {}\n  void f(long y) {}\n}\n"
    repo.commit({"A.java": java})
    assert [each["lines"] for each in repo.ask(Source(symbol="f")).data["chunks"]] == ["3-3", "4-4"]
    assert [each["lines"] for each in repo.ask(Source(symbol="A")).data["chunks"]] == ["1-5"]


def test_bad_arguments(ask):
    for arguments, cause in [
        ({}, "give a symbol"),
        ({"symbol": " "}, "empty"),
        ({"symbol": "pop", "before": 201}, "0 to 200"),
        ({"symbol": "src/lib/stack.py:99"}, "lines 1 to 14"),
        ({"symbol": "src/lib/stack.py:9-8"}, "backwards"),
        ({"symbols": [f"name{n}" for n in range(51)]}, "too many"),
        ({"symbol": "src/gone.py:3"}, "No such file"),
        ({"symbol": "/etc/hosts:1"}, "outside"),
        ({"chunk_id": "pop"}, "no chunk id"),
        ({"symbol": "push", "offset": -1}, "offset"),
    ]:
        with pytest.raises(ScroogeError, match=cause):
            ask(**arguments)


def test_exit_statuses_and_paths_from_a_subfolder(ask, repo):
    below = Repo(repo.root / "src")
    assert "def push" in below.run("impl", "lib/stack.py:6").stdout
    assert below.run("source", "nothing").returncode == 1
    failed = below.run("source", "push", "--tokens", "50001")
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (2, "", 1)


FIELDS = {
    "a.py": """
        class Order:
            '''An order.

            total: the sum of its items
            '''

            def pay(self):
                total = 0

            # In cents.
            total = IntegerField(
                default=0,
            )
            note: Text
    """,
    "A.kt": """
        data class User(
            val id: Int,
            val name: String,
        ) {
            val label: String
                get() {
                    return name
                }
        }
        enum class Color { RED, GREEN }
    """,
    "a.go": 'package a\ntype Row struct {\n\tID int\n\tName string `json:"name"`\n}\n',
    "A.cs": "class Cart\n{\n    [Key]\n    public int Id { get; set; }\n}\n",
    "a.rb": "class Post\n  attr_reader :title, :body\nend\n",
}


def test_a_field_is_found_through_its_owner(ask, repo):
    repo.commit(FIELDS)
    expected = {
        **{"Order.total": "10-13", "a.py:Order.note": "14-14", "User.name": "3-3"},
        **{"User.label": "5-8", "Color.GREEN": "10-10", "Row.Name": "4-4", "Cart.Id": "3-4"},
        "Post#body": "2-2",
    }
    assert {name: ask(name).data["chunks"][0]["lines"] for name in expected} == expected
    assert ask("Row.ID").content == "a.go:3-3 Row.ID\n3 \tID int"
    for name in ("Order.Text", "Order.IntegerField", "Order.nothing", "Nothing.total"):
        assert not ask(name).found, name


def test_a_file_is_pointed_to_skeleton(ask):
    assert "try skeleton" in ask("src/lib/stack.py").content


def test_a_line_between_chunks_is_announced(ask):
    answer = ask("stack.py:11")
    assert answer.data["chunks"][0]["symbol"] == "Queue" and "line 11 is blank" in answer.content


BRANCHES = {
    "P.cs": """class P {
#if On
    public bool On { get; set; }
#else
    public bool On { get; }
#endif
    public Color Color { get; set; }
    public Color Background { get; set; }
    bool both = Other | On;
}
enum E {
#if A
    On,
#else
    On = 3,
#endif
    All = Off | On,
}
""",
    "s.c": "struct S {\n#ifdef A\n  int *n;\n#else\n  long n[2];\n#endif\n};\n",
    "r.rs": "struct R {\n  #[cfg(a)]\n  pub n: u8,\n  #[cfg(not(a))]\n  n: u16,\n}\n",
    "g.go": "package g\ntype G struct {\n\tID int\n\tParent ID\n}\n",
}


def test_every_declaration_of_a_field_is_printed(repo):
    repo.commit(BRANCHES)
    expected = {
        **{"P.On": ["2-3", "4-5"], "E.On": ["12-13", "14-15"], "S.n": ["2-3", "4-5"]},
        **{"R::n": ["2-3", "4-5"], "P.Color": ["6-7"], "G.ID": ["3-3"]},
    }
    for name, lines in expected.items():
        assert [each["lines"] for each in repo.ask(Source(symbol=name)).data["chunks"]] == lines


@pytest.mark.parametrize(
    ("path", "item", "symbol", "definition"),
    [
        ("a.js", "export const aN=N;", "a500", "export const a500=500;"),
        ("a.js", "function aN(){return a2000(N)}", "a2000", "function a2000(){return a2000(2000)}"),
        ("A.java", "class AN{int m(){return N;}}", "A2000.m", "int m(){return 2000;}"),
        ("A.java", "class AN{int size=N;}", "A2000.size", "int size=2000;"),
    ],
)
def test_a_line_too_long_for_the_budget_is_cut_around_the_definition(
    repo, path, item, symbol, definition
):
    repo.commit({path: "".join(item.replace("N", str(number)) for number in range(2500))})
    for format in ("text", "json"):
        answer = repo.ask(Source(symbol=symbol, format=format, token_budget=300))
        shown = answer.data["chunks"][0]["source"]
        assert definition in shown[:80] and shown in answer.content
        assert shown[0] == shown[-1] == "…"
        assert answer.data["truncated"] and "is cut" in answer.content


LONG = ["def long():", *(f"    value_{n} = compute({n})" for n in range(2, 601))]


def numbered(answer):
    """The lines that a text answer shows, by number."""
    parts = (line.partition(" ") for line in answer.content.split("\n"))
    return {int(number): text for number, _, text in parts if number.isdigit()}


def test_the_lines_asked_for_are_shown_under_any_budget(ask, repo):
    lines = ["import os", "", "", *LONG, "", "", "class Short:", "    a = 1", "", "b = 2", ""]
    repo.commit({"big.py": "\n".join(lines) + "\n"})
    chance = random.Random(3)
    starts = [*range(1, 7), *range(602, len(lines) + 1), *chance.sample(range(7, 602), 15)]
    for first in starts:
        last = first + chance.choice([0, 0, 1, 4])
        symbol = f"big.py:{first}" + f"-{last}" * (last > first)
        budget, context = chance.choice([100, 150, 3000]), chance.choice([0, 0, 200])
        answer = ask(symbol, token_budget=budget, before=context, after=context)
        shown = numbered(answer)
        assert count_tokens(answer.content) <= budget
        assert shown.keys() >= set(range(first, min(last, len(lines)) + 1)), symbol
        assert all(text == lines[number - 1] for number, text in shown.items())


def test_a_line_of_a_long_function_comes_with_its_neighbours_and_then_the_rest(ask, repo):
    repo.commit({"big.py": "\n".join(LONG)})
    assert list(numbered(ask("big.py:300"))) == list(range(270, 331))
    assert list(numbered(ask("big.py:300", token_budget=50_000))) == list(range(1, 601))
    offset, seen = 0, []
    while offset is not None:
        data = ask("big.py:300", offset=offset, format="json").data
        for chunk in data["chunks"]:
            seen += enumerate(chunk["source"].split("\n"), chunk["firstLine"])
        offset = data["nextOffset"]
    assert sorted(seen) == list(enumerate(LONG, 1))


def test_a_range_is_shown_alone_unless_a_short_definition_holds_it(ask, repo):
    repo.commit({"big.py": "\n".join(LONG)})
    ask("long")
    assert ask("big.py:590-591").content == f"big.py:590-591 long\n590 {LONG[589]}\n591 {LONG[590]}"
    assert list(numbered(ask("big.py:599-9999"))) == [599, 600]
    assert list(numbered(ask("stack.py:5-8"))) == list(range(4, 10))
    across = ask("stack.py:9-12")
    assert list(numbered(across)) == [9, 10, 11, 12]
    assert across.content.startswith("src/lib/stack.py:9-12\n")


def test_several_symbols_share_the_budget_and_the_unknown_are_reported(ask, repo):
    repo.commit({"big.py": "\n".join(LONG)})
    names = ["long", "Queue.push", "push", "pop", "gone/a.py:3", "Queue.pop"]
    answer = ask(symbols=names, token_budget=400)
    assert answer.found and count_tokens(answer.content) <= 400
    assert [each["symbol"] for each in answer.data["chunks"]] == ["long", "Stack.push", "Queue.pop"]
    assert [each["symbol"] for each in answer.data["missing"]] == names[1:2] + names[3:5]
    for text in ("append(item)", "pop(0)", "Similar: Stack.push", "stack.py:13", "No such file"):
        assert text in answer.content
    small = ask(symbols=names, token_budget=100).content
    assert "Queue.push, pop, gone/a.py:3]" in small and "def push" in small
    assert not ask(symbols=["nothing", "naught"]).found


def test_a_line_that_several_symbols_share_is_shown_once(ask):
    content = ask("push", symbols=["Stack", "stack.py:6"]).content
    assert content.count("def push") == content.count("def pop") == 1


def test_several_symbols_from_the_command_line_and_over_mcp(ask, repo):
    assert repo.json("source", "push")["symbol"] == "push"
    done = repo.run("source", "push", "nothing", "Queue")
    request, _ = parse_request("scrooge_source", {"symbols": ["push", "nothing", "Queue"]})
    assert (done.returncode, done.stdout) == (0, repo.ask(request).content + "\n")
    assert "class Queue" in done.stdout and "No definition of nothing" in done.stdout
