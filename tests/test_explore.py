"""The answers of `explore`."""

import re

import pytest

from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Explore, Source

pytestmark = pytest.mark.usefixtures("inline_builder")

FILLER = "".join(f"    part_{n} = order.part({n})\n" for n in range(120))
FILES = {
    ".scrooge.toml": "vectors = false\n",
    "shop/tax.py": "def value_added_tax(price):\n    return price * 0.2\n",
    "shop/orders.py": (
        "from shop.tax import value_added_tax\n\n\n"
        f"def place_order(order):\n{FILLER}"
        "    if order.coupon:\n        raise ValueError('the coupon has expired')\n"
        f"{FILLER}    return value_added_tax(order.price)\n"
    ),
}


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    repo.ask(Source(symbol="place_order"))  # so that no answer has a notice of reindexing
    return repo


def numbered(text):
    return {int(number): line for number, line in re.findall(r"^(\d+) (.*)", text, re.MULTILINE)}


def test_a_short_definition_is_printed_as_source_prints_it(shop):
    text = shop.ask(Explore(query="value_added_tax")).content
    assert text.startswith(shop.ask(Source(symbol="value_added_tax")).content)


def test_of_a_long_definition_the_matching_part_is_shown_between_gaps(shop):
    text = shop.ask(Explore(query="ordering fails: the coupon has expired")).content
    assert "expired" in numbered(text)[126] and "def place_order" in numbered(text)[4]
    assert len(numbered(text)) < 70 and "\n…" in text


def test_the_text_may_come_from_standard_input(shop):
    for arguments in ((), ("-",)):
        done = shop.run("explore", *arguments, input="value added tax")
        assert "2     return price * 0.2" in done.stdout


def test_texts_that_lead_nowhere(shop):
    assert not shop.ask(Explore(query="zebra")).found
    assert "grep" in shop.ask(Explore(query="!!!")).content
    with pytest.raises(ScroogeError, match="empty"):
        shop.ask(Explore(query=" "))


def test_a_name_gets_all_of_its_source_if_that_fits(shop):
    assert len(numbered(shop.ask(Explore(query="place_order", token_budget=9000)).content)) == 244


def test_callers_callees_and_tests_follow_the_source(shop):
    test = "from shop.till import pay\n\ndef test_pay():\n    pay(1)\n"
    till = "from shop.tax import value_added_tax\n\ndef pay(n):\n    return value_added_tax(n)\n"
    shop.commit({"shop/till.py": till + "\ndef main():\n    pay(2)\n", "tests/test_till.py": test})
    answer = shop.ask(Explore(query="pay"))
    assert answer.content.splitlines()[-5:] == [
        "pay is used by:",
        "shop/till.py:7 main",
        "pay calls:",
        "shop/tax.py:1 value_added_tax",
        "nearest tests: tests/test_till.py",
    ]
    assert [each["symbol"] for each in answer.data["definitions"]] == ["pay"]


def test_a_question_gets_the_code_and_only_the_name_of_its_test(shop):
    test = "def test_value_added_tax_of_a_price():\n    assert value_added_tax(price) == price\n"
    shop.commit({"tests/test_tax.py": test})
    shown = shop.ask(Explore(query="which tax is added to the value of a price")).data[
        "definitions"
    ]
    assert shown[0]["symbol"] == "value_added_tax"
    assert "tests/test_tax.py" not in {each["path"] for each in shown}


def test_a_long_class_is_shown_as_its_members_lines(shop):
    body = FILLER.replace("    part", "        part")
    shop.commit({"cart.py": f"class Cart:\n    def add(self):\n{body}    def clear(self):\n{body}"})
    assert list(numbered(shop.ask(Explore(query="Cart")).content)) == [1, 2, 123]


@pytest.mark.parametrize("query", ["place_order value_added_tax", "value_added_tax, place_order"])
def test_two_names_get_the_call_path_between_them(shop, query):
    answer = shop.ask(Explore(query=query))
    assert answer.content.splitlines()[:3] == [
        "path of 1 step:",
        "shop/orders.py:247 place_order: return value_added_tax(order.price)",
        "shop/tax.py:1-2 value_added_tax",
    ]
    assert len(answer.data["definitions"]) == 2


def test_two_names_without_a_path_say_so(shop):
    shop.commit({"a.py": "def north():\n    pass\n\ndef south():\n    pass\n"})
    assert (
        "No call path traced from north to south" in shop.ask(Explore(query="north south")).content
    )


APP = """
fun StarButton(onClick: () -> Unit) { Button(onClick = onClick) }
fun StarButtonPreview() { StarButton({}) }
fun ShareButton(dao: NoteDao) { Button(onClick = { dao.share() }) }
fun Screen(model: Model) {
    StarButton({ model.send(Action.Star) })
}
class Model(val dao: NoteDao) {
    fun send(action: Action) {
        when (action) {
            Action.Delete -> dao.delete()
            Action.Star -> toggle()
        }
    }
    fun toggle() { dao.update() }
}
interface NoteDao {
    fun delete()
    fun share()
    fun update()
}
"""


def test_a_question_gets_its_flow_and_the_branch_that_is_taken(shop):
    shop.commit({"App.kt": APP})
    answer = shop.ask(Explore(query="What happens from a star tap to the database?"))
    (path,) = answer.data["paths"]
    route = ["StarButton", "Screen", "Model.send", "Model.toggle", "NoteDao.update"]
    assert [stop["symbol"] for stop in path["stops"]] == route
    assert "No call" not in answer.content
    answer = shop.ask(Explore(query="what happens from a star tap to the printer"))
    assert 'No call was traced to anything like "the printer".' in answer.content


@pytest.mark.parametrize("budget", [100, 300, 1000, 2500])
def test_the_lines_shown_are_the_files_own_at_any_budget(shop, budget):
    query = "orders fail\n" + "the coupon has expired when part of an order is taxed. " * 1800
    for format in ("text", "json"):
        answer = shop.ask(Explore(query=query, token_budget=budget, format=format))
        assert len(answer.content) <= 4 * budget and "[cut" not in answer.content
        for each in answer.data["definitions"]:
            for part in each["parts"]:
                first, last = map(int, part["lines"].split("-"))
                assert part["source"] == "\n".join(
                    FILES[each["path"]].split("\n")[first - 1 : last]
                )


@pytest.mark.parametrize(
    ("other", "remark"),
    [
        ("no_such_name", "No function, type or constant is called no_such_name."),
        ("run_it", "run_it has many definitions"),
        ("Job1.place_order", "Job1 does not itself define place_order."),
    ],
)
def test_a_name_that_is_not_answered_as_written_is_remarked_on(shop, other, remark):
    jobs = "".join(f"class Job{n}:\n    def run_it(self):\n        pass\n" for n in range(6))
    shop.commit({"jobs.py": jobs})
    for format in ("text", "json"):
        answer = shop.ask(Explore(query=f"value_added_tax {other}", format=format))
        assert answer.data["definitions"][0]["symbol"] == "value_added_tax"
        assert remark in answer.content and "weak" not in answer.content


@pytest.mark.parametrize(
    "query", ["coupon", "tax.py", "which tax does no_such_name add to a price"]
)
def test_words_that_are_no_list_of_names_get_no_such_remark(shop, query):
    assert shop.ask(Explore(query=query)).content.startswith(("shop/", "[weak"))


def test_a_long_list_of_names_says_what_it_leaves_out(shop):
    body = "    total = total * 1000003 + 1\n" * 10
    steps = (f"def step_{n}(total):\n{body}    step_{n + 1}(total)\n" for n in range(10))
    shop.commit({"steps.py": "".join(steps)})
    text = shop.ask(Explore(query=" ".join(f"step_{n}" for n in range(10)))).content
    assert "Only the first 8 names" in text
    # Each path joins two other names, so none is an alternative to the first.
    assert text.count("path of 1 step") == 7 and "or a" not in text
    text = shop.ask(Explore(query="step_1 step_2 step_3", token_budget=150)).content
    assert "2 named definitions left out" in text and "[callers, callees left out" in text


def test_tests_that_are_not_listed_are_counted(shop):
    test = "from shop.tax import value_added_tax\n\ndef test_it():\n    value_added_tax(1)\n"
    shop.commit({f"tests/test_{n}.py": test for n in range(3)})
    answer = shop.ask(Explore(query="value_added_tax"))
    assert "nearest tests (2 of 3):" in answer.content and answer.data["totalTests"] == 3


def test_only_the_first_missing_path_is_explained(shop):
    shop.commit(
        {"a.py": "".join(f"def {name}():\n    pass\n" for name in ("north", "south", "east"))}
    )
    text = shop.ask(Explore(query="north south east")).content
    assert text.count("Not followed") == 1 and "Nor from south to east." in text


def test_a_phrase_of_much_defined_words_is_no_list_of_names(shop):
    job = "class Job{}:\n    def get(self):\n        pass\n    def price(self):\n        pass\n"
    shop.commit({"jobs.py": "".join(map(job.format, range(6)))})
    assert "many definitions" not in shop.ask(Explore(query="get price")).content
    assert "price has many definitions" in shop.ask(Explore(query="price")).content
