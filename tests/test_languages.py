"""Source in, outline out. Set UPDATE_OUTLINES=1 to rewrite the outlines, then read the diff."""

import os
from pathlib import Path

import pytest

from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.lines import extract_lines
from scrooge.indexer.extract.model import BLOCK, DEFINITION, PART
from scrooge.indexer.languages import KINDS, LANGUAGES, SPECS, TAGS, dialect_for
from scrooge.indexer.source.build_units import BuildUnits
from scrooge.indexer.source.path_tags import path_tags

DATA = Path(__file__).parent / "data"
SAMPLES = sorted((DATA / "languages").iterdir())


def extracted(name, text):
    return extract(text, dialect_for(name))


def names(name, text):
    return [each.qualified for each in extracted(name, text).chunks if each.role == DEFINITION]


def outline(extraction):
    lines = [f"language: {extraction.language}", *(f"import: {i}" for i in extraction.imports)]
    indents = {-1: ""}
    for index, chunk in enumerate(extraction.chunks):
        indent = indents[chunk.parent]
        indents[index] = indent + "  "
        role = "" if chunk.role == DEFINITION else f"({chunk.role})"
        head = [f"{chunk.first}-{chunk.last}", chunk.kind, role, chunk.qualified]
        tags = [f"#{tag}" for tag in chunk.tags]
        lines.append(indent + " ".join(filter(None, [*head, *tags])))
        details = [*chunk.annotations, chunk.signature, chunk.doc and f"doc: {chunk.doc}"]
        details += [f"field: {field}" for field in chunk.fields]
        lines += [f"{indent}  | {detail}" for detail in details if detail]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_outline(sample):
    found = outline(extracted(sample.name, sample.read_text("utf-8")))
    expected = DATA / "outlines" / f"{sample.name}.txt"
    if os.environ.get("UPDATE_OUTLINES"):
        expected.write_text(found, "utf-8")
    assert found == expected.read_text("utf-8")


def test_the_samples_show_every_language_kind_and_tag():
    found = [extracted(sample.name, sample.read_text("utf-8")) for sample in SAMPLES]
    chunks = [chunk for each in found for chunk in each.chunks]
    assert {each.language for each in found} == set(LANGUAGES)
    assert {chunk.kind for chunk in chunks} == set(KINDS)
    tags = {tag for each in (*found, *chunks) for tag in each.tags}
    assert tags == set(TAGS)


@pytest.mark.parametrize("dialect", SPECS)
def test_every_dialect_loads_and_keeps_text_it_cannot_read(dialect):
    assert extract("", dialect).chunks == []
    assert [(each.first, each.last) for each in extract("\nword\n", dialect).chunks] == [(2, 2)]


@pytest.mark.parametrize(
    ("name", "text", "language", "expected"),
    [
        ("Main.PY", "def f(): pass", "python", ["f"]),
        ("a.h", "class API B : public V { void draw(); };", "cpp", ["B", "B.draw"]),
        ("a.h", "struct a { int new; };\nint class(void);", "c", ["a", "class"]),
        ("a.h", "@interface A : B\n- (void)draw;\n@end", "objc", ["A", "A.draw"]),
        ("a.js", "// @flow\nfunction f(a: ?T): {|b: 1|} {}", "javascript", ["f"]),
        ("bin/tool", "#!/usr/bin/env python3\ndef f(): pass", "python", ["f"]),
        ("bin/tool", "#!/usr/bin/env -S node --flag\nfunction f() {}", "javascript", ["f"]),
        ("bin/tool", "#! /bin/sh\nf() { :; }", "bash", ["f"]),
        ("LICENSE", "def f(): pass", "other", []),
        ("Rakefile", "def f; end", "ruby", ["f"]),
        ("pom.xml", "<project><name>a</name></project>", "xml", []),
    ],
)
def test_the_grammar_fits_the_content(name, text, language, expected):
    assert extracted(name, text).language == language
    assert extract_lines(text, dialect_for(name)).language == language
    assert names(name, text) == expected


BROKEN = {
    "a.py": "class A:\n    def a(self):\n        pass\n\n    {}\n\n    def b(self): pass\n",
    "a.ts": "class A {{\n  a() {{\n    {}\n  }}\n\n  b() {{\n  }}\n}}\n",
    "a.kt": "class A {{\n  fun a() {{\n    {}\n  }}\n\n  fun b() {{\n  }}\n}}\n",
    "a.java": "class A {{\n  void a() {{\n    {}\n  }}\n\n  void b() {{\n  }}\n}}\n",
    "a.cs": "class A\n{{\n  void a()\n  {{\n    {}\n  }}\n\n  void b()\n  {{\n  }}\n}}\n",
    "a.cpp": "class A {{\n  void a() {{\n    {}\n  }}\n\n  void b() {{\n  }}\n}};\n",
    "a.rs": "impl A {{\n  fn a() {{\n    {}\n  }}\n\n  fn b() {{\n  }}\n}}\n",
    "a.rb": "class A\n  def a\n    {}\n  end\n\n  def b\n  end\nend\n",
}


@pytest.mark.parametrize("name", BROKEN)
@pytest.mark.parametrize(
    "error",
    ["x = f(1,", "if (x) {", "}", 'x = "open', "\n<<<<<<< a\n    f(1);\n=======\n>>>>>>> b"],
)
def test_definitions_around_a_syntax_error_are_found(name, error):
    assert {"A.a", "A.b"} <= set(names(name, BROKEN[name].format(error)))


@pytest.mark.parametrize(
    ("name", "quote"),
    [
        ("a.py", '"""'),
        ("a.py", "'''"),
        ("a.ts", "`"),
        ("a.kt", '"""'),
        ("a.java", '"""'),
        ("a.cs", '"""'),
        ("a.rs", '"'),
        ("a.rb", '"'),
        ("a.rb", "'"),
    ],
)
@pytest.mark.parametrize("rest", ["", "\n    and more (prose"])
@pytest.mark.parametrize("is_last", [True, False])
def test_an_unclosed_string_costs_no_definition(name, quote, rest, is_last):
    indent = "    " * (name == "a.py")
    broken = BROKEN[name].replace("pass\n\n    {}", "{}")
    text = broken.format(f"x = {quote}open" + rest.replace("\n", "\n" + indent))
    if not is_last:
        closed = f"x = {quote}\nshut{quote};"
        text += broken.replace(" A", " B").format(closed)
    assert {"A.a", "A.b", *(() if is_last else ("B.a", "B.b"))} <= set(names(name, text))


def test_destructured_exports_and_twice_wrapped_components_are_definitions():
    text = (
        "export const { add, remove: drop } = slice.actions;\n"
        "export const Button = memo(forwardRef((props, ref) => {\n  return <b />;\n}));\n"
    )
    add, drop, button = extracted("a.tsx", text).chunks
    assert (add.name, drop.name, drop.qualified, drop.parent) == ("add", "drop", "drop", -1)
    assert button.signature == "export const Button = memo(forwardRef((props, ref) => …))"
    assert (button.kind, button.tags) == ("function", ("export", "react"))


def test_every_name_of_a_python_assignment_is_a_constant():
    text = "LOW, HIGH = 1, 2\n(A, _) = pair\nX = Y = 3\n"
    assert names("a.py", text) == ["LOW", "HIGH", "A", "X", "Y"]


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        ("class A(b: B): ViewModel()", "viewmodel"),
        ("class A: BaseViewModel<S>()", "viewmodel"),
        ("class A : Listener, androidx.lifecycle.ViewModel()", "viewmodel"),
        ("class A(b: B, c: HomeViewModel)", "class"),
        ("class A : Screen<B, HomeViewModel, C>()", "class"),
    ],
)
def test_a_view_model_is_known_however_its_base_is_written(head, kind):
    assert extracted("a.kt", head + "\n").chunks[0].kind == kind


@pytest.mark.parametrize(
    ("package", "use", "tag"),
    [("provider", "context.watch<Cart>()", "provider"), ("flutter_bloc", "BlocBuilder()", "bloc")],
)
def test_flutter_code_is_tagged_with_the_state_library_it_uses(package, use, tag):
    text = f"import 'package:{package}/{package}.dart';\nf() => {use};\ng() => 1;\n"
    assert [each.tags for each in extracted("a.dart", text).chunks[1:]] == [(tag,), ()]


def test_a_signature_with_an_open_bracket_is_not_taken_for_a_call():
    assert extracted("a.py", 'def f(a="("): pass').chunks[0].signature == 'def f(a="(")'
    signature = extracted("a.py", f"def f({'argument, ' * 40}): pass").chunks[0].signature
    assert signature.endswith("…") and signature.count("…") == 1


def test_qt_sections_are_no_part_of_a_signature():
    text = "class A {\nsignals:\n  void s();\npublic slots:\n  void t();\n};\n"
    signatures = [each.signature for each in extracted("a.cpp", text).chunks]
    assert signatures == ["class A", "void s()", "void t()"]


def test_a_model_with_the_projects_own_base_is_tagged():
    text = "from django.db import models\nclass A(Stamped):\n    n = models.IntegerField()\n"
    assert extracted("a.py", text).chunks[-1].tags == ("django",)


def test_definitions_between_several_errors_are_found():
    text = "function a() {\n  f(1,\n}\n\nfunction b() {}\n\nfunction c( {\n\nfunction d() {}\n"
    assert {"b", "d"} <= set(names("a.js", text))


def test_a_kotlin_constructor_on_its_own_line_keeps_the_members():
    text = "class A\n@Inject\nprivate constructor(\n  val x: Int,\n) : B() {\n  fun f() {}\n}\n"
    owner, member = extracted("a.kt", text).chunks
    assert owner.signature == "class A @Inject private constructor(val x: Int) : B()"
    assert (member.qualified, member.line) == ("A.f", 6)


@pytest.mark.parametrize("annotations", [["@Preview"], ["@A(a = 1)", "@B"], ["@A(\n  B::class\n)"]])
@pytest.mark.parametrize("declaration", ["private fun T() {\n}", "fun T() {\n}", "class T"])
def test_an_annotated_kotlin_declaration_is_not_taken_for_an_expression(annotations, declaration):
    text = "\n".join(["val a = 1\n", *annotations, declaration, "\n@C(D::class)\nfun z() {\n}\n"])
    _, found, last = extracted("a.kt", text).chunks
    assert (found.name, found.first, len(found.annotations)) == ("T", 3, len(annotations))
    assert (last.name, last.line) == ("z", text.count("\n") - 1)


def test_only_a_very_long_function_has_parts():
    def chunks(size):
        return extracted("a.py", "def f():\n" + "    step()\n" * size).chunks

    assert len(chunks(110)) == 1
    whole, *parts = chunks(400)
    assert (whole.first, whole.last, whole.role) == (1, 401, DEFINITION)
    assert {(part.role, part.parent, part.name) for part in parts} == {(PART, 0, "f")}
    assert [part.first for part in parts[1:]] == [part.last + 1 for part in parts[:-1]]
    assert parts[-1].last == 401 and all(part.last - part.first < 120 for part in parts)


def test_plain_text_is_cut_at_paragraphs():
    found = extract_lines("one\ntwo\nthree\n\n" * 100, dialect_for("a.txt"), "too large")
    assert found.problem == "too large" and len(found.chunks) == 4
    assert {(each.role, each.first % 4, each.last % 4) for each in found.chunks} == {(BLOCK, 1, 3)}


def test_deep_markdown_quotes_do_no_harm():
    assert names("a.md", "# Title\n" + ">" * 300 + " deep\n## Next\n") == ["Title", "Next"]


def test_xml_entities_are_not_expanded():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    text = f'<!DOCTYPE r [<!ENTITY e0 "x">{entities}]><resources><a name="b">&e12;</a></resources>'
    assert extracted("a.xml", text).chunks[0].fields == ('<a name="b">',)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("// Code generated by protoc. DO NOT EDIT.", True),
        ("/* @generated */", True),
        ("// <auto-generated>", True),
        ("// This file was automatically generated", True),
        ("// Reads the generated report.", False),
        ('var marker = "@generated"', False),
    ],
)
def test_generated_files_are_known_by_their_header(head, expected):
    assert ("generated" in extracted("a.js", f"{head}\nlet a;").tags) == expected


@pytest.mark.parametrize(
    ("tags", "paths"),
    [
        (("test",), "tests/a.py a/test_b.py a_test.go a.spec.ts src/androidTest/A.kt ATests.cs"),
        (("generated",), "lib/a.g.dart a_pb2.py a.pb.go src/__generated__/a.ts"),
        (("layout",), "app/src/main/res/layout-land/a.xml"),
        ((), "contest.py latest/a.py Attest.java django/testing.py tools/build/plan.ts"),
    ],
)
def test_path_tags(tags, paths):
    assert {path: path_tags(path) for path in paths.split()} == dict.fromkeys(paths.split(), tags)


def test_a_module_is_the_nearest_build_unit():
    expected = {
        "package.json": "",
        "src/a.ts": "",
        "packages/ui/package.json": "packages/ui",
        "packages/ui/src/deep/a.ts": "packages/ui",
        "packages/ui-kit/a.ts": "",
        "android/settings.gradle.kts": "android",
        "android/build.gradle": "android",
        "android/feature/auth/build.gradle.kts": ":feature:auth",
        "android/feature/auth/src/A.kt": ":feature:auth",
        "net/Api/Api.csproj": "net/Api",
        "crates/io/Cargo.toml": "crates/io",
    }
    modules = BuildUnits(expected)
    assert {path: modules.of(path) for path in expected} == expected


def test_a_method_is_not_a_test_by_its_name_alone():
    source = "class App:\n  def test_client(self): ...\nclass TestApp:\n  def test_get(self): ...\n"
    tagged = [chunk.name for chunk in extract(source, "python").chunks if "test" in chunk.tags]
    assert tagged == ["TestApp", "test_get"]


def test_a_kotlin_where_clause_on_its_own_lines():
    source = (
        "object Scroll {\n  fun <T> emit(view: T)\n      where T : A?,\n            T : B {\n"
        "    send(view)\n  }\n\n  fun after() {}\n}\n"
    )
    found = extract(source, "kotlin")
    spans = [(chunk.qualified, chunk.first, chunk.last) for chunk in found.chunks]
    assert spans == [("Scroll", 1, 9), ("Scroll.emit", 2, 6), ("Scroll.after", 8, 8)]
    assert "send" in [ref.name for ref in found.refs]
