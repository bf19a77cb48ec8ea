"""Code inside other files: components, templates, pages and notebooks."""

import json
import re
import textwrap

import pytest
from embedded_cases import CASES, notebook
from hypothesis import given, settings
from hypothesis import strategies as st
from index_support import set_personal
from test_extraction_properties import check
from test_resolver import callers, expectations

from scrooge.indexer.base.cells import read_notebook
from scrooge.indexer.extract.file import extract
from scrooge.indexer.languages import dialect_for, title_for
from scrooge.query.api import Scrooge
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.lookup import Lookup, Refs
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status

pytestmark = pytest.mark.usefixtures("inline_builder")

HOSTS = (".vue", ".svelte", ".astro", ".html", ".erb", ".razor", ".cshtml", ".ipynb")
FILES = [
    (path, textwrap.dedent(text))
    for case in CASES.values()
    for path, text in case.items()
    if path.endswith(HOSTS) and len(text) > 200
]
MARKS = [
    *"{}<>\"'`@()\né",
    "{{",
    "}}",
    "<!--",
    "</",
    "<script>",
    "<%",
    "%>",
    "{/if}",
    "@{",
    "[",
    "]",
]


def refs(repo, symbol):
    return repo.ask(Refs(symbol=symbol, format="json", token_budget=50_000)).data


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    repo.commit(CASES[case])
    expected = expectations(CASES[case])
    assert {symbol: callers(repo, symbol) for symbol in expected} == expected
    assert repo.ask(Status()).data["skipped"] == []


@pytest.mark.parametrize("case", CASES)
def test_every_line_that_git_grep_finds_is_accounted_for(repo, case):
    repo.commit(CASES[case])
    scrooge = Scrooge(repo.root)
    text = re.sub(r"\\\w+", " ", repo.git("grep", "-h", "."))  # JSON's escapes are no words
    for word in sorted(set(re.findall(r"[A-Za-z_]\w{2,}", text, re.ASCII))):
        rows = (
            row.split(":")[:2] for row in repo.git("grep", "-nwF", word, check=False).splitlines()
        )
        data = scrooge.ask(Refs(symbol=word, token_budget=50_000, format="json")).data
        left = {(path, int(line)) for path, line in rows}
        left -= {(each["path"], each["line"]) for each in data["usages"] + data["mentions"]}
        for each in data["definitions"]:
            first, *_, last = map(int, each["lines"].split("-") * 2)
            inside = [at for at in left if at[0] == each["path"] and first <= at[1] <= last]
            left -= set(sorted(inside)[:1])
        assert not left, word


@pytest.mark.parametrize(("path", "text"), FILES, ids=[path for path, _ in FILES])
@settings(max_examples=30, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 30), st.sampled_from(MARKS)), max_size=6)
)
def test_in_a_damaged_file_names_stay_on_their_lines(path, text, edits):
    for where, removed, added in edits:
        at = len(text) * where // 1000
        text = text[:at] + added + text[at + removed :]
    found = extract(text, dialect_for(path), "Title")
    if path.endswith(".ipynb"):
        text = "\n".join(read_notebook(text).lines)
    check(found, text)
    lines = text.replace("-", "").lower().split("\n")
    for ref in found.refs:
        assert 1 <= ref.line <= len(lines)
        if ref.name in ("cents", "Levy", "levy", "openMenu", "scrub", "PriceTag"):
            assert ref.name.lower() in lines[ref.line - 1]


def test_mentions_have_the_kind_of_their_place_after_text_outside_ascii(repo):
    text = """
        <template>
          <p>漢字漢字 needle</p>
          <p title="漢字漢字漢字" :a="'needle'" />
          <p v-for="needle in 3" />
        </template>
        <script>
        const a = "漢字漢字漢字" // needle
        </script>
    """
    repo.commit({"A.vue": text})
    found = {each["line"]: each["kind"] for each in refs(repo, "needle")["mentions"]}
    assert found == {2: "text", 3: "string", 4: "other", 7: "comment"}


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("a/user-card.vue", "UserCard"),
        ("a/user-card/index.vue", "UserCard"),
        ("Map.client.vue", "Map"),
        ("routes/+page.svelte", "Page"),
        ("pages/[...slug].astro", "Slug"),
        ("pages/404.vue", "_404"),
        ("a.py", ""),
    ],
)
def test_a_component_is_named_after_its_file(path, title):
    assert title_for(path, dialect_for(path)) == title


def test_a_copied_or_renamed_component_takes_its_new_name(repo):
    repo.commit({"Till.vue": "<template><b /></template>\n"})
    assert len(refs(repo, "Till")["definitions"]) == 1
    repo.git("mv", "Till.vue", "Desk.vue")
    for _ in ("uncommitted", "committed"):
        assert [each["path"] for each in refs(repo, "Desk")["definitions"]] == ["Desk.vue"]
        assert refs(repo, "Till")["definitions"] == []
        repo.commit()


HIDDEN = {
    "after a script's comment": ("html", "<script>a() //]]></script><script>levy()</script>"),
    "after a handler's comment": ("html", '<a onclick="a() // b"><a onclick="levy()">'),
    "after a binding's comment": ("vue", '<template><a :b="c // d" :e="levy()" /></template>'),
    "after a server's host name": ("html", '<script>a("//{{ host }}/", levy())</script>'),
    "unquoted handler": ("html", "<body onload=levy()>"),
    "type with a charset": ("html", '<script type="text/javascript; charset=a">levy()</script>'),
    "older type": ("html", '<script type="application/x-javascript">levy()</script>'),
    "object in JSX": ("html", '<script type="text/babel">f(<A b={{ c: levy() }} />)</script>'),
    "like a server's tag": ("html", '<script>a = "<%"; levy(); b = c > d</script>'),
    "after an open template": ("vue", "<template><template></template>\n<script>levy()</script>"),
    "after a heredoc": ("erb", "<% a = <<~B\n c\nB\n%><%= levy(1) %>"),
    "after a void tag": ("astro", "{a && <p><br><img b={() => c}><!-- d --></p>}\n{levy()}"),
    "in a void tag": ("astro", "{a.map(b => <p><hr/><img c='>' d={levy()}></p>)}"),
    "among siblings": ("astro", "{a && (<h1>b</h1>\n<p>c</p>)}\n{levy()}"),
    "kernel with a version": ("notebook", notebook("levy()", language="Python 3.12")),
}


@pytest.mark.parametrize("case", HIDDEN)
def test_a_hosts_own_syntax_hides_no_call(case):
    dialect, text = HIDDEN[case]
    line = text[: text.index("levy")].count("\n") + 1
    found = extract(text, dialect, "Title").refs
    assert [(each.line, each.role) for each in found if each.name == "levy"] == [(line, "call")]


def test_a_route_uses_the_component_that_it_loads(repo):
    routes = 'export const routes = [\n  { component: () => import("./a/my-home.vue") },\n]\n'
    repo.commit({"routes.ts": routes} | {f"{top}/my-home.vue": "<template />" for top in "ab"})
    (use,) = refs(repo, "a/my-home.vue:MyHome")["usages"]
    assert (use["path"], use["line"], use["certainty"]) == ("routes.ts", 2, "resolved")
    assert refs(repo, "b/my-home.vue:MyHome")["usages"] == []


def test_a_page_without_code_stays_plain_text():
    assert extract("<p>only = 'one'</p>", "html").language == "other"
    assert extract("<p onClick='go()'>", "html").language == "html"


def test_outputs_are_not_searched_and_do_not_count_towards_the_size(repo):
    outputs = [{"text": ["haystack ]\n"], "data": {"image/png": "QUJD" * 400_000, "source": "x"}}]
    text = notebook('def fit_curve():\n    return "é"\n', outputs=outputs)
    repo.commit({"study.ipynb": text})
    line = next(n for n, each in enumerate(text.split("\n"), 1) if "fit_curve" in each)
    assert refs(repo, "fit_curve")["definitions"][0]["lines"] == f"{line}-{line + 1}"
    assert 'return "é"' in repo.ask(Source(symbols=("fit_curve",))).content
    assert refs(repo, "haystack")["mentions"] == []
    assert "study.ipynb" not in repo.ask(Grep(pattern="haystack|QUJD")).content
    assert "study.ipynb" in repo.ask(Grep(pattern="^def fit")).content
    status = repo.ask(Status()).data
    assert (status["skipped"], status["encodings"]) == ([], [])


@pytest.mark.parametrize("is_committed", [True, False])
def test_outputs_do_not_count_towards_the_limit_on_a_files_size(repo, home, is_committed):
    set_personal(home, vectors=False, max_file_bytes=2000)

    def plot(size):
        return [{"data": {"image/png": "QUJD" * (size // 4), "text/plain": ['a "]" {']}}]

    files = {
        "plots.ipynb": notebook("def fit_curve(): pass", outputs=plot(10_000)),
        "huge.ipynb": notebook("def fit_line(): pass", outputs=plot(20_000)),
        "long.ipynb": notebook("def fit_plane(): pass\n" + "x = 1\n" * 500),
    }
    repo.commit(files if is_committed else {})
    repo.write(files)
    answer = repo.ask(Grep(pattern="def fit_|QUJD"))
    assert "fit_curve" in answer.content and "QUJD" not in answer.content
    assert "fit_line" not in answer.content and "fit_plane" not in answer.content
    assert "too large" in " ".join(answer.notes)
    assert repo.ask(Lookup(symbol="fit_curve")).data["totalDefinitions"] == 1


def test_a_notebook_on_one_line_is_read_cell_by_cell():
    cells = [{"source": "def a():\n    b()", "cell_type": "code"}, {"source": ["def c(): pass"]}]
    found = extract(json.dumps({"cells": cells}), "notebook")
    assert [each.name for each in found.chunks if each.name] == ["a"]
    assert [each.name for each in found.refs] == ["b"]


def test_another_kernel_gives_definitions_but_no_python_references():
    found = extract(notebook("fit <- function(x) {\n  scrub(x)\n}", language="R"), "notebook")
    assert ([each.name for each in found.chunks if each.name], found.refs) == (["fit"], [])


def test_a_bundle_with_hosts_and_mapped_files_is_used_as_it_is(repo, tmp_path):
    files = {".gitattributes": "*.inc linguist-language=PHP\n", "a.inc": "<?php function f() {}"}
    repo.commit(CASES["notebook"] | CASES["astro"] | files)
    assert repo.run("config", "set", "vectors", "false", "--global").returncode == 0
    bundle, copy = tmp_path / "index.bundle", type(repo)(tmp_path / "copy")
    packed = repo.run("pack", "--output", bundle)
    assert packed.returncode == 0, packed.stderr
    repo.git("clone", "-q", ".", str(copy.root))
    unpacked = copy.run("unpack", bundle)
    assert unpacked.returncode == 0, unpacked.stderr
    assert callers(copy, "fit") == callers(repo, "fit") != set()
    assert len(refs(copy, "f")["definitions"]) == 1
