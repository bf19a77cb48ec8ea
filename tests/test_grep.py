"""`grep`: the same lines as ripgrep, by file rank, within a budget."""

import json
import random
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import program

from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.build.writer import GROUP_SOURCE_BYTES
from scrooge.indexer.errors import ScroogeError
from scrooge.query.api import Scrooge
from scrooge.query.browse import texts as blocks
from scrooge.query.browse.pattern import LinePattern, text_array
from scrooge.query.serve.schema import parse_request
from scrooge.query.tools.find import Find
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.tree import Tree

NO_VECTORS = {".scrooge.toml": "vectors = false\n"}


def every_page(index, **arguments):
    found, offset = [], 0
    while offset is not None:
        data = index.ask(Grep(format="json", offset=offset, **arguments)).data
        found += [
            (file["path"], each["line"]) for file in data["files"] for each in file["matches"]
        ]
        offset = data["nextOffset"]
    assert len(found) == data["total"]
    return found


def ripgrep(*arguments, **options):
    command = [program("rg"), "--no-unicode", "--no-config", "--json", *arguments]
    done = subprocess.run(command, capture_output=True, **options)
    assert done.returncode < 2, done.stderr
    events = [json.loads(line) for line in done.stdout.splitlines()]
    matches = [each["data"] for each in events if each["type"] == "match"]
    return [(each["path"]["text"], each["line_number"]) for each in matches]


def in_bytes(regex, fixed):
    """ripgrep 13 takes only ASCII patterns with `--no-unicode`, so other bytes are spelt out."""

    def spelt(character):
        return "(?:" + "".join(f"\\x{byte:02x}" for byte in character.encode()) + ")"

    return "".join(each if each.isascii() and not fixed else spelt(each) for each in regex)


ATOMS = r"a b A é É 語 . \. \w \W \s \S \d [ab] [^a] [^\s] [\S1] [[:upper:]]"
atoms = st.sampled_from(ATOMS.split())
edges = st.sampled_from(["^", "$", r"\b", r"\B"])
regexes = st.recursive(
    atoms | edges,
    lambda inner: (
        st.lists(inner, min_size=2, max_size=3).map("".join)
        | st.builds("({}|{})".format, inner, inner)
        | st.builds("(?:{}){}".format, inner, st.sampled_from(["*", "+", "?", "{2}"]))
        | st.builds("{}{}".format, atoms, st.sampled_from(["*", "+", "{2}"]))
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(regexes, st.text("abA1. \t\v\n\néÉ語㩀", max_size=30), *[st.booleans()] * 3)
def test_any_pattern_matches_the_lines_that_ripgrep_does(regex, text, ignore_case, fixed, word):
    text += regex * fixed
    arguments = ["-i"] * ignore_case + ["-w"] * word + ["-e", in_bytes(regex, fixed), "-"]
    expected = [line for _, line in ripgrep(*arguments, input=text.encode())]
    pattern = LinePattern(regex, fixed=fixed, ignore_case=ignore_case, word=word)
    texts = text_array([text.encode()])
    assert (pattern.line_indexes(texts) + 1).tolist() == expected
    assert pattern.count_lines(texts).tolist() == [len(expected)]


@pytest.mark.parametrize(
    ("regex", "lines"),
    [(r"\Ab", [1]), (r"a\z", [0]), ("[é語]", [2]), (r"\p{Han}", [2]), (r"\Q(b", [1])],
)
def test_syntax_beyond_ripgreps(regex, lines):
    texts = text_array(["a\nb(b\n語\nã\n".encode()])
    assert LinePattern(regex).line_indexes(texts).tolist() == lines
    assert LinePattern(regex).count_lines(texts).tolist() == [len(lines)]


PIECES = r"a b ab A 1 , é . \. * + ? { } {2} {0,1} | ( ) (?: (?i) [a|] \b \x61 \141 \Qa|\E \Q\E"


def test_every_match_holds_the_literals_of_its_pattern():
    chooser, selective = random.Random(1), 0
    lines = ["".join(chooser.choices("abA1,.{}|é", k=n % 9)) for n in range(3000)]
    texts = text_array(["\n".join(lines).encode()])
    for _ in range(1500):
        regex = "".join(chooser.choices(PIECES.split(), k=chooser.randint(1, 6)))
        try:
            pattern = LinePattern(regex, ignore_case=chooser.random() < 0.5)
        except ScroogeError:
            continue
        choices = [[run.lower() for run in runs] for runs in pattern.literals]
        selective += all(map(any, choices))
        for line in {lines[index].lower() for index in pattern.line_indexes(texts)}:
            assert any(all(run in line for run in runs) for runs in choices), (regex, line)
    assert selective > 200


def test_a_server_unpacks_only_the_blocks_that_may_match(repo, monkeypatch):
    padding = "some filler\n" * (GROUP_SOURCE_BYTES // 10)
    files = {f"{name}.txt": f"{padding}{name}_Marker\n" for name in ("first", "second", "third")}
    repo.commit(NO_VECTORS | files)
    index, unpacked, unpack = Scrooge(repo.root), [], blocks._decoded
    monkeypatch.setattr(blocks, "_decoded", lambda *each: unpacked.append(each) or unpack(*each))
    for _ in range(3):
        unpacked.clear()
        found = every_page(index, pattern=r"SECOND_\w+", ignore_case=True)
        assert found == [("second.txt", padding.count("\n") + 1)]
    assert len(unpacked) == 1


def test_pages_add_up_to_ripgreps_lines_over_commits_and_edits(repo):
    files = {f"src/m{n}.py": f"def f{n}():\n\n    return 'née {n}'\n" * 3 for n in range(12)}
    repo.commit(NO_VECTORS | files | {"notes": "return\nno end", "empty": "", "a.bin": b"\0return"})
    index = Scrooge(repo.root)
    index.ask(Grep(pattern="return"))
    repo.commit({"src/m1.py": "return_code = 1\n"})
    repo.write({"src/m2.py": "x = 1\n", "new.txt": "return return\n"})
    (repo.root / "src/m3.py").unlink()
    for pattern in ("return", "^$", r"n..e \d'$", "end$", r"[^a-z\s]{2}", "def f1|no end", "née 1"):
        expected = ripgrep("-e", pattern, cwd=repo.root, stdin=subprocess.DEVNULL)
        found = every_page(index, pattern=pattern, token_budget=150)
        assert sorted(found) == sorted((path.replace("\\", "/"), n) for path, n in expected)


def test_encodings_and_line_endings_do_not_matter(repo):
    text = "café\nsecond café\n"
    files = {
        "crlf.txt": text.replace("\n", "\r\n").encode(),
        "cr.txt": text.replace("\n", "\r").encode(),
        **{f"{name}.txt": text.encode(name) for name in ("utf-8-sig", "utf-16", "latin-1")},
    }
    repo.commit(NO_VECTORS)
    index = Scrooge(repo.root)
    for name, content in files.items():  # one at a time, so that no file's form covers another's
        repo.write({name: content})
        found = every_page(index, pattern="^(second )?café$")
        assert found == [(name, 1), (name, 2)]
        (repo.root / name).unlink()


def test_order_filters_and_empty_answers(repo):
    users = {f"app/u{n}.py": "from app.zcore import needle\n" for n in range(3)}
    others = {"a.md": "needle\n", "tests/unit/t.py": "needle\n", "Main.TS": "NEEDLE\n"}
    repo.commit(NO_VECTORS | users | others | {"app/zcore.py": "def needle(): pass\n"})
    index = Scrooge(repo.root)

    def paths(**arguments):
        return [path for path, _ in every_page(index, pattern="needle", **arguments)]

    assert paths() == ["app/zcore.py", *users, "tests/unit/t.py", "a.md"]
    assert paths(ext=[".md,ts"], ignore_case=True) == ["Main.TS", "a.md"]
    assert paths(file_pattern="tests/*") == ["tests/unit/t.py"]
    assert paths(file_pattern="!*.py") == ["a.md"]
    first = index.ask(Grep(pattern="needle", max_results=1)).content
    assert first == "app/zcore.py\n1:def needle(): pass\n[5 more matches: offset 1]"
    last_but_one = repo.ask(Grep(pattern="needle", max_results=1, offset=4)).content
    assert last_but_one.endswith("[1 more match: offset 5]")
    for arguments, reason in [
        ({"pattern": "@#!"}, "No matches in 8 indexed files"),
        ({"pattern": "NEEDLE", "ext": ["py"]}, "1 in other files"),
        ({"pattern": "needle", "ext": ["rs"]}, "No indexed file passes"),
        ({"pattern": r"needle\|pin"}, "is plain text"),
    ]:
        answer = index.ask(Grep(**arguments))
        assert not answer.found
        assert reason in answer.content


def test_a_huge_line_is_searched_in_linear_time_and_shown_around_the_match(repo):
    repo.commit(NO_VECTORS | {"big.txt": "é" + "a" * 2_000_000 + "needle" + "b" * 3_000_000})
    assert not repo.ask(Grep(pattern="(a+)+$")).found
    content = repo.ask(Grep(pattern="needle", token_budget=100)).content
    assert "aaneedlebb" in content
    assert content.count("…") == 2


@pytest.mark.parametrize("place", ["committed", "untracked", "revision", "no git"])
def test_files_that_were_not_searched_are_announced_within_the_paths(repo, home, place):
    (home / ".scrooge").mkdir()
    (home / ".scrooge/config.toml").write_text("vectors = false\nmax_file_bytes = 2000\n")
    files = {"a/big.txt": "needle\n" * 1000, "a/x.py": "needle\n", "a/logo.png": b"\0"}
    files |= {
        "b/blob": b"\0needle",
        "b/secrets.yml": "needle",
        "c/y.py": "needle\n",
        "uv.lock": "needle",
    }
    files |= {"vendor/p/q.go": "needle", "vendor/r.go": "", ".gitignore": "out/", "out/z": "needle"}
    (repo.commit if place in ("committed", "revision") else repo.write)(files)
    if place == "no git":
        shutil.move(repo.root / ".git", home / "moved")
    index, rev = Scrooge(repo.root), "HEAD" if place == "revision" else None

    def unsearched(pattern="needle", **arguments):
        notes = index.ask(Grep(pattern=pattern, rev=rev, **arguments)).notes
        return "".join(each.partition("not searched: ")[2] for each in notes)

    assert unsearched() == (
        "a/big.txt (too large), b/blob (binary), 1 secret, uv.lock (lock file), "
        "vendor/ (dependency folder)"
    )
    assert unsearched(path=["a"]) == "a/big.txt (too large)"
    assert unsearched("absent", path=["a"]) == "a/big.txt (too large), a/logo.png (binary)"
    assert unsearched(path=["c", "vendor"]) == "vendor/ (dependency folder)"
    assert unsearched(path=["c"]) == unsearched(ext=["py"]) == ""
    assert ("uv.lock" in unsearched("absent")) == (rev is not None)
    if rev is None:
        assert unsearched(path=["c", "out"]) == "out (not indexed)"
        (repo.root / "uv.lock").unlink()
        assert "lock" not in unsearched()


def test_keys_and_hidden_secrets_are_announced_only_if_named_or_nothing_matches(repo):
    repo.commit({"a.py": "needle\n", ".env": "needle", "certs/key.pem": "needle"})

    def notices(pattern, *paths):
        notes = repo.ask(Grep(pattern=pattern, path=paths)).notes
        return [each for each in notes if each.startswith("not searched")]

    assert notices("needle") == []
    assert notices("needle", "a.py", ".env") == ["not searched: 1 secret"]
    assert notices("absent") == ["not searched: 2 secrets"]


def test_the_template_of_a_secret_is_named_if_it_has_a_match(repo):
    repo.commit(NO_VECTORS | {"a.py": "DRIVER, other\n", ".env.example": "DRIVER=\n"})
    assert "not searched: .env.example (template)" in repo.ask(Grep(pattern="DRIVER")).notes
    assert repo.ask(Grep(pattern="other")).notes == []


def test_habits_from_ripgrep_get_a_hint(repo):
    repo.commit(NO_VECTORS | {"a.txt": b"one\r\n"})
    assert "Line endings are not part" in repo.ask(Grep(pattern=r"\r$")).content
    assert "use --context 2" in repo.run("grep", "-C", "2", "one").stderr


def test_words_context_counts_and_paths_agree_with_ripgrep_and_git(repo):
    chance = random.Random(14)
    words = ["cart", "carts", "_cart", "Cart", "cart.add(", "-", "$x", "é", "1", "", ""]

    def line():
        return "  " * chance.randrange(3) + chance.choice(" .").join(chance.choices(words, k=2))

    folders = ["app/src/main/java/shop", "app/src/main/java/shop/tax", "apple", "lib"]
    texts = ("\n".join(line() for _ in range(chance.randrange(1, 25))) for _ in range(12))
    files = {f"{folders[n % 4]}/f{n}.txt": text.encode() for n, text in enumerate(texts)}
    repo.commit(NO_VECTORS | files)
    index = Scrooge(repo.root)

    def run(*command):
        options = {"cwd": repo.root, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, **options).stdout.replace("\\", "/")

    index.ask(Grep(pattern="cart"))
    for _ in range(30):
        pattern = chance.choice(["cart", "cart|carts", r"\$x", "c.rt", r"add\(", "^cart", "1$"])
        paths = chance.sample(["app", *folders[2:], "lib/f3.txt"], chance.randrange(1, 3))
        paths = ["lib"] if {"lib", "lib/f3.txt"} == set(paths) else paths
        word, ignore_case, context = (
            chance.random() < 0.6,
            chance.random() < 0.3,
            chance.randrange(4),
        )
        flags = ["-w"] * word + ["-i"] * ignore_case + ["-e", pattern, "--", *paths]
        asked = {"pattern": pattern, "path": paths, "word": word, "ignore_case": ignore_case}
        rg = [program("rg"), "--no-unicode", "--no-config", "-H"]
        lines, offset = set(), 0
        while offset is not None:
            data = index.ask(Grep(**asked, context=context, offset=offset, max_results=9)).data
            for file in data["files"]:
                for key, mark in (("matches", ":"), ("context", "-")):
                    rows = ((file["path"], str(n["line"]), n["text"]) for n in file.get(key, ()))
                    lines.update(map(mark.join, rows))
            offset = data["nextOffset"]
        assert lines == set(run(*rg, f"-nC{context}", *flags).splitlines()) - {"--"}
        counted = index.ask(Grep(**asked, output="count")).data["files"]
        expected = run("git", "grep", "-Ec", *flags).split()
        assert sorted(f"{each['path']}:{each['count']}" for each in counted) == sorted(expected)
        for more, options in [
            ({"context": context}, ["-n", "--heading", f"-C{context}", "--no-context-separator"]),
            ({"output": "files"}, ["-l"]),
            ({"output": "count"}, ["-c"]),
        ]:
            answer = index.ask(Grep(**asked, **more))
            assert not answer.found or len(answer.content) < len(run(*rg, *options, *flags))


def test_the_flags_and_their_mcp_arguments(repo):
    text = "class A:\n    def f():\n        needle\n    needles\n"
    repo.commit(NO_VECTORS | {"a/x.py": text, "a/t/z.py": "needle\n", "b/y.py": "needle\n"})
    repo.ask(Grep(pattern="needle"))
    for flags, arguments, expected in [
        (
            "-w --context 1 a/x.py",
            {"word": True, "context": 1, "path": "a/x.py"},
            "a/x.py\n2-def f():\n3:    needle\n4-needles",
        ),
        ("-l b a/t", {"output": "files", "path": ["b", "a/t"]}, "a/t/z.py\nb/y.py"),
        ("-c a !a/t", {"output": "count", "path": ["a", "!a/t"]}, "a/x.py:2"),
        ("-c y.*", {"output": "count", "path": ["y.*"]}, "b/y.py:1"),
    ]:
        assert repo.run("grep", "needle", *flags.split()).stdout == expected + "\n"
        request, _ = parse_request("scrooge_grep", {"pattern": "needle", **arguments})
        assert repo.ask(request).content == expected
    assert repo.run("grep", "-l", "needle", ".", cwd=repo.root / "b").stdout == "b/y.py\n"


def test_context_gives_way_to_the_match(repo):
    repo.commit(NO_VECTORS | {"a.txt": "hay and more hay\n" * 200 + "needle\n"})
    answer = repo.ask(Grep(pattern="needle", context=200, token_budget=100))
    assert answer.content.endswith("201:needle") and "context cut to" in answer.content


def test_the_baseline_is_what_ripgrep_prints(repo, monkeypatch):
    baselines = []

    def record(self, request, call, draft, *_):
        baselines.append(draft.baseline)

    monkeypatch.setattr(Scrooge, "_record", record)
    files = {f"some/long/shared/folder/f{n}.py": "if x:\n    needle\n" for n in range(9)}
    repo.commit(NO_VECTORS | files)
    for request, arguments in [
        (Grep(pattern="needle"), ["-n", "--heading", "needle"]),
        (Grep(pattern="needle", output="count"), ["-c", "needle"]),
        (Find(pattern="*.py"), ["--files"]),
        (Tree(path="some"), ["--files"]),
    ]:
        content = repo.ask(request).content.rpartition("s]\n")[2]
        printed = subprocess.check_output([program("rg"), *arguments, "some"], cwd=repo.root)
        assert count_tokens(content) < baselines[-1] == count_tokens(printed.decode())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pattern": "("}, r"missing \)"),
        ({"pattern": "(?=a)"}, "look-around"),
        ({"pattern": r"a\nb"}, "one line at a time"),
        ({"pattern": ""}, "empty"),
        ({"pattern": "\udce9"}, "UTF-8"),
        ({"pattern": "a" * 10_001}, "max_query_chars"),
        ({"pattern": "a", "context": 201}, "0 to 200"),
        ({"pattern": "a", "path": ["gone"]}, "No such file or folder: gone"),
        ({"pattern": "a", "path": ["/etc"]}, "outside"),
        ({"pattern": "a", "max_results": 0}, "1 or more"),
    ],
)
def test_bad_arguments(repo, arguments, message):
    with pytest.raises(ScroogeError, match=message):
        repo.ask(Grep(**arguments))


def test_exit_statuses(repo):
    repo.commit(NO_VECTORS | {"a.py": "f(-1)\n"})
    assert repo.run("grep", "-F", "--", "-1)").stdout.endswith("a.py\n1:f(-1)\n")
    assert [repo.run("grep", pattern).returncode for pattern in ("zzz", "(")] == [1, 2]


def test_letters_whose_case_is_not_ignored_are_announced(repo):
    repo.commit(NO_VECTORS | {"a.txt": "Привет\nпривет\n"})
    assert "[пП]" in repo.ask(Grep(pattern="привет", ignore_case=True)).content
    advised = repo.ask(Grep(pattern="[пП]РИВЕТ", ignore_case=True))
    assert advised.data["total"] == 2 and not advised.notes


def test_a_file_pattern_may_be_absolute(repo):
    repo.commit(NO_VECTORS | {"src/a.py": "needle\n", "lib/src/b.py": "needle\n"})
    root = repo.root.as_posix()
    for pattern, total in {
        f"{root}/src": 1,
        f"{root}/*/*.py": 1,
        f"!{root}/lib": 1,
        root: 2,
    }.items():
        assert repo.ask(Grep(pattern="needle", file_pattern=pattern)).data["total"] == total, (
            pattern
        )
