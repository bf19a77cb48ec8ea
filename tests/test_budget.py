"""No tool, view or format ever sends more than its budget."""

import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Grep, Scrooge
from scrooge.query.render.budget import cut_to_budget
from scrooge.query.serve.schema import parse_request
from scrooge.query.tools.registry import TOOLS

LONG = "handle_" + "very_long_name_" * 40
DEEP = "/".join(["a_rather_long_folder_name"] * 18)
SYMBOLS = st.sampled_from(["handle", "Service3.handle", "Base", "Service1", LONG, "absent" * 200])
PATHS = st.sampled_from([None, "app", "app/service_1.py", DEEP, f"{DEEP}/wide.py"])
ARGUMENTS = {
    "explore": {"query": SYMBOLS | st.sampled_from(["handle the request", "!!!", "step_1 handle"])},
    "search": {
        "query": st.sampled_from(["handle the request", "Base", LONG, "zebra", "!!!", "語 " * 99]),
        "view": st.sampled_from(["sketch", "implementation", "raw"]),
        "max_results": st.sampled_from([None, 1, 50]),
        "explain": st.booleans(),
    },
    "source": {"symbol": SYMBOLS, "after": st.sampled_from([0, 200])},
    "lookup": {"symbol": SYMBOLS, "role": st.sampled_from([None, "call"])},
    "deps": {"symbol": SYMBOLS, "depth": st.sampled_from([1, 3]), "to": st.none() | SYMBOLS},
    "impact": {"symbol": st.none() | SYMBOLS},
    "skeleton": {"path": PATHS},
    "context": {"kind": st.sampled_from(["class", "method", "function"])},
    "map": {"level": st.sampled_from(["repo", "modules", "files"])},
    "grep": {"pattern": st.sampled_from(["handle", ".", "語", "z{999}" * 99])},
    "find": {"pattern": st.sampled_from(["*.py", "a", "nothing" * 99])},
    "tree": {"path": PATHS},
    "status": {},
    "reindex": {},
    "statistics": {},
}


def service(number):
    methods = "".join(
        f'    @cached\n    def step_{n}(self, request):\n        """Step {n}. {"語" * 90}"""\n'
        f"        return self.handle(request)\n\n"
        for n in range(12)
    )
    handle = "    def handle(self, request):\n" + "        request.count += 1\n" * 60
    return f"from app.base import Base\n\n\nclass Service{number}(Base):\n{methods}{handle}"


def test_every_tool_is_covered():
    assert ARGUMENTS.keys() == TOOLS.keys()


def test_answers_stay_within_their_budget(repo):
    repo.commit(
        {
            ".scrooge.toml": "vectors = false\nmax_files = 9999999\n",  # the second gives a notice
            "app/base.py": "class Base:\n    def handle(self, request): ...\n",
            f"{DEEP}/wide.py": f"def {LONG}({', '.join(f'p{n}' for n in range(400))}):\n    pass\n",
            **{f"app/service_{n}.py": service(n) for n in range(8)},
            **{f"data/blob_{n}.py": b"\0\1\2" for n in range(30)},
        }
    )
    repo.write({"app/service_0.py": service(0).replace("request", "message")})
    scrooge = Scrooge(repo.root)

    def check(tool, arguments, budget, format):
        def ask(budget):
            given = arguments | {"token_budget": budget, "format": format}
            return scrooge.ask(parse_request(tool, given)[0]).content

        try:
            content = ask(budget)
        except ScroogeError as error:
            # Every argument is valid, so only JSON, which cannot be cut, may be refused.
            needed = re.match(r"this JSON answer needs a token budget of (\d+)", str(error))
            assert needed and format == "json", error
            assert count_tokens(str(error)) <= 100
            assert int(needed[1]) > budget
            budget = int(needed[1])
            content = ask(budget)
        assert 0 < count_tokens(content + "\n") <= budget
        assert format == "text" or isinstance(json.loads(content), dict)

    budgets = st.sampled_from([100, 101, 300]) | st.integers(100, 5000)
    for tool, arguments in ARGUMENTS.items():

        @settings(max_examples=25 if arguments else 4, suppress_health_check=list(HealthCheck))
        @given(st.fixed_dictionaries(arguments), budgets, st.sampled_from(["text", "json"]))
        def holds(arguments, budget, format):
            check(tool, arguments, budget, format)  # noqa: B023  (it runs within this round)

        holds()
    with pytest.raises(ScroogeError, match="100 to 50,000"):
        scrooge.ask(parse_request("tree", {"token_budget": 99})[0])


def test_a_cut_keeps_the_footer_and_takes_no_line_of_source_for_one(repo):
    repo.commit({f"{DEEP}/{name}.txt": "needle\n" for name in "ab"})
    content = repo.ask(Grep(pattern="needle", token_budget=100)).content
    assert re.search(r"…\n\[cut: .* \d+\]\n\[1 more match: offset 1\]$", content)
    assert cut_to_budget("", "x" * 500 + "\n[section]", (), 100, 128).endswith("budget of 128]")
