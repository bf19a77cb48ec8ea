"""What search finds, in which order, and how it says so."""

import json
from dataclasses import replace
from itertools import product

import pytest
from index_support import set_personal

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.query.retrieval.filters import Filters
from scrooge.query.tools.search import WEAK, Search

LEVY = 'def levy_tax(price):\n    """Levy the sales tax."""\n    return price * 2\n'
SHOP = {
    "shop/pyproject.toml": "[project]\nname = 'shop'\n",
    "shop/cart.py": '''
        class Cart:
            """Holds what a customer is about to buy."""

            def __init__(self, customer):
                self.items = []

            def pop(self):
                return self.items.pop()

            def pop_all(self):
                self.items.clear()

            async def checkout(self, card):
                total = sum(self.items)
                log(total)
                if total > card.limit:
                    raise ValueError("the amount is over the limit of this card")
                return charge(card, total)
        ''',
    "shop/card.py": '''
        def card_limit(card, amount):
            """The limit of a card: no amount may go over it."""
            return min(card.limit, amount)


        def drain(stack):
            """Pop, pop and pop."""
            stack.pop()
            stack.pop()
        ''',
    "shop/queue.py": "class Queue:\n    def pop(self):\n        return 1\n",
    "shop/tax.py": LEVY,
    "shop/legacy/tax.py": LEVY,
    "examples/tax.py": LEVY,
    "tests/test_tax.py": "def test_levy_tax():\n    assert levy_tax(1) == 2  # sales tax\n",
    "docs/tax.md": "# Sales tax\n\nWe levy a sales tax.\n",
    "app/com/example/Login.kt": "class LoginViewModel {\n    fun levy() = 1\n}\n",
    "many.py": "".join(f"def ship_{n}(parcel):\n    return parcel\n\n\n" for n in range(9)),
}


@pytest.fixture
def shop(repo, home, inline_builder):
    set_personal(home)
    repo.commit(SHOP)
    repo.ask(Search(query="cart"))
    return repo


def results(repo, query, **arguments):
    return repo.ask(Search(query=query, **arguments)).data["results"]


def paths(repo, query, **arguments):
    return [each["path"] for each in results(repo, query, **arguments)]


def names(repo, query, **arguments):
    return [each["symbolName"] for each in results(repo, query, **arguments)]


def test_one_word_lists_exact_definitions_then_partial_ones(shop):
    assert names(shop, "pop", max_results=4) == ["pop", "pop", "pop_all", "drain"]
    assert names(shop, "cart", max_results=1) == ["Cart"]
    assert names(shop, "Cart", max_results=2) == ["Cart", "__init__"]
    assert names(shop, "ogin")[0] == "LoginViewModel"
    assert paths(shop, "Queue.pop")[0] == "shop/queue.py"
    assert paths(shop, "Cart::pop")[0] == "shop/cart.py"


def test_a_name_may_be_punctuation(shop):
    shop.commit(
        {
            "a.js": "function $(q) { return q }\nfunction _(q) { return $(q) }\n",
            "v.rb": "class Age\n  def <=>(o) 1 end\nend\nclass Size\n  def <=>(o) 2 end\nend\n",
            "v.cpp": "struct Money { bool operator==(Money other) { return true; } };\n",
            "V.hs": "(<+>) :: Int -> Int -> Int\n(<+>) a b = a\n",
        }
    )
    for query, name in {
        "$": "$",
        "$()": "$",
        "_": "_",
        "`<=>`": "<=>",
        "==": "operator==",
        "operator ==": "operator==",
        "Money::operator==": "operator==",
        "<+>": "(<+>)",
        "where is `$` defined": "$",
    }.items():
        assert names(shop, query)[0] == name, query
    assert results(shop, "Size#<=>")[0]["lines"].startswith("5")
    assert "no definition of this name" in shop.ask(Search(query="%%")).content


def test_a_word_of_one_character_is_found_in_unspaced_text(shop):
    shop.commit({"a.py": "def take():\n    # 获取锁之后返回\n    pass\n", "b.py": "# 猫が好き\n"})
    assert paths(shop, "锁") == ["a.py"]
    assert paths(shop, "猫") == ["b.py"]


def test_a_file_name_is_not_taken_for_a_member(shop):
    shop.commit({"codec.py": "def toml():\n    pass\n"})
    assert paths(shop, "pyproject.toml")[0] == "shop/pyproject.toml"


def test_plurals_aliases_and_other_spellings_match(shop):
    assert names(shop, "login vm")[0] == "LoginViewModel"
    assert names(shop, "vm")[0] == "LoginViewModel"
    assert names(shop, "pop all")[0] == "pop_all"
    assert names(shop, "cardLimits")[0] == "card_limit"


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("levy the sales tax", "shop/tax.py"),
        ("tests for the sales tax", "tests/test_tax.py"),
        ("sales tax documentation", "docs/tax.md"),
        ("example of the sales tax", "examples/tax.py"),
        ("legacy sales tax", "shop/legacy/tax.py"),
    ],
)
def test_tests_docs_and_copies_rank_low_unless_asked_for(shop, query, first):
    assert paths(shop, query)[0] == first


def test_a_package_called_example_is_no_example(shop):
    assert "example" not in results(shop, "LoginViewModel", explain=True)[0]["signals"]


@pytest.mark.parametrize(
    ("main", "legacy"),
    [
        ("", []),
        ("from api import v1, v2", []),
        ("from api import v1", []),
        ("from api import v2", ["api/v1/a.py"]),
    ],
)
def test_an_older_version_is_legacy_only_if_the_source_has_moved_on(shop, main, legacy):
    versions = dict.fromkeys(["api/v1/a.py", "api/v2/a.py", "api/a.py"], "def refund(): pass")
    shop.commit(versions | {"main.py": main, "tests/test_old.py": "from api import v1"})
    found = results(shop, "refund", explain=True)
    assert [each["path"] for each in found if "legacy" in each["signals"]] == legacy


def test_a_pasted_error_finds_the_code_that_raises_it(shop):
    assert names(shop, "ValueError: the amount is over the limit of this card")[0] == "checkout"


def test_a_stack_trace_finds_its_innermost_frame(shop):
    trace = """Traceback (most recent call last):
      File "/srv/shop/card.py", line 8, in drain
      File "/srv/shop/queue.py", line 3, in pop
      File "/usr/lib/python3/other.py", line 2, in f
    IndexError: empty"""
    assert paths(shop, trace)[:2] == ["shop/queue.py", "shop/card.py"]


def test_a_frame_follows_its_function_when_the_lines_have_moved(shop):
    for trace in ('File "/srv/shop/card.py", line 2, in drain', "at drain (shop/card.py:2:7)"):
        found = results(shop, trace, explain=True)
        assert [each["symbolName"] for each in found if "trace" in each["signals"]] == ["drain"]


ISSUE = """Checkout charges the wrong total

Reported by Zbigniew and Xiomara, who met it in the tests, and found no example in the docs.
We put some items in a cart, and paid with a card that has no limit. The sales tax was right.
"""


def test_an_issue_finds_the_function_that_its_title_is_about(shop):
    assert names(shop, ISSUE)[0] == "checkout"
    assert shop.run("query", "-", "-n", "1", input=ISSUE).stdout.startswith("shop/cart.py:")


def test_a_path_in_an_issue_chooses_between_like_files(shop):
    shop.commit(dict.fromkeys(["a/refund.py", "b/refund.py"], "def refund(order): pass"))
    issue = "A refund is lost\n\nAn order that we gave back last week was never paid out. See {}."
    for path in ("b/refund.py", "https://example.com/shop/blob/main/b/refund.py#L1"):
        assert paths(shop, issue.format(path))[0] == "b/refund.py"


def test_a_long_query_is_read_to_its_end(shop):
    noise = " ".join(map("".join, product("bcdfghj", repeat=5)))[:99_000]
    answer = shop.ask(Search(query=f"{noise}\ndrain the stack"))
    assert answer.data["results"][0]["symbolName"] == "drain"


def test_an_answer_says_when_it_leaves_words_out(shop):
    many = " ".join(map("".join, product("bcdfghjk", repeat=3)))
    shop.commit({"words.txt": many})
    assert "400 best words, without 112 others" in shop.ask(Search(query=many)).content


def test_explain_accounts_for_the_whole_score(shop):
    found = results(shop, "levy the sales tax", explain=True, max_results=6)
    for each in found:
        assert sum(each["signals"].values()) == pytest.approx(each["score"], abs=0.02)
    assert [each["score"] for each in found] == sorted((e["score"] for e in found), reverse=True)
    assert "text +" in shop.run("query", "sales", "tax", "--explain").stdout


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(language="Kotlin"), {"app/com/example/Login.kt"}),
        (Filters(kind="section"), {"docs/tax.md"}),
        (Filters(tags=["test"]), {"tests/test_tax.py"}),
        (Filters(module="shop"), {"shop/tax.py", "shop/legacy/tax.py"}),
        (Filters(module="shop/legacy"), {"shop/legacy/tax.py"}),
        (Filters(path="shop/legacy/"), {"shop/legacy/tax.py"}),
        (Filters(path="**/*.kt"), {"app/com/example/Login.kt"}),
        (Filters(path="legacy", kind="function"), {"shop/legacy/tax.py"}),
    ],
    ids=lambda value: str(value) if isinstance(value, Filters) else "",
)
def test_filters(shop, filters, expected):
    assert set(paths(shop, "levy", filters=filters, max_results=9)) == expected


def test_neither_a_filter_nor_the_file_cap_starves_the_result(shop):
    crowd = "".join(f"def parcel_{n}():\n    return parcel{' + x' * n}\n" for n in range(400))
    shop.commit({"parcel.py": crowd, "far.go": f"// parcel\nfunc Far() {{ {'a(); ' * 900}}}\n"})
    assert paths(shop, "the parcel", filters=Filters(language="go")) == ["far.go"]
    assert sorted(paths(shop, "the parcel", max_results=20)) == sorted(
        ["far.go", *["many.py", "parcel.py"] * 3]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": " "}, "the query is empty"),
        ({"query": "a" * 100_001}, "max_query_chars"),
        ({"max_results": 0}, "give 1 or more"),
        ({"filters": Filters(language="cobol")}, "unknown language 'cobol'; give one of python"),
        ({"filters": Filters(kind="klass")}, "unknown kind"),
        ({"filters": Filters(tags=["test", "fast"])}, "unknown tag 'fast'"),
        ({"filters": Filters(module="shap")}, "unknown module 'shap'; give one of shop"),
        ({"filters": Filters(path="nowhere")}, "No such file or folder"),
    ],
)
def test_bad_arguments_get_one_line(shop, arguments, message):
    with pytest.raises(ScroogeError, match=message):
        shop.ask(Search(**{"query": "tax"} | arguments))


def test_empty_answers_say_why(shop):
    for request, reason in (
        (Search(query="?!* --"), "No words"),
        (Search(query="zebra"), "No matches;"),
        (Search(query="zebra", filters=Filters(kind="class")), "No matches within kind=class"),
        (Search(query="tax", filters=Filters(language="rust")), "filtered out by language=rust"),
    ):
        answer = shop.ask(request)
        assert not answer.found and reason in answer.content
        data = json.loads(shop.ask(replace(request, format="json")).content)
        assert data["results"] == [] and reason in data["_note"]
    assert shop.run("query", "zebra").returncode == 1


def test_an_empty_repository_has_nothing_indexed(repo, inline_builder):
    assert "Nothing is indexed" in repo.ask(Search(query="tax")).content


def test_a_subject_that_the_repository_lacks_is_weak_and_short(repo, inline_builder):
    repo.commit(SHOP)
    answer = repo.ask(Search(query="kubernetes cluster autoscaler node limit"))
    assert WEAK in answer.notes and count_tokens(answer.content) < 150
    for query in ("sales tax", "paying for purchases with a credit card", "pop"):
        assert WEAK not in repo.ask(Search(query=query)).notes


def test_modes_choose_the_lists(repo, inline_builder):
    repo.commit(SHOP)
    for mode, source in (("lexical", "lexical"), ("vector", "vector"), ("hybrid", "both")):
        data = repo.ask(Search(query="sales tax", mode=mode)).data
        assert data["results"][0]["source"] == source
        assert sum(data["sources"].values()) == len(data["results"])
    assert names(repo, "shopping basket")[0] == "Cart"


def test_poor_results_are_left_out_unless_a_count_is_asked_for(shop):
    query = "levy tax price card parcel"
    assert len(results(shop, query)) < 8
    assert len(results(shop, query, max_results=8)) == 8


@pytest.mark.parametrize(("view", "max_results"), [("sketch", None), ("sketch", 8), ("raw", None)])
def test_a_method_is_never_shown_twice(shop, view, max_results):
    for query in ("Cart", "cart customer", "pop all the items"):
        text = shop.ask(Search(query=query, view=view, max_results=max_results)).content
        assert text.count("def pop_all(") <= 1 and text.count("def __init__(") <= 1
        assert "def pop_all(" in text


def test_the_three_views(shop):
    def snippet(view):
        return results(shop, "over the limit in checkout", view=view)[0]["snippet"]

    assert snippet("sketch") == "async def checkout(self, card)"
    assert snippet("raw") == "\n".join((shop.root / "shop/cart.py").read_text().splitlines()[12:18])
    lines = snippet("implementation").split("\n")
    assert lines[0] == snippet("sketch") and "16: if total > card.limit:" in lines
    assert lines[-1].startswith("uses: ") and "charge" in lines[-1]


def test_the_implementation_view_picks_the_lines_that_match(shop):
    steps = [f"    step({n})" for n in range(60)]
    steps[40] = "    refund(voucher)"
    shop.commit({"long.py": "\n".join(["def work():", *steps])})
    snippet = results(shop, "refund a voucher", view="implementation")[0]["snippet"]
    assert "42: refund(voucher)" in snippet and "step(1)" not in snippet


def test_results_shrink_before_they_are_dropped(shop):
    shop.commit({f"{name}.py": "def wrap():\n" + "    fold(paper)\n" * 90 for name in "abc"})
    request = Search(query="wrap", view="raw", max_results=3)
    assert not shop.ask(request).data["truncated"]
    answer = shop.ask(replace(request, token_budget=100))
    assert answer.data["truncated"] and count_tokens(answer.content) <= 100
    assert answer.content.count("def wrap():") == answer.content.count("more lines") == 3
    assert [each["lines"] for each in answer.data["results"]] == ["1-91"] * 3


def test_the_last_line_counts_the_dropped_results(shop):
    shop.commit({f"{name * 200}.py": "def wrap():\n    pass\n" for name in "abc"})
    shop.ask(Search(query="wrap"))  # takes the notice of the reindexing
    for count, left in ((2, "1 more result"), (3, "2 more results")):
        content = shop.ask(Search(query="wrap", max_results=count, token_budget=100)).content
        assert content.endswith(f"[{left}: raise the token budget]")


def test_ties_go_by_path_however_the_index_was_built(shop):
    for name in "cab":
        shop.commit({f"{name}.py": "def gift_wrap():\n    pass\n"})
        found = results(shop, "gift wrap", explain=True)
    assert [each["path"] for each in found] == ["a.py", "b.py", "c.py"]
    assert shop.run("build", "--full").returncode == 0
    assert results(shop, "gift wrap", explain=True) == found


@pytest.mark.parametrize(
    ("path", "text", "constructor"),
    [
        ("till.rb", "class Till\n  def initialize\n    open\n  end\nend\n", "initialize"),
        ("Till.swift", "class Till {\n  init() {\n    open()\n  }\n}\n", "init"),
        (
            "till.ts",
            "class Till {\n  init() {}\n  constructor() {\n    open();\n  }\n}\n",
            "constructor",
        ),
    ],
)
def test_a_types_constructor_has_its_languages_name(repo, path, text, constructor):
    repo.commit({".scrooge.toml": "vectors = false\n", path: text})
    results = repo.ask(Search(query="Till", max_results=3, explain=True)).data["results"]
    named = [each["symbolName"] for each in results if "exact_name" in each["signals"]]
    assert named == ["Till", constructor]
