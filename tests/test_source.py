"""`source`, and the forms that a symbol argument takes."""

import pytest
from support import Repo

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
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
        data = scrooge.ask(Source(symbol="long.py:2000", offset=offset, format="json")).data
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
