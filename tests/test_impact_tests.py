"""The test files that `impact` lists: those that a runner collects, the nearest first."""

import subprocess
import sys

import pytest

from scrooge.query.impact.review import MAX_CHANGES_FOLLOWED
from scrooge.query.tools.impact import Impact

pytestmark = pytest.mark.usefixtures("inline_builder")

# Each has `total`, files that its runner collects, and others that use `total` too.
PROJECTS = {
    "pytest": (
        {
            "tests/test_it.py": "from base import Base\nclass TestIt(Base): ...\n",
            "tests/test_sum.py": "def test_sum(paid): assert paid\n",
        },
        {
            "lib.py": "def total(): ...\n",
            "tests/base.py": "from lib import total\nclass Base:\n    def test_a(self): total()\n",
            "tests/conftest.py": "from lib import total\n@fixture\ndef paid(): return total()\n",
            "tests/test_tools.py": "from lib import total\ndef helper(): total()\n",
            "tests/testdata/test_input.py": "from lib import total\ndef test_a(): total()\n",
        },
    ),
    "junit": (
        {"src/test/DiskTest.java": "class DiskTest extends StoreTest {}\n"},
        {
            "Lib.java": "class Lib {\n  static void total() {}\n}\n",
            "src/test/StoreTest.java": (
                "abstract class StoreTest {\n  @Test\n  void adds() { Lib.total(); }\n}\n"
            ),
            "src/test/FakeLib.java": "class FakeLib {\n  void run() { Lib.total(); }\n}\n",
        },
    ),
    "kotlin": (
        {
            "src/test/PayTest.kt": "class PayTest {\n  @Test\n  fun `a b`() { Fake().pay() }\n}",
            "src/test/SumSpec.kt": 'class SumSpec : FunSpec({\n  test("a") { total() }\n})\n',
        },
        {
            "Lib.kt": "fun total() {}\n",
            "src/test/Fake.kt": "class Fake {\n  fun pay() = total()\n}",
        },
    ),
    "go": (
        {"pay_test.go": "package p\nfunc TestPay(t *testing.T) { paid() }\n"},
        {
            "lib.go": "package p\nfunc total() {}\n",
            "util_test.go": "package p\nfunc paid() { total() }\nfunc TestMain(m *testing.M) {}\n",
        },
    ),
    "cargo": (
        {
            "src/lib.rs": (
                "pub fn total() {}\n#[cfg(test)]\nmod tests {\n    use super::*;\n"
                "    #[test]\n    fn adds() { total(); }\n}\n"
            ),
            "tests/pay.rs": "use shop::total;\n#[tokio::test]\nasync fn pays() { total(); }\n",
        },
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "tests/common/mod.rs": "use shop::total;\npub fn set_up() { total(); }\n",
        },
    ),
    "vitest": (
        {
            "pay.spec.ts": 'import { suite } from "./test/shared"\nsuite()\n',
            "__tests__/sum.ts": 'import { total } from "../lib"\nit("a", () => {\n total()\n})\n',
        },
        {
            "lib.ts": "export function total() {}\n",
            "test/shared.ts": (
                'import { total } from "../lib"\n'
                'export function suite() {\n  it("pays", () => {\n    total()\n  })\n}\n'
            ),
            "test/vitest.config.ts": 'import { total } from "../lib"\ntotal()\n',
            "__mocks__/pay.ts": 'import { total } from "../lib"\ntotal()\n',
        },
    ),
    "xunit": (
        {"Shop.Tests/Pay.cs": "class Pay {\n  [Fact]\n  void Pays() { Lib.total(); }\n}\n"},
        {
            "Lib.cs": "class Lib {\n  public static void total() {}\n}\n",
            "Shop.Tests/Support.cs": "class Support {\n  void Run() { Lib.total(); }\n}\n",
        },
    ),
    "rspec": (
        {"spec/pay_spec.rb": 'describe "pay" do\n  it "adds" do\n    total(1)\n  end\nend\n'},
        {"lib.rb": "def total(n)\nend\n", "spec/spec_helper.rb": "total(0)\n"},
    ),
    "phpunit": (
        {"tests/PayTest.php": "<?php\nclass PayTest extends Base {\nfunction test() {total();}}"},
        {
            "lib.php": "<?php\nfunction total() {}\n",
            "tests/Base.php": "<?php\nclass Base extends TestCase {\nfunction up() { total(); }\n}",
        },
    ),
    "xctest": (
        {"Tests/Pay.swift": "class Pay: XCTestCase {\n  func testPay() { total() }\n}\n"},
        {"Lib.swift": "func total() {}\n", "Tests/Mock.swift": "func mock() { total() }\n"},
    ),
    "dart": (
        {"test/pay_test.dart": "import '../lib.dart';\nvoid main() { test('a', () {total();}); }"},
        {
            "lib.dart": "void total() {}\n",
            "test/fakes.dart": "import '../lib.dart';\nvoid fake() { total(); }\n",
        },
    ),
}
CHAIN = {
    "lib/chain.py": "def f0(): ...\n" + "".join(f"def f{n + 1}(): f{n}()\n" for n in range(9)),
    **{
        f"tests/test_{name}.py": f"from lib.chain import f{n}\ndef test_it(): f{n}()\n"
        for name, n in {"z": 0, "y": 1, "x": 2, "far": 7}.items()
    },
}


@pytest.mark.parametrize("runner", PROJECTS)
def test_only_collected_files_are_listed(repo, runner):
    collected, others = PROJECTS[runner]
    repo.commit(collected | others)
    assert set(repo.ask(Impact(symbol="total")).data["tests"]) == collected.keys()


def test_the_nearest_come_first_and_depth_widens_the_list(repo):
    repo.commit(CHAIN)
    near = ["tests/test_z.py", "tests/test_y.py", "tests/test_x.py"]
    assert repo.ask(Impact(symbol="f0")).data["tests"] == near
    assert repo.ask(Impact(symbol="f0", depth=4)).data["tests"] == [*near, "tests/test_far.py"]


def test_a_review_lists_the_nearest_and_the_command_lists_all(repo):
    test = "from lib import outer\ndef test_it(): outer()\n"
    files = {f"tests/test_{n}.py": test for n in range(40)}
    repo.commit({"lib.py": "def inner(): ...\ndef outer(): inner()\n", **files})
    answer = repo.ask(Impact(symbol="inner"))
    assert len(answer.data["tests"]) == 4
    assert "4 test files (the nearest; --tests lists all)" in answer.content
    done = repo.run("impact", "inner", "--tests", "--tokens", 100)
    assert sorted(done.stdout.split()) == sorted(files)


def test_all_tests_are_listed_however_long_the_chain_of_calls(repo):
    lib = "def f0(): ...\n" + "".join(f"def f{n + 1}(): f{n}()\n" for n in range(120))
    tests = {f"test_{n}.py": f"from lib import f{n}\ndef test_it(): f{n}()\n" for n in (0, 120)}
    repo.commit({"lib.py": lib, "test_other.py": "def test_it(): ...\n", **tests})
    assert repo.ask(Impact(symbol="f0", tests=True)).data["tests"] == list(tests)
    assert "1 test file (the nearest; --tests lists all)" in repo.ask(Impact(symbol="f0")).content


def test_of_equally_distant_tests_those_with_the_rare_words_of_the_change_lead(repo):
    test = "from lib import run\ndef test_it(): run(value=1)\n"
    files = {f"test_{n}.py": test for n in "abcdef"}
    lib = "def envvar_value(envvar): return envvar\ndef run(**given): envvar_value(given)\n"
    repo.commit({"lib.py": lib, **files, "test_z.py": test.replace("value", "envvar")})
    assert repo.ask(Impact(symbol="envvar_value")).data["tests"][0] == "test_z.py"


def test_each_change_keeps_its_nearest_test(repo):
    test = "from lib import busy\ndef test_it(): busy()\n"
    lib = "def busy(): return 1\ndef quiet(): return 1\ndef a(): quiet()\ndef b(): a()\n"
    repo.commit({f"test_{n}.py": test for n in range(9)})
    repo.commit({"lib.py": lib, "test_b.py": test.replace("busy", "b")})
    repo.write({"lib.py": lib.replace("1", "2")})
    assert repo.ask(Impact()).data["tests"][-1] == "test_b.py"


def test_a_changed_fixture_or_template_leads_to_its_tests(repo):
    fixture = "@fixture\ndef cart(): return 1\n"
    repo.commit(
        {
            "tests/conftest.py": fixture,
            "tests/test_cart.py": "def test_it(cart): ...\n",
            "tests/test_page.py": "def test_it(): render('page.html')\n",
            "tests/test_other.py": "def test_it(): ...\n",
            "page.html": "<p>\n",
        }
    )
    repo.write({"tests/conftest.py": fixture.replace("1", "2"), "page.html": "<div>\n"})
    assert repo.ask(Impact()).data["tests"] == ["tests/test_cart.py", "tests/test_page.py"]


def test_the_command_prints_paths_that_pytest_can_run_from_here(repo):
    repo.commit(CHAIN)
    repo.write({"lib/chain.py": CHAIN["lib/chain.py"].replace("...", "pass")})
    done = repo.run("impact", "--tests", cwd=repo.root / "lib")
    assert done.stdout == "".join(f"../tests/test_{name}.py\n" for name in [*"zyx", "far"])
    assert "reindexed" in done.stderr
    command = [sys.executable, "-m", "pytest", "-o", f"pythonpath={repo.root}"]
    ran = subprocess.run(
        [*command, *done.stdout.split()], cwd=repo.root / "lib", capture_output=True, text=True
    )
    assert "4 passed" in ran.stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [((), "Nothing has changed"), (("f9",), "No test file"), (("--symbol", "g"), "No definition")],
)
def test_without_tests_stdout_is_empty_and_the_status_says_so(repo, arguments, reason):
    repo.commit(CHAIN)
    done = repo.run("impact", "--tests", *arguments)
    assert (done.stdout, done.returncode) == ("", 1)
    assert reason in done.stderr


def test_a_search_that_was_cut_short_prints_no_part_of_the_tests(repo):
    lib = "".join(f"def f{n}(): return 'old'\n" for n in range(MAX_CHANGES_FOLLOWED + 1))
    repo.commit({"lib.py": lib, "test_a.py": "from lib import f0\ndef test_it(): f0()\n"})
    repo.write({"lib.py": lib.replace("old", "new")})
    found = repo.ask(Impact(tests=True)).data
    assert found["tests"] == ["test_a.py"] and found["cutShort"]
    done = repo.run("impact", "--tests")
    assert (done.stdout, done.returncode) == ("", 1)
    assert "run all the tests" in done.stderr
