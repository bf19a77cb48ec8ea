"""From a stack trace to its frames' lines."""

import pytest

from scrooge.query.api import Explore, Search

pytestmark = pytest.mark.usefixtures("inline_builder")

PYTHON = "def inner():\n    fail()\n\ndef outer():\n    inner()\n"
BRACES = "{0} inner() {{\n  fail();\n}}\n{0} outer() {{\n  inner();\n}}\n"
CLASS = "class Till {{ {} }}\n".format(BRACES.format("void"))
# In each, `outer` calls `inner` on line 5, which fails on line 2.
TRACES = {
    "python": (
        "src/shop/till.py",
        PYTHON,
        """Traceback (most recent call last):
  File "C:\\env\\site-packages\\shop\\till.py", line 5, in outer
    inner()
  File "/env/site-packages/shop/till.py", line 2, in inner
    fail()
  File "/usr/lib/python3/other/till.py", line 1, in fail
ValueError: no""",
    ),
    "pytest": ("till.py", PYTHON, "till.py:5: in outer\n    inner()\ntill.py:2: ValueError"),
    "ipython": (
        "shop/till.py",
        PYTHON,
        "~/env/shop/till.py in outer()\n      4 def outer():\n----> 5     inner()\n\n"
        "File ~/env/shop/till.py:2, in inner()\n      1 def inner():\n----> 2     fail()\n",
    ),
    "java": (
        "src/com/shop/Till.java",
        CLASS,
        "java.lang.Error\n\tat com.shop.Till.lambda$inner$0(Till.java:2)\n"
        "\tat com.shop.Till.outer(Till.java:5)\n\tat java.base/java.lang.Thread.run(Thread.java:8)",
    ),
    "csharp": (
        "Shop/Till.cs",
        CLASS,
        "System.Exception\n   at Shop.Till.inner() in C:\\src\\Shop\\Till.cs:line 2\n"
        "   at Shop.Till.outer(Int32 n) in C:\\src\\Shop\\Till.cs:line 5",
    ),
    "javascript": (
        "lib/till.js",
        BRACES.format("function"),
        "TypeError: no\n    at Object.inner [as run] (file:///app/lib/till.js:2:3)\n"
        "    at /app/lib/till.js:5:3",
    ),
    "go": (
        "shop/till.go",
        BRACES.format("func"),
        "panic: no\n\ngoroutine 1 [running]:\nexample.com/shop.inner.func1(...)\n"
        "\t/go/src/shop/till.go:2 +0x1d\nexample.com/shop.outer()\n\t/go/src/shop/till.go:5 +0x2f",
    ),
    "rust": (
        "src/till.rs",
        BRACES.format("fn"),
        "thread 'main' panicked at src/till.rs:2:3:\nstack backtrace:\n   3: shop::till::inner\n"
        "             at ./src/till.rs:2:3\n   4: shop::till::outer\n"
        "             at ./src/till.rs:5:3",
    ),
    "ruby": (
        "lib/till.rb",
        "def inner\n  fail\nend\ndef outer\n  inner\nend\n",
        "/app/lib/till.rb:2:in `block in inner': no\n\tfrom /app/lib/till.rb:5:in 'Object#outer'",
    ),
}


def shown(answer):
    return [(each["path"], each["symbol"].split(".")[-1]) for each in answer.data["definitions"]]


@pytest.mark.parametrize("kind", TRACES)
def test_frames_are_shown_innermost_first(repo, kind):
    path, text, trace = TRACES[kind]
    namesake = f"src/org/store/{path.rpartition('/')[2]}"
    repo.commit({".scrooge.toml": "vectors = false\n", path: text, namesake: text})
    answer = repo.ask(Explore(query=trace))
    assert shown(answer) == [(path, "inner"), (path, "outer")]
    assert "another version" not in answer.content


def test_a_trace_of_another_version_is_placed_by_its_names_and_quotes(repo):
    path, _, trace = TRACES["python"]
    filler = "    step()\n" * 200
    text = (
        f"def first():\n{filler}def inner():\n{filler}    fail()\n{filler}def outer():\n    pass\n"
    )
    repo.commit({".scrooge.toml": "vectors = false\n", path: text})
    answer = repo.ask(Explore(query=trace))
    assert shown(answer) == [(path, "inner"), (path, "outer")]
    assert "\n403     fail()\n" in answer.content and "another version" in answer.content


def test_the_outer_frames_of_a_deep_trace_get_a_line_each(repo):
    text = "".join(f"def f{n}():\n    f{n + 1}()\n" for n in range(6))
    repo.commit({".scrooge.toml": "vectors = false\n", "deep.py": text})
    trace = "".join(f'  File "deep.py", line {2 * n + 2}, in f{n}\n' for n in range(6))
    answer = repo.ask(Explore(query=trace))
    assert [name for _, name in shown(answer)] == ["f5", "f4", "f3"]
    assert "innermost first:\ndeep.py:6 f2: f3()\ndeep.py:4 f1: f2()\n" in answer.content


@pytest.mark.parametrize("folder", ["[id]", "[...rest]", "(shop)", "my pages"])
def test_a_frames_path_may_have_brackets_and_spaces(repo, folder):
    folders = ["[id]", "[...rest]", "(shop)", "my pages", "pages"]
    files = {f"app/{each}/page.js": BRACES.format("function") for each in folders}
    repo.commit({".scrooge.toml": "vectors = false\n", **files})
    trace = f"TypeError: no\n    at inner (/srv/app/{folder}/page.js:2:3)"
    assert shown(repo.ask(Explore(query=trace))) == [(f"app/{folder}/page.js", "inner")]
    assert repo.ask(Search(query=trace)).data["results"][0]["path"] == f"app/{folder}/page.js"


@pytest.mark.parametrize("kind", TRACES)
def test_search_reads_the_same_traces(repo, kind):
    path, text, trace = TRACES[kind]
    repo.commit({".scrooge.toml": "vectors = false\n", path: text})
    assert repo.ask(Search(query=trace)).data["results"][0]["symbolName"] == "inner"


def test_a_frame_whose_function_is_gone_is_named(repo):
    repo.commit({".scrooge.toml": "vectors = false\n", "till.py": PYTHON})
    trace = '  File "till.py", line 5, in outer\n  File "till.py", line 2, in middle\n'
    answer = repo.ask(Explore(query=trace))
    assert shown(answer) == [("till.py", "outer")]
    assert "This version of till.py has no function middle." in answer.content


def test_frames_that_do_not_fit_are_counted(repo):
    text = "".join(f"def f{n}():\n    f{n + 1}()\n" for n in range(20))
    repo.commit({".scrooge.toml": "vectors = false\n", "deep.py": text})
    trace = "".join(f'  File "deep.py", line {2 * n + 2}, in f{n}\n' for n in range(20))
    assert repo.ask(Explore(query=trace)).data["totalFrames"] == 17
    content = repo.ask(Explore(query=trace, token_budget=100)).content
    assert "[frames" in content or " of 17):" in content
