"""Syntax that a pinned grammar misreads must not cost a definition."""

import pytest

from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.model import DEFINITION
from scrooge.indexer.languages import dialect_for


def signatures(name, text):
    chunks = extract(text, dialect_for(name)).chunks
    return {each.qualified: each.signature for each in chunks if each.role == DEFINITION}


MODIFIERS = {
    "kt": ("fun %s(a: Int): Int { return a }", "suspend dynamic inline open data value actual"),
    "java": ("int %s(int a) { return a; }", "sealed record open permits"),
    "cs": ("int %s(int a) { return a; }", "async partial required file scoped"),
    "ts": ("%s(a: number) { return a; }", "abstract accessor async static readonly declare"),
    "js": ("%s(a) { return a; }", "async static get"),
    "swift": ("func %s(a: Int) {}", "open final lazy required dynamic optional"),
    "dart": ("int %s(int a) { return a; }", "abstract late external factory sealed base"),
    "cpp": ("int %s(int a) { return a; }", "final override noreturn"),
}


@pytest.mark.parametrize("extension", MODIFIERS)
def test_a_method_may_be_named_like_a_modifier(extension):
    method, words = MODIFIERS[extension]
    for word in words.split():
        text = f"class A {{\n  {method % word}\n  {method % 'after'}\n}};\n"
        assert list(signatures(f"a.{extension}", text)) == ["A", f"A.{word}", "A.after"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.dart",
            "class Pin(final int x) extends B {\n  this : assert(x > 0);\n  int twice() => x;\n}\n"
            "class Log(int n) {\n  this {\n    print(n);\n  }\n  void add() {}\n}\n"
            "class const Pair<T>.of({required T a});\n",
            {
                "Pin": "class Pin(final int x) extends B",
                "Pin.twice": "int twice()",
                "Log": "class Log(int n)",
                "Log.add": "void add()",
                "Pair": "class const Pair<T>.of({required T a});",
            },
        ),
        (
            "a.go",
            "package a\nfunc (s *Set[T]) To[U ~[]T](u U) U { return u }\n",
            {"Set.To": "func (s *Set[T]) To[U ~[]T](u U) U"},
        ),
        (
            "a.swift",
            '@attached(member)\nmacro Tidy() = #externalMacro(module: "M", type: "T")\n'
            "func read() {\n  let x = unsafe load()\n}\n",
            {"Tidy": "macro Tidy()", "read": "func read()"},
        ),
        (
            "a.h",
            "struct MY_API Door final {\n  void shut();\n};\n",
            {"Door": "struct MY_API Door final", "Door.shut": "void shut()"},
        ),
        (
            "a.h",
            "struct MY_API Door {\n  int size() const { return 1; }\n};\n",
            {"Door": "struct MY_API Door", "Door.size": "int size() const"},
        ),
        (
            "a.mm",
            "@implementation Door\nEXPORT_METHOD(open:(int)n) {}\n"
            "- (std::string)name:(const ui::Key &)key { for (auto &k : key) { use(k); } }\n@end\n",
            {
                "Door": "@implementation Door",
                "Door.open": "EXPORT_METHOD(open:(int)n)",
                "Door.name": "- (std::string)name:(const ui::Key &)key",
            },
        ),
        (
            "a.rb",
            "class Order < Base\n  scope :paid, -> { where(paid: true) }\nend\n",
            {"Order": "class Order < Base", "Order.paid": "scope :paid, -> { where(paid: true) }"},
        ),
    ],
)
def test_newer_syntax_keeps_its_definitions(name, text, expected):
    assert signatures(name, text) == expected
