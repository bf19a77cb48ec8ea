"""Definitions and references are found in every branch of conditional compilation."""

import random

import pytest
from test_extraction_properties import check

from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.recovery.conditionals import configurations
from scrooge.indexer.languages import SPECS


def read(text, dialect):
    found = extract(text, dialect)
    check(found, text)
    names = [chunk.qualified for chunk in found.chunks if chunk.name]
    return names, {ref.name for ref in found.refs if ref.role == "call"}


def branches(template, dialect):
    middle = "#elseif" if dialect in ("swift", "haxe") else "#elif"
    heads = {"#if A": "one", f"{middle} B": "two", "#else": "three"}
    lines = [f"{head}\n{template.replace('NAME', name)}\n" for head, name in heads.items()]
    return "".join(lines) + ("#end\n" if dialect == "haxe" else "#endif\n")


@pytest.mark.parametrize(
    ("dialect", "around", "branch"),
    [
        ("csharp", "%s", "class NAME { }"),
        ("csharp", "class K {\n%s}\n", "  int NAME() => 1;"),
        ("csharp", "class K {\n%s  { return 1; }\n}\n", "  int NAME()"),
        ("csharp", "%s  void m() { }\n}\n", "class NAME : Base {"),
        ("c", "%s", "int NAME(void) { return 1; }"),
        ("c", "%s  return 1;\n}\n", "int NAME(void) {"),
        ("c", "%s{ return 1; }\n", "static int x;\nint NAME(void)"),
        ("cpp", "class K {\n%s};\n", "  void NAME();"),
        ("cpp", "%s{\n  void m();\n};\n", "class NAME : public Base"),
        ("swift", "struct K {\n%s}\n", "  func NAME() {}"),
        ("swift", "%s  return\n}\n", "func NAME() {"),
        ("objc", "%s", "void NAME(void) { }"),
        ("haskell", "module M where\n%s", "NAME x = x"),
        ("fsharp", "module M\n%s", "let NAME x =\n  x"),
        ("fortran", "%s", "subroutine NAME()\nend subroutine"),
        ("haxe", "class K {\n%s}\n", "  function NAME() { }"),
    ],
)
def test_definitions_of_every_branch(dialect, around, branch):
    names, _ = read(around % branches(branch, dialect), dialect)
    owner = "K." if "K" in names else ""
    found = [name for name in names if name.removeprefix(owner) in ("one", "two", "three")]
    assert found == [f"{owner}one", f"{owner}two", f"{owner}three"]


@pytest.mark.parametrize("dialect", ["c", "cpp", "csharp"])
@pytest.mark.parametrize(
    ("around", "branch"),
    [
        ("{\n%s}", "return NAME();"),
        ("{\n%s x++; } }", "if (NAME()) {"),
        ("{ return\n%s; }", "NAME()"),
        ("{ x =\n%s}", "NAME();"),
        ("\n%s", "{ NAME(); }"),
    ],
)
def test_calls_of_every_branch(dialect, around, branch):
    text = f"int run() {around % branches(branch, dialect)}\nint after() {{ return 0; }}\n"
    names, calls = read(f"class K {{\n{text}}}\n" if dialect == "csharp" else text, dialect)
    assert calls == {"one", "two", "three"}
    assert [name.removeprefix("K.") for name in names if name != "K"] == ["run", "after"]


def test_a_split_signature_holds_only_its_own_branch():
    text = "#if A\nint f(int a)\n#else\nint f(long a)\n#endif\n{ return a; }\n"
    signatures = [chunk.signature for chunk in extract(text, "c").chunks if chunk.name]
    assert signatures == ["int f(int a)", "int f(long a)"]


def test_nested_branches_are_each_shown():
    chance = random.Random(1)

    def nest(depth, words):
        text = ""
        for head in ["#if A", "#elif B", "#else"][: chance.randint(2, 3)]:
            words.append(f"w{len(words)}x")
            text += f"{head}\n{words[-1]}\n"
            text += "".join(nest(depth - 1, words) for _ in range(chance.randint(0, depth)))
        return text + "#endif\n"

    for _ in range(50):
        words = []
        shown = list(configurations(nest(2, words).encode(), SPECS["c"]))
        assert set(b"".join(shown).decode().split()) == set(words)
        assert len(shown) <= len(words)


def test_branches_past_the_limit_are_reported():
    text = "#if A\n" + "#elif B\n".join(f"int f{n}(void)\n" for n in range(40)) + "#endif\n{ }\n"
    found = extract(text, "c")
    assert "#if" in found.problem and sum(bool(chunk.name) for chunk in found.chunks) == 32


def test_whole_branches_share_a_parse():
    whole = "".join(f"#elif B\nint f{n}(void);\n" for n in range(40))
    text = f"#if A\nint open(void)\n{whole}#endif\n;\n"
    assert len(list(configurations(text.encode(), SPECS["c"]))) == 2
    assert len(read(text, "c")[0]) == 41
