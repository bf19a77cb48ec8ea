"""Every line with a name is a definition, a usage or a mention."""

import random
import re
from pathlib import Path

import pytest
from resolver_cases import CASES

from scrooge.indexer.base.tokens import count_tokens
from scrooge.query.api import Scrooge
from scrooge.query.render.folders import under_folders
from scrooge.query.tools.lookup import Lookup, Refs

pytestmark = pytest.mark.usefixtures("inline_builder")

SAMPLES = Path(__file__).parent / "data" / "languages"
RETRY = {
    "mw.py": "class Retry:\n    pass\n",
    "settings.py": 'CHAIN = ["mw.Retry"]\n# Retry comes first\n',
    "guide.md": "Use Retry.\nRetrying is not the word, nor is no_Retry.\n",
    "other.py": "def f():\n    Retry = 1\n    return Retry\n",
    "page.html": "<p>{{ Retry }}</p>\n",
    "tests/test_mw.py": "from mw import Retry\n\ndef test_it():\n    Retry()\n",
}


def kinds(data):
    return [(each["path"], each["line"], each["kind"]) for each in data["mentions"]]


def damaged(chooser, text):
    """A file as it may be saved, or left half edited."""
    cut = chooser.randrange(len(text))
    return chooser.choice(
        [
            text,
            text.replace(b"\n", b"\r\n"),
            b"\xef\xbb\xbf" + text,
            text[:cut].rpartition(b"\n")[0] + b"\n",
            text.replace(b")", b"", 2),
            text.replace(b'"', b'"caf\xc3\xa9 ', 3),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_every_line_that_git_grep_finds_is_accounted_for(repo, seed):
    chooser = random.Random(seed)
    repo.write({path.name: damaged(chooser, path.read_bytes()) for path in SAMPLES.iterdir()})
    for number, case in enumerate(chooser.sample(sorted(CASES), 8)):
        repo.write({f"p{number}/{path}": text for path, text in CASES[case].items()})
    repo.commit()
    words = sorted(set(re.findall(r"[A-Za-z_]\w*", repo.git("grep", "-h", "."), re.ASCII)))
    scrooge = Scrooge(repo.root)
    for word in chooser.sample(words, 120):
        rows = (row.split(":")[:2] for row in repo.git("grep", "-nwF", word).split("\n"))
        expected = {(path, int(line)) for path, line in rows}
        data = scrooge.ask(Refs(symbol=word, token_budget=50_000, format="json")).data
        assert not data["truncated"]
        listed = [(each["path"], each["line"]) for each in data["usages"] + data["mentions"]]
        assert len(listed) == len(set(listed)), word
        # A definition is given as a range, and stands for one line of it.
        left = expected - set(listed)
        for each in data["definitions"]:
            first, *_, last = map(int, each["lines"].split("-") * 2)
            inside = [at for at in left if at[0] == each["path"] and first <= at[1] <= last]
            left -= set(sorted(inside)[:1])
        assert not left, word


def test_mentions_have_kinds_and_another_meaning_comes_last(repo):
    repo.commit(RETRY)
    assert kinds(repo.ask(Refs(symbol="mw.py:Retry", format="json")).data) == [
        ("settings.py", 1, "string"),
        ("page.html", 1, "text"),
        ("guide.md", 1, "text"),
        ("settings.py", 2, "comment"),
        ("other.py", 2, "other"),
        ("other.py", 3, "other"),
    ]


def test_the_text_gives_mentions_as_numbers_and_counts_other_meanings(repo):
    repo.commit(RETRY)
    repo.ask(Refs(symbol="f"))
    assert repo.ask(Refs(symbol="mw.py:Retry")).content.splitlines() == [
        "Retry: 2 usages",
        "mw.py def 1",
        "settings.py string 1; comment 2",
        "page.html text 1",
        "tests/test_mw.py import 1; use 4",
        "guide.md text 1",
        "[2 with another meaning: offset 6]",
    ]
    assert repo.ask(Refs(symbol="mw.py:Retry", offset=6)).content == "other.py other 2,3"


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("a.py", 'x = f"{1} needle"', "string"),
        ("a.py", 'def f():\n    """Calls needle."""', "comment"),
        ("a.py", '# Licence.\n"""About needle."""', "comment"),
        ("a.ts", "const x = `${1} needle`", "string"),
        ("a.go", "package a\nvar x = `needle`", "string"),
        ("a.rs", "/// needle\nfn f() {}", "comment"),
        ("A.java", "/** {@link needle} */ class A {}", "comment"),
        ("A.kt", 'val x = """\nneedle\n"""', "string"),
        ("A.cs", 'class A { string x = @"needle"; }', "string"),
        ("a.rb", "x = <<~TEXT\n  needle\nTEXT", "string"),
        ("a.c", "/* needle */ int x;", "comment"),
        ("a.yaml", "handler: needle", "text"),
    ],
)
def test_the_kind_of_a_mention(repo, path, text, kind):
    repo.commit({path: f"{text}\n"})
    assert [each[2] for each in kinds(repo.ask(Refs(symbol="needle")).data)] == [kind]


def test_no_call_traced_never_stands_alone_while_a_string_has_the_name(repo):
    repo.commit(
        {
            "jobs.py": "def purge():\n    pass\n",
            "cron.py": 'run("jobs.purge")\n# purge daily\n',
            "big.py": "from jobs import purge\npurge()\n" + "# padding\n" * 120_000,
        }
    )
    text = repo.ask(Refs(symbol="purge", role="call")).content
    assert "no call traced" in text
    assert "cron.py string 1\n" in text
    assert "big.py text 1,2" in text


@pytest.mark.parametrize(("format", "budget"), [("text", 120), ("json", 400)])
def test_mentions_page_after_the_usages(repo, format, budget):
    strings = {f"s{n}.py": f"x = 'Retry'\nRetry = {n}\n" for n in range(30)}
    repo.commit(RETRY | strings)
    whole = repo.ask(Refs(symbol="mw.py:Retry", token_budget=50_000, format="json")).data
    seen, offset = [], 0
    while offset is not None:
        request = Refs(symbol="mw.py:Retry", token_budget=budget, format=format, offset=offset)
        page = repo.ask(request)
        assert count_tokens(page.content) <= budget
        seen += page.data["usages"] + page.data["mentions"]
        offset = page.data["nextOffset"]
    assert seen == whole["usages"] + whole["mentions"]


def test_path_and_no_tests_narrow_the_answer_and_say_so(repo):
    repo.commit(RETRY | {"app/main.py": "from mw import Retry\nRetry()\n"})
    for command in ("lookup", "refs", "callers"):
        found = repo.json(command, "mw.py:Retry", "--no-tests")["usages"]
        assert {each["path"] for each in found} == {"app/main.py"}
    answer = repo.ask(Lookup(symbol="mw.py:Retry", path="tests"))
    assert {each["path"] for each in answer.data["usages"]} == {"tests/test_mw.py"}
    assert [each["path"] for each in answer.data["definitions"]] == ["mw.py"]
    assert "6 more outside the filter" in answer.content
    assert "No such file or folder: nowhere" in repo.run("refs", "f", "--path", "nowhere").stderr


@pytest.mark.parametrize("seed", range(20))
def test_paths_can_be_read_back_from_their_folders(seed):
    chooser = random.Random(seed)
    names = ["a", "src", "com/example/shop", "a_folder_with_a_long_name", "test"]
    paths = {
        "/".join([*chooser.choices(names, k=chooser.randrange(5)), f"f{n}.kt"]) for n in range(25)
    }
    lines, read, folder = list(under_folders(dict.fromkeys(sorted(paths), ""))), [], ""
    for line in lines:
        if line.endswith("/"):
            folder = line
        else:
            read.append(folder + line[1:] if line.startswith(" ") else line)
    assert sorted(read) == sorted(paths)
    assert len("\n".join(lines)) <= len("\n".join(paths))


def test_files_that_were_not_searched_are_named(repo):
    repo.commit(
        {
            ".scrooge.toml": "max_file_bytes = 2000\n",
            "jobs.py": "def purge(): ...\ndef tidy(): ...\ntidy()\n",
            "big.py": "purge()\n" * 500,
            "vendor/lib.py": "purge()\n",
        }
    )
    assert "not searched: big.py (too large)" in repo.ask(Refs(symbol="tidy")).notes
    notice = "not searched: big.py (too large), vendor/ (dependency folder)"
    assert notice in repo.ask(Refs(symbol="purge")).notes


def test_a_path_may_name_a_file_that_only_uses_the_symbol(repo):
    repo.commit(RETRY | {"net.py": "class Retry: ...\n"})
    found = repo.ask(Refs(symbol="tests/test_mw.py:Retry")).data["definitions"]
    assert [each["path"] for each in found] == ["mw.py"]


def test_the_footer_never_leads_back_to_the_same_page(repo):
    repo.commit({"a.py": "def only(): ...\ndef g(only):\n    return only\n"})
    assert repo.ask(Refs(symbol="only")).content.endswith(
        "a.py def 1; other 2\n[1 with another meaning: offset 1]"
    )
    assert repo.ask(Refs(symbol="only", offset=1)).content == "a.py other 3"


def test_refs_lists_all_definitions_while_their_line_numbers_fit(repo):
    body = (
        "class C{}:\n    def save(self, force_insert=False, using=None, update_fields=None): ...\n"
    )
    repo.commit({"m.py": "".join(map(body.format, range(120)))})
    numbers = ",".join(str(2 * n) for n in range(1, 121))
    assert repo.ask(Refs(symbol="save", token_budget=1500)).content.endswith(f"m.py def {numbers}")


def test_quotes_give_way_until_lookup_is_no_larger_than_rg(repo):
    text = "def rate(a):\n    return a\n" + "".join(f"x{n} = rate({n}) + 1000\n" for n in range(3))
    repo.commit({"a.py": text})
    repo.ask(Refs(symbol="rate"))  # the first answer says that it indexed
    content = repo.ask(Lookup(symbol="rate")).content
    assert content == "rate: 3 usages\na.py:1-2\ndef rate(a)\nuse 4,5\n3: x0 = rate(0) + 1000"
    assert len(content) <= len("a.py\n" + repo.git("grep", "-hnw", "rate") + "\n")


def test_a_signature_or_a_target_that_lines_share_is_written_once(repo):
    kinds = "".join(f"class {name}:\n    def go(self): ...\n" for name in "AB")
    repo.commit({"a.py": kinds, "b.py": "from a import *\nA().go()\nprint(A().go())\nB().go()\n"})
    assert "a.py:2-2 in A, 4-4 in B\ndef go(self)\n" in repo.ask(Lookup(symbol="go")).content
    assert repo.ask(Refs(symbol="go", role="call")).content.endswith(
        "b.py\n4: B().go() -> B.go\n-> A.go:\n2: A().go()\n3: print(A().go())"
    )


def test_calls_in_tests_keep_their_callers_where_their_source_would_cost_more_than_rg(repo):
    test = "from a import rate\ndef test_rate():\n    assert rate(1)\n    assert rate(2)\n"
    repo.commit({"a.py": "def rate(a): ...\ndef bill(): rate(0)\n", "test_a.py": test})
    assert repo.ask(Refs(symbol="rate", role="call")).content.endswith(
        "2 bill: def bill(): rate(0)\ntest_a.py:3,4 test_rate"
    )


def test_the_summary_leaves_the_name_to_the_sketch_if_that_keeps_within_rg(repo):
    text = "class ShoppingBasket {\n    fun load() {}\n    init { load() }\n}\n"
    repo.commit({"ShoppingBasket.kt": text})
    content = repo.ask(Lookup(symbol="load")).content
    assert content.endswith("1 usage\nShoppingBasket.kt:2-2\nfun load()\nuse 3")
    assert "ShoppingBasket.load" not in content
