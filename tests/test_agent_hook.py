"""`scrooge agent-hook`: onboarding, patterns, the exploration policy and observation."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from agent_support import FILES, LONG, ODD, SHORT, event, project  # noqa: F401
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import Repo, program

from scrooge.indexer.artifacts.summary_file import HookSummary, save_summary
from scrooge.query.agents.hook.events import POLICY_VARIABLE, reply
from scrooge.query.agents.hook.exploration import OVERRIDE_VARIABLE
from scrooge.query.agents.hook.regexes import from_posix
from scrooge.query.agents.hook.shell import shell_explorations
from scrooge.query.usage.records import OBSERVED


@pytest.fixture
def hook(project):  # noqa: F811
    def send(tool, given, name="PreToolUse", **fields):
        given = {"command": given} if isinstance(given, str) else given
        answer = reply(event(project, name, tool, given, **fields)).get("hookSpecificOutput", {})
        assert answer.get("permissionDecision", "deny") == "deny"
        return answer.get("permissionDecisionReason") or answer.get("additionalContext") or ""

    send.repo = project
    return send


@pytest.fixture
def strict(monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, "strict")


def commands(text):
    return re.findall(r"`(scrooge [^`]*)`", text)


POSITION = {"filePath": LONG, "line": 5, "character": 14}
LINES = {"output_mode": "content"}
# The call, the first suggestion, and something in that command's output.
REDIRECTED = [
    ("Read", {"file_path": LONG}, f"skeleton {LONG}", "place_order"),
    ("Read", {"file_path": ODD}, "skeleton 'src/odd $dir/it'\"'\"'s here; x.py'", "odd_7"),
    ("Grep", {"pattern": "def total_price"}, "grep -l 'def total_price'", SHORT),
    ("Grep", {"pattern": r"\btotal_price\b", **LINES}, "refs total_price", LONG),
    ("grep", {"pattern": "total_", "context": 1}, "grep --context 1 total_", "place_order"),
    ("Grep", {"pattern": "TODO", "type": "py"}, "grep -l --file-pattern '*.py' TODO", LONG),
    ("Grep", {"pattern": r"it's `\$x`;", **LINES}, r"""grep 'it'"'"'s \x60\$x\x60;'""", LONG),
    (
        "Grep",
        {"pattern": "TODO", "glob": "*.kt,*.py", "output_mode": "count"},
        "grep -c --file-pattern '{*.kt,*.py}' TODO",
        LONG,
    ),
    ("Glob", {"pattern": "src/**/*.{py,kt}"}, "find './src/**/{*.py,*.kt}'", SHORT),
    ("Bash", "grep -rn -e -v .", "grep -- -v", LONG),
    (
        "Bash",
        "cd src && grep -rin 'SUM(\\|nothing' --include=*.py shop 2>/dev/null",
        r"grep --ignore-case --file-pattern '*.py' 'SUM\(|nothing' src/shop",
        SHORT,
    ),
    ("Bash", 'rg -w "CartViewModel" app', "refs --path app CartViewModel", "CartViewModel.kt"),
    ("Bash", "rg -wl total_price", "grep --word -l total_price", LONG),
    ("Bash", "find . -type f -name '*.kt'", "find '*.kt'", "Money.kt"),
    ("Bash", "find . -name Money.kt", "find '**/Money.kt'", "Money.kt"),
    ("Bash", "find app -iname 'MONEY*.kt'", "find './app/**/money*.kt'", "Money.kt"),
    ("Bash", "grep -r import app src", "grep import app src", "orders.py"),
    ("Bash", f"cat {SHORT} {LONG}", f"skeleton {LONG}", "step_3"),
]


@pytest.mark.parametrize(("tool", "call", "suggested", "expected"), REDIRECTED)
def test_a_denial_names_a_command_that_works(hook, strict, tool, call, suggested, expected):
    first = commands(hook(tool, call))[0]
    assert first == f"scrooge {suggested}"
    done = subprocess.run(["sh", "-c", first], cwd=hook.repo.root, capture_output=True, text=True)
    assert expected in done.stdout, done.stderr


SEARCHES = [
    *("total_price", "-w total_price", "-w step", "-i VIEWMODEL app", "-S viewmodel", "-l def"),
    *("-c return src", "-C1 step_7", "-F 'sum(' src app", "-t py 'x . 1$'", "-w fun -g '*.kt'"),
]


@pytest.mark.parametrize("search", SEARCHES)
def test_the_advice_for_a_search_is_complete_and_no_larger(hook, strict, search):
    def output(command):
        done = subprocess.run(
            ["sh", "-c", command],
            cwd=hook.repo.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        return done.stdout

    (advised,) = commands(hook("Bash", f"rg -n {search}"))
    # The fixture commits a dependency folder, which projects have git ignore.
    theirs = output(f"{program('rg')} -n {search} -g '!node_modules'")
    data = json.loads(output(f"{advised} --json"))
    expected = set(re.findall(r"(?m)^([^:\n]+\.\w+)(?::(\d+):|:\d+$|$)", theirs))
    if "files" in data:
        found = {
            (file["path"], str(each.get("line", "")))
            for file in data["files"]
            for each in file["matches"] or [{}]
        }
    else:
        found = {(each["path"], str(each["line"])) for each in data["usages"] + data["mentions"]}
        found |= {(each["path"], each["lines"].partition("-")[0]) for each in data["definitions"]}
    assert found == expected
    # Where `rg` prints next to nothing, Scrooge still says what it searched.
    assert len(output(advised)) <= max(len(theirs), 200)


@pytest.mark.parametrize(
    "files",
    [
        {"vendor/lib.py": "step = 1\n"},
        {".gitmodules": '[submodule "lib"]\n\tpath = libs/lib\n'},
        {".scrooge.toml": 'vectors = false\nignore = [\n  "old/",\n]\n'},
    ],
    ids=["vendored", "submodule", "ignored"],
)
def test_a_search_passes_where_the_index_lacks_files(repo, strict, files):
    def advice(session):
        return reply(event(repo, "PreToolUse", "Grep", {"pattern": "step"}, session_id=session))

    repo.commit({SHORT: FILES[SHORT]})
    repo.run("build", "--no-vectors")
    assert advice("before")
    repo.write(files)
    assert not advice("after")


def test_suggestions_work_from_other_folders(hook, strict, tmp_path):
    call, folders = {"file_path": str(hook.repo.root / ODD)}, (hook.repo.root / "app", tmp_path)
    texts = [hook("Read", call, cwd=str(cwd), session_id=str(cwd)) for cwd in folders]
    for cwd, text in zip(folders, texts, strict=True):
        done = subprocess.run(["sh", "-c", commands(text)[0]], cwd=cwd, capture_output=True)
        assert b"odd_7" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("tool", "call"),
    [
        ("Read", {"file_path": SHORT}),
        ("Read", {"file_path": "docs/guide.md"}),
        ("Read", {"file_path": "node_modules/lib/index.py"}),
        ("Read", {"file_path": "src/missing.py"}),
        ("Read", {"file_path": LONG, "offset": 10, "limit": 20}),
        ("Grep", {"pattern": "step_.*", "path": LONG}),
        ("Grep", {"pattern": "text", "glob": "*.md"}),
        ("Grep", {"pattern": "text", "path": "docs"}),
        ("Grep", {"pattern": "(?<=def )step"}),
        ("Grep", {"pattern": r"\<step\>"}),
        ("Grep", {"pattern": r"\b{start}step"}),
        ("Grep", {"pattern": "st[a-z&&[^a]]p"}),
        ("Grep", {"pattern": "step("}),
        ("Glob", {"pattern": "node_modules/**/*.py"}),
        ("Glob", {"pattern": "**/package.json"}),
        ("LSP", {"operation": "hover", **POSITION}),
        ("LSP", {"operation": "findReferences", **POSITION}),
        ("Grep", {"pattern": "step", "head_limit": 5}),
        ("Grep", {"pattern": "step", "glob": "!test*"}),
        ("Grep", {"pattern": "step", "-A": 3, **LINES}),
        ("Grep", {"pattern": "step", "glob": "*.{py,lock}"}),
        ("Grep", {"pattern": "É", "-i": True}),
        ("Glob", {"pattern": "**/*order*"}),
        ("Bash", "rg -n step | head -5"),
        ("Bash", "rg -n step src node_modules"),
        ("Bash", "rg -n step src ../elsewhere"),
        ("Bash", "rg -no 'step_.'"),
        ("Bash", "rg -m1 step"),
        ("Bash", "rg step -g '!orders.py'"),
        ("Bash", "grep -rh step ."),
        ("Bash", "grep -rn step --exclude-dir=shop ."),
        ("Bash", "grep -n step src/*.py"),
        ("Bash", "find . -name '*.kt' -not -path './app/*'"),
        ("Bash", "find . -name '*.py' -name 'o*.py'"),
        ("Bash", "ls -laR src"),
        ("WebFetch", {"url": "x"}),
        ("Bash", "git log | grep step"),
        ("Bash", f"cat {LONG} | grep step"),
        ("Bash", f"cat {LONG} > copy.py"),
        ("Bash", f"cat > {LONG} <<EOF\ngrep -r step .\nEOF"),
        ("Bash", f"grep -n 'step.*' {LONG} {SHORT}"),
        ("Bash", "grep -rl step . | xargs sed -i s/a/b/"),
        ("Bash", "pytest && grep -r step ."),
        ("Bash", 'grep -r "$NAME" .'),
        ("Bash", "grep -rv step ."),
        ("Bash", "grep -r 'unclosed ."),
        ("Bash", "echo 'grep -r step .'"),
        ("Bash", "find . -name '*.py' -delete"),
        ("Bash", "find . -name '*.py' -mtime -1"),
        ("Bash", "find . -maxdepth 1"),
        ("Bash", "ls -lr src"),
        ("Bash", "scrooge grep step"),
        ("Bash", f"{OVERRIDE_VARIABLE}=final_verification grep -r step ."),
    ],
)
def test_calls_that_always_pass(hook, strict, tool, call):
    assert hook(tool, call) == ""


def test_warnings_stop_after_three_in_a_session(hook):
    warned = [bool(hook("Grep", {"pattern": f"name_{each}"})) for each in range(5)]
    assert warned == [True, True, True, False, False]
    assert hook("Grep", {"pattern": "name"}, session_id="../other")


def test_an_agent_is_never_trapped(hook, strict, monkeypatch, tmp_path):
    assert hook("Bash", {"command": "rg step", "description": "Search"})
    for _ in range(2):
        assert not hook("Bash", {"command": "rg step", "description": "Search again"})
    (tmp_path / "file").touch()
    monkeypatch.setenv("SCROOGE_HOME", str(tmp_path / "file"))  # so no denial can be remembered
    assert not hook("Bash", "rg other")


@pytest.mark.parametrize(
    ("variable", "value", "passes"),
    [
        (POLICY_VARIABLE, "off", True),
        (OVERRIDE_VARIABLE, "known_raw_content", True),
        (OVERRIDE_VARIABLE, "because", False),
    ],
)
def test_policy_and_overrides(hook, strict, monkeypatch, variable, value, passes):
    monkeypatch.setenv(variable, value)
    assert (hook("Read", {"file_path": LONG}) == "") == passes


def test_guided_reads_pass_and_calls_are_observed(hook, strict, monkeypatch):
    hook("Read", {"file_path": LONG}, "PostToolUse")
    hook.repo.run("source", "place_order")
    assert hook("Read", {"file_path": LONG}) == ""
    hook("Read", {"file_path": LONG}, "PostToolUse")
    hook("Bash", "git status", "PostToolUse")
    monkeypatch.setenv(OVERRIDE_VARIABLE, "final_verification")
    hook("Bash", "grep -r step src app", "PostToolUse")
    assert [each.get("action") for each in OBSERVED.records()] == ["read", "read", None, "grep"]
    coverage = hook.repo.json("statistics")["coverage"]
    assert coverage["codeReads"] == {"total": 2, "guided": 1, "blind": 1}
    assert coverage["grepBypasses"] == [{"selector": "step", "count": 1}]
    assert coverage["bypassReasons"] == [{"reasonCode": "final_verification", "count": 1}]


def test_a_session_starts_with_the_summary_and_the_tools(hook):
    text = hook(None, None, "SessionStart")
    assert "kotlin 3, python 3" in text and "scrooge_search" in text and "{" not in text


def test_a_subagent_gets_the_note_once_even_with_the_first_releases_hooks(hook):
    note = hook(None, None, "SessionStart")
    assert "Start here" in next(line for line in note.splitlines() if "scrooge_explore" in line)
    assert hook(None, None, "SubagentStart") == note
    assert hook("Bash", "git status", "PostToolUse", agent_id="a") == ""
    assert [hook("Bash", "pwd", "PostToolUse", agent_id="b") for _ in range(2)] == [note, ""]


def test_a_new_test_file_gets_the_patterns_of_tests(repo):
    test = "import pytest\n\n\ndef test_it():\n    pass\n"
    repo.commit({SHORT: FILES[SHORT], "tests/test_a.py": test})
    repo.run("build", "--no-vectors")
    for path, kind in (("tests/test_b.py", "python test"), ("src/new.py", "python function")):
        assert kind in str(reply(event(repo, "PreToolUse", "Write", {"file_path": path})))


def test_patterns_come_once_for_each_kind(hook):
    text = hook("Write", {"file_path": "app/new/PayViewModel.kt", "content": ""})
    assert "@HiltViewModel" in text and "import dagger.hilt" in text and "fun load()" in text
    assert hook("Edit", {"file_path": "app/HomeViewModel.kt"}) == ""
    assert "data class Money" in hook("Edit", {"file_path": "app/Money.kt"})
    assert hook("Write", {"file_path": "notes.md", "content": ""}) == ""


def test_patterns_come_with_a_read_in_time_for_the_edit(hook):
    call = {"file_path": "app/HomeViewModel.kt"}
    assert "@HiltViewModel" in hook("Read", call, "PostToolUse")
    assert hook("Edit", call) == ""


GARBAGE = {
    "nothing": b"",
    "binary": b"\xff\x00",
    "list": b"[]",
    "deep": b"[" * 100_000,
    "cut": b'{"hook_event_name": "PreToolUse"',
    "types": b'{"hook_event_name": "PreToolUse", "tool_name": 1, "cwd": "\\u0000"}',
}


@pytest.mark.parametrize("given", GARBAGE.values(), ids=GARBAGE)
def test_garbage_gives_an_empty_reply(repo, given):
    done = subprocess.run(["scrooge", "agent-hook"], input=given, capture_output=True)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"{}", b"")


def test_unknown_arguments_do_not_block_the_call(repo):
    done = repo.run("agent-hook", "--new-option", "x", input="")
    assert (done.returncode, done.stdout) == (0, "{}\n")


def test_without_an_index_nothing_is_said_or_built(repo, strict, home):
    repo.commit(FILES)
    for name in ("SessionStart", "PreToolUse", "PostToolUse"):
        assert reply(event(repo, name, "Read", {"file_path": LONG})) == {}
    assert not (repo.root / ".scrooge").exists() and not (home / ".scrooge").exists()


def test_a_summary_that_came_with_a_clone_is_not_believed(hook, tmp_path):
    copy = Repo(shutil.copytree(hook.repo.root, tmp_path / "copy"))
    assert reply(event(copy, "SessionStart")) == {}  # it was indexed under another home
    shutil.rmtree(copy.root / ".scrooge")
    copy.run("build", "--no-vectors")
    copy = Repo(shutil.copytree(copy.root, tmp_path / "own copy"))
    assert reply(event(copy, "SessionStart"))
    copy.git("add", "-f", ".scrooge")
    assert reply(event(copy, "SessionStart")) == {}


def test_each_worktree_and_a_plain_folder_have_their_own_summary(repo, tmp_path):
    repo.commit({SHORT: FILES[SHORT]})
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked, plain = Repo(tmp_path / "linked"), Repo(tmp_path / "plain")
    linked.commit({LONG: FILES[LONG]})
    plain.write({"app/Money.kt": FILES["app/Money.kt"]})
    places = {repo: "python 1", linked: "python 2", plain: "kotlin 1"}
    for place in places:
        place.run("build", "--no-vectors")
    for place, expected in places.items():
        assert expected in json.dumps(reply(event(place, "SessionStart")))


def test_the_hook_imports_nothing_heavy(hook):
    code = "from scrooge.query.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", code, "agent-hook"],
        input=json.dumps(event(hook.repo, "PreToolUse", "Bash", {"command": f"cat {LONG}"})),
        capture_output=True,
        text=True,
    )
    assert "scrooge skeleton" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"click", "jinja2", "numpy", "typing", "dataclasses", "subprocess"}


NAMES = st.lists(st.text("ab/ é-", min_size=1, max_size=6), unique=True, max_size=30)


@given(paths=NAMES, others=NAMES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_the_summary_finds_exactly_its_paths(tmp_path, paths, others):
    header = {"overview": "", "extensions": [], "kinds": []}
    save_summary(tmp_path, header, [(path, -1) for path in paths])
    summary = HookSummary(tmp_path)
    for path in paths + others:
        assert summary.has_file(path) == (path in paths)
        assert summary.has_folder(path) == any(each.startswith(f"{path}/") for each in paths)


PIECES = ["grep", "rg", "find", "cat", "cd", " ", " ", "-r", "-e", "--", "!", "a", "=", "-name"]


@given(st.lists(st.sampled_from([*PIECES, *"'\"\\|&;$(>*{\n", "''"])).map("".join))
@settings(max_examples=500)
def test_no_shell_text_breaks_the_reader(command):
    assert all(os.path.isabs(each.path) for each in shell_explorations(command, os.getcwd()))


@pytest.mark.parametrize("pattern", [r"f(\|b\+$", "[(|]x", r"\<ab\>", r"a\{2\}", "a?b{"])
def test_basic_patterns_match_what_grep_matches(pattern):
    lines = ["f(", "abb", "(x", "|x", "ab c", "aa", "a?b{", "b{", "none"]
    done = subprocess.run(["grep", pattern], input="\n".join(lines), capture_output=True, text=True)
    converted = re.compile(from_posix(pattern, is_basic=True))
    assert list(filter(converted.search, lines)) == done.stdout.splitlines() != []
