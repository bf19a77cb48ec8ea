"""What `impact` says is broken, and how it describes each change."""

import pytest
from navigation_support import pairs

from scrooge.query.tools.impact import Impact

pytestmark = pytest.mark.usefixtures("inline_builder")


def review(repo, files, *edits):
    """Each edit is a path, a text and what replaces its first occurrence."""
    repo.commit(files)
    for path, old, new in edits:
        assert old in files[path]
        files = files | {path: files[path].replace(old, new, 1)}
    repo.write(files)
    return repo.ask(Impact())


def broken(answer):
    return pairs(answer.data["broken"], "problem", "symbol")


# `Repo.save` comes first, `Disk` implements it, and `use` calls it through `Repo`.
HIERARCHIES = {
    "a.kt": "interface Repo {\n  fun save(id: Int)\n}\n"
    "class Disk : Repo {\n  override fun save(id: Int) {}\n}\nfun use(r: Repo) = r.save(1)\n",
    "a.java": "interface Repo {\n  void save(int id);\n}\nclass Disk implements Repo {\n"
    "  public void save(int id) {}\n}\nclass A {\n  void use(Repo r) { r.save(1); }\n}\n",
    "a.cs": "interface Repo {\n  void save(int id);\n}\nclass Disk : Repo {\n"
    "  public void save(int id) {}\n}\nclass A {\n  void use(Repo r) { r.save(1); }\n}\n",
    "a.py": "class Repo:\n    @abstractmethod\n    def save(self, id): ...\n"
    "class Disk(Repo):\n    def save(self, id): ...\ndef use(r: Repo): r.save(1)\n",
    "a.ts": "abstract class Repo {\n  abstract save(id: number): void\n}\n"
    "class Disk extends Repo {\n  save(id: number) {}\n}\nfunction use(r: Repo) { r.save(1) }\n",
    "a.rs": "trait Repo {\n    fn save(&self, id: u8);\n}\nstruct Disk;\nimpl Repo for Disk {\n"
    "    fn save(&self, id: u8) {}\n}\nfn use_it(r: &dyn Repo) { r.save(1) }\n",
    "a.go": "package a\ntype Repo interface {\n\tsave(id int)\n}\ntype Disk struct{}\n"
    "func (d Disk) save(id int) {}\nfunc use(r Repo) { r.save(1) }\n",
    "a.swift": "protocol Repo {\n  func save(id: Int)\n}\nclass Disk: Repo {\n"
    "  func save(id: Int) {}\n}\nfunc use(r: Repo) { r.save(id: 1) }\n",
    "a.php": "<?php\ninterface Repo {\n  function save($id);\n}\nclass Disk implements Repo {\n"
    "  function save($id) {}\n}\nfunction use_it(Repo $r) { $r->save(1); }\n",
    "a.dart": "abstract class Repo {\n  void save(int id);\n}\nclass Disk extends Repo {\n"
    "  void save(int id) {}\n}\nvoid use(Repo r) { r.save(1); }\n",
}


def problems(answer):
    return {(problem, "use" if "use" in name else name) for problem, name in broken(answer)}


@pytest.mark.parametrize("path", HIERARCHIES)
def test_a_half_done_rename(repo, path):
    answer = review(repo, {path: HIERARCHIES[path]}, (path, "save", "store"))
    assert problems(answer) == {("override", "Disk.save"), ("use", "use")}
    assert "broken: Repo.save was renamed to store" in answer.content.split("HEAD")[1][:120]
    repo.write({path: HIERARCHIES[path].replace("save", "store")})
    assert not repo.ask(Impact()).data["broken"]


@pytest.mark.parametrize("path", HIERARCHIES)
def test_a_new_parameter(repo, path):
    source = HIERARCHIES[path]
    parameter = source.partition("save(")[2].partition(")")[0].rpartition(", ")[2]
    both = f"{parameter}, {parameter.replace('id', 'age')})"
    answer = review(repo, {path: source}, (path, f"{parameter})", both))
    assert problems(answer) == {("override", "Disk.save"), ("call", "use")}
    (change,) = answer.data["changed"]
    assert "age" in change["new"][0] and "age" not in change["old"][0]
    assert f"- {change['old'][0]}\n+ {change['new'][0]}" in answer.content


@pytest.mark.parametrize("path", sorted(HIERARCHIES.keys() - {"a.go"}))
def test_an_implementation_that_was_renamed_alone(repo, path):
    head, _, tail = HIERARCHIES[path].partition("Disk")
    repo.commit({path: HIERARCHIES[path]})
    repo.write({path: f"{head}Disk{tail.replace('save', 'store', 1)}"})
    assert broken(repo.ask(Impact())) == {("unimplemented", "Disk")}


def test_a_new_requirement(repo):
    files = {"a.kt": HIERARCHIES["a.kt"]}
    answer = review(repo, files, ("a.kt", "\n}", "\n  fun load()\n  fun size() = 0\n}"))
    assert pairs(answer.data["broken"], "cause", "symbol") == {("Repo.load", "Disk")}


@pytest.mark.parametrize(
    ("parameters", "unfit"),
    [
        ("a, b=0, c=1", set()),
        ("a, b=0, *rest, **more", set()),
        ("a, *, b=0", set()),
        ("a, b", {"one"}),
        ("a, other=0", {"named"}),
        ("a", {"named"}),
        ("a, purpose, b=0", {"one", "named"}),
        ("a, purpose, **more", {"one", "named"}),
    ],
)
def test_only_the_calls_that_no_longer_fit_are_broken(repo, parameters, unfit):
    source = (
        "def f(a, b=0): ...\ndef one(): f(g(1, ')'))\ndef spread(x): f(*x)\n"
        "def named():\n    f(\n        [1, 2],  # a, b\n        b=2,\n    )\n"
    )
    answer = review(repo, {"a.py": source}, ("a.py", "a, b=0", parameters))
    assert broken(answer) == {("call", name) for name in unfit}


@pytest.mark.parametrize(
    ("path", "source", "first"),
    [
        ("a.kt", "fun f(a: Int, b: Int = 0) {}\nfun use() = f(1, b = 2)\n", "a: Int,"),
        ("a.rb", "def f(a, b: 0)\nend\ndef use\n  f(1, b: 2)\nend\n", "a,"),
        ("a.php", "<?php\nfunction f($a, $b = 0) {}\nfunction go() { f(1, b: 2); }\n", "$a,"),
    ],
)
def test_an_optional_argument_by_name_fills_no_new_parameter(repo, path, source, first):
    answer = review(repo, {path: source}, (path, first, f"{first} {first.replace('a', 'c')}"))
    assert [each["problem"] for each in answer.data["broken"]] == ["call"]


@pytest.mark.parametrize(
    ("path", "source", "old", "new"),
    [
        ("a.kt", "fun t(a: Int = 0, b: () -> Unit = {}) {}\nfun g() = t(a = 1) { }\n", " = {}", ""),
        ("a.kt", "fun t(a: Int = 0, b: Block = {}) {}\nfun g() = t(a = 1) { }\n", " = {}", ""),
        ("a.swift", "func t(a: Int = 0, b: B = {}) {}\nfunc g() { t(a: 1) { } }\n", " = {}", ""),
        ("a.kt", "fun t(a: Int = 0, b: B = {}) {}\nfun g() = t(a = 1) it@{ }\n", " = {}", ""),
        ("a.swift", "func t(a: B, b: B = {}) {}\nfunc g() { t() { } b: { } }\n", " = {}", ""),
        ("a.lua", "function log(...) end\nfunction go(o) log(o:name()) end\n", "...", "msg, ..."),
        ("a.rb", "def g(*r)\nend\ndef go\n  g(key: 1)\nend\n", "*r", "opts, *r"),
    ],
)
def test_what_only_looks_like_an_optional_argument_still_fits(repo, path, source, old, new):
    assert not review(repo, {path: source}, (path, old, new)).data["broken"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.kt", "fun t(a: Int = 0) {}\nfun g() = t(a = 1)\n"),
        ("a.swift", "func t(a: Int = 0) -> Bool { true }\nfunc g() {\n  if x,\n  t(a: 1) { }\n}\n"),
    ],
)
def test_a_call_without_a_block_lacks_a_new_last_function(repo, path, source):
    answer = review(repo, {path: source}, (path, "Int = 0", "Int = 0, done: () -> Void"))
    assert [each["problem"] for each in answer.data["broken"]] == ["call"]


def test_a_deleted_template_leaves_the_lines_that_name_it(repo):
    files = {"mail/note.html": "<p>a</p>\n", "site/note.html": "<p>b</p>\n"}
    files |= {"views.py": "A = 'mail/note.html'\nB = 'site/note.html'\n"}
    repo.commit(files | {"tests/test_mail.py": "def test_it():\n    show('note.html')\n"})
    (repo.root / "mail/note.html").unlink()
    answer = repo.ask(Impact())
    assert pairs(answer.data["mentions"], "path", "line") == {
        ("views.py", 1),
        ("tests/test_mail.py", 2),
    }
    assert "1 test file" in answer.content


def test_members_fold_into_a_class_that_comes_or_goes(repo):
    repo.commit({"a.py": "class Old:\n    def a(self): ...\n    def b(self): ...\n"})
    repo.write({"a.py": "class New(Base):\n    class In:\n        def c(self, x): return x\n"})
    changed = repo.ask(Impact()).data["changed"]
    assert pairs(changed, "symbol", "change", "members") == {
        ("Old", "removed", 2),
        ("New", "added", 2),
    }


def test_a_moved_class_is_compared_with_its_old_self(repo):
    cart = "class Cart:\n    def add(self): return 1\n    def clear(self): ...\n"
    repo.commit({"a.py": cart, "till.py": "from a import Cart\ndef ring(): Cart()\n"})
    repo.write({"a.py": "\n", "b.py": cart.replace("1", "2")})
    answer = repo.ask(Impact())
    assert "moved from a.py:\nb.py:1 Cart" in answer.content
    assert "clear" not in answer.content and "body changed:\nb.py:2 Cart.add" in answer.content
    assert broken(answer) == {("use", "ring"), ("use", "(top level)")}
    repo.write({"till.py": "from b import Cart\ndef ring(): Cart()\n"})
    assert not repo.ask(Impact()).data["broken"]


def test_an_override_that_goes_breaks_nothing_but_affects_its_callers(repo):
    source = "class A:\n    def f(self): ...\nclass B(A):\n    def f(self): 1\ndef g(): B().f()\n"
    answer = review(repo, {"a.py": source}, ("a.py", "def f(self): 1", "pass"))
    assert not answer.data["broken"]
    assert ("g", "resolved") in pairs(answer.data["affected"], "symbol", "certainty")


def test_a_comment_affects_nothing(repo):
    source = "// Adds.\nfunction add() {}\nfunction use() { add() }\n"
    answer = review(repo, {"a.js": source}, ("a.js", "Adds", "Sums"))
    assert "comments changed:\na.js:2 add" in answer.content
    assert not answer.data["affected"]


def test_mentions_stand_beside_nothing_affected(repo):
    files = {
        "a.py": "def on_save(): return 1\nHOOKS = ['on_save']\n# on_save\n",
        "page.html": "{{ on_save() }}\n",
    }
    places = {("a.py", 2, "string"), ("page.html", 1, "text")}
    answer = review(repo, files, ("a.py", "1", "2"))
    assert "0 affected, 2 mentions" in answer.content and "page.html:1" in answer.content
    by_symbol = repo.ask(Impact(symbol="on_save"))
    repo.write({"a.py": files["a.py"].replace("on_save", "saved", 1)})
    for each in (answer, by_symbol, repo.ask(Impact())):
        assert pairs(each.data["mentions"], "path", "line", "kind") == places


# `User.hidden` comes first, and only `read` uses it.
FIELDS = {
    "a.kt": "data class User(val hidden: Int, val age: Int)\nfun read(u: User) = u.hidden\n"
    "fun idle(u: User) = u.age\n",
    "a.java": "class User {\n  int hidden;\n}\nclass A {\n  int read(User u) { return u.hidden; }\n"
    "  void idle(User u) {}\n}\n",
    "a.py": "class User:\n    hidden: int = 0\ndef read(u: User): return u.hidden\n"
    "def idle(u: User): ...\n",
    "a.go": "package a\ntype User struct {\n\thidden int\n}\n"
    "func read(u User) int { return u.hidden }\nfunc idle(u User) {}\n",
    "a.rs": "struct User {\n    hidden: i32,\n}\nfn read(u: User) -> i32 { u.hidden }\n"
    "fn idle(u: User) {}\n",
    "a.ts": "class User {\n  hidden: number = 0\n}\nfunction read(u: User) { return u.hidden }\n"
    "function idle(u: User) {}\n",
}


@pytest.mark.parametrize("path", FIELDS)
def test_a_field_is_reviewed_as_a_function_is(repo, path):
    answer = review(repo, {path: FIELDS[path]}, (path, "hidden", "secret"))
    assert "User.hidden was renamed to secret, and is still used" in answer.content
    assert [name.removeprefix("A.") for _, name in broken(answer)] == ["read"]
    repo.git("checkout", ".")
    affected = repo.ask(Impact(symbol="User.hidden")).data["affected"]
    assert [each["symbol"].removeprefix("A.") for each in affected] == ["read"]


@pytest.mark.parametrize(
    ("edit", "kind"), [(("= 0", "= 1"), "body"), (("int", "str"), "signature")]
)
def test_a_changed_field_affects_its_users_and_not_those_of_its_class(repo, edit, kind):
    found = review(repo, {"a.py": FIELDS["a.py"]}, ("a.py", *edit)).data
    assert pairs(found["changed"], "symbol", "change") == {("User.hidden", kind)}
    assert pairs(found["affected"], "symbol", "distance") == {("read", 1)}


def test_a_property_has_overrides_too(repo):
    source = "interface A {\n  val n: Int\n}\nclass B : A {\n  override val n = 1\n}\n"
    assert broken(review(repo, {"a.kt": source}, ("a.kt", "n:", "m:"))) == {("override", "B.n")}
    assert [
        each["symbol"] for each in repo.ask(Impact(symbol="A.n", rev="HEAD")).data["affected"]
    ] == ["B.n"]


def test_a_type_does_not_stand_in_for_the_renamed_property_of_its_name(repo):
    files = {
        "Layout.cs": "class Layout {\n  public Layout() {}\n  public void Render() {}\n}\n",
        "Entry.cs": "class Entry {\n  public Layout Layout { get; }\n"
        "  void Show() { Layout.Render(); }\n  object Copy() { return Wrap(Layout); }\n"
        "  Layout Fresh() { return new Layout(); }\n}\n",
        "Use.cs": "class Use {\n  void Run() { Library.Filter(e => e.Layout); }\n}\n",
        "Some.cs": "class Some {\n  public static int Layout() { return 1; }\n}\n",
        "Keys.cs": "class Keys {\n  const int Layout = 1;\n}\n",
    }
    answer = review(repo, files, ("Entry.cs", "Layout {", "Form {"))
    assert {each["symbol"]: each["certainty"] for each in answer.data["broken"]} == {
        "Entry.Show": "resolved",
        "Entry.Copy": "resolved",
        "Use.Run": "possible",
    }
    assert "Form (was Layout)" in answer.content and "signature changed" not in answer.content


def test_a_renamed_constructor_property_breaks_each_call_once(repo):
    files = {
        "Task.kt": "class Task(\n  val id: Int,\n  val done: Boolean,\n)\n",
        "Use.kt": "fun a() = Task(1, done = true)\nfun b() = Task(\n  1,\n  done = true,\n)\n",
    }
    answer = review(repo, files, ("Task.kt", "done", "over"))
    assert [(each["problem"], each["line"]) for each in answer.data["broken"]] == [
        ("use", 1),
        ("use", 4),
    ]
    assert ": 2 broken" in answer.content
