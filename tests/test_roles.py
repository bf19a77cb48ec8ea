"""What a path says about a file, and how a symbol is written."""

import pytest

from scrooge.indexer.source import roles
from scrooge.indexer.source.path_tags import path_tags
from scrooge.query.arguments.syntax import name_parts, split_member


@pytest.mark.parametrize(
    ("test", "matching", "others"),
    [
        (
            roles.is_example,
            "examples/a.py pkg/example/lib/a.dart Docs/a.py benches/a.rs java/examples/A.java "
            "samples/src/main/kotlin/com/acme/A.kt",
            "src/main/kotlin/com/acme/samples/A.kt app/src/main/java/io/demo/A.java example.py "
            "lib/org/example/A.java resample/a.py src/main/scala/docs/A.scala "
            "src/io/demo/A.java java/net/acme/samples/A.java",
        ),
        (
            lambda path: "test" in path_tags(path),
            "src/test/java/a/A.java shared-test/src/main/java/a/A.kt src/com/acme/test/A.java "
            "src/commonTest/kotlin/A.kt src/main/java/a/ATest.java",
            "src/main/java/org/acme/test/A.java a/src/commonMain/kotlin/acme/spec/e2e/A.kt",
        ),
        (
            roles.is_build_script,
            "a/build.gradle.kts buildSrc/src/main/kotlin/A.kt scripts/a.py setup.py a/build.rs "
            "vite.config.ts .github/a.js",
            "src/scripts/a.py shop/setup.py src/app/app.config.ts src/build.py",
        ),
        (roles.is_legacy, "legacy/a.py src/old/a.c", "bold/a.c old.c src/main/java/legacy/A.java"),
        (roles.is_prose, "a.md docs/a.rst README", "CMakeLists.txt BUILD a.py Makefile"),
        (roles.is_data, "a.json ci/a.yml", "json.py"),
        (
            lambda path: roles.is_auxiliary(path, path_tags(path)),
            "tests/a.py a.pb.go demo/a.js third_party/a.c lib/fixtures/a.js",
            "src/a.py src/main/kotlin/com/acme/samples/A.kt",
        ),
    ],
    ids=["example", "test", "build", "legacy", "prose", "data", "auxiliary"],
)
def test_roles(test, matching, others):
    assert list(filter(test, f"{matching} {others}".split())) == matching.split()


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("cart", "tests/test_cart.py cart_test.go cart.spec.ts cart-test.js cart_spec.rb"),
        ("Cart", "CartTest.kt CartTests.cs TestCart.java CartIT.java CartSpec.scala"),
        ("", "cart.py conftest.py tests/helpers.py latest.py AUDIT.md Test.java"),
    ],
)
def test_what_a_test_is_named_after(name, paths):
    assert {roles.tested_name(path) for path in paths.split()} == {name}


@pytest.mark.parametrize("separator", [".", "::", "#", "->", "\\"])
def test_every_separator_parts_a_member_from_its_owner(separator):
    symbol = separator.join(["shop", "Cart", "add"])
    assert name_parts(f"`{symbol}()`") == ["shop", "Cart", "add"]
    assert split_member(f"a/b.py:{symbol}()") == (f"a/b.py:shop{separator}Cart", "add")


def test_a_name_alone_has_no_owner():
    assert split_member(" add() ") == ("", "add")
    assert split_member("operator->") == ("", "operator->")
