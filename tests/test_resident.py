"""The resident process changes how long a command takes, and nothing else."""

import os
import shutil
import stat
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import walk
from index_support import set_personal
from support import Repo, residents

from scrooge.indexer.base.files import scrooge_home
from scrooge.query.cli.app import ALIASES, SECTIONS
from scrooge.query.resident import client, control, server, start, wire
from scrooge.query.resident.installation import Installation

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs Unix sockets")
FILES = {"sums.py": "def add(a, b):\n    return a + b\n", "lib/é.py": "def add_one(a):\n    pass\n"}
ADD = "sums.py:1-2 add\n1 def add(a, b):\n2     return a + b\n"


@pytest.fixture
def warm(repo, home, monkeypatch):
    monkeypatch.setattr(client, "BUSY_SECONDS", 30)  # for this process, on a loaded machine
    set_personal(home, vectors=False)
    repo.commit(FILES)
    assert repo.run("source", "add").returncode == 0
    return repo


def outcome(done):
    return done.returncode, done.stdout, done.stderr


def has_ended(process):
    """It may linger as a zombie, since its parent has gone."""
    while True:
        try:
            process.wait(0.05)
            return True
        except psutil.TimeoutExpired:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            if time.time() - process.create_time() > 120:
                return False


def test_the_client_knows_the_commands_that_read():
    assert {*(each.name for each in SECTIONS["Read"]), "status", *ALIASES} == client.COMMANDS
    assert Path(wire.resident_folder()).parent == scrooge_home()


def test_one_process_serves_all_repositories_over_a_private_socket(warm, home, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit({"b.py": "def other(): pass\n"})
    assert client.ask(["-C", str(other.root), "source", "other"])[0] == 0
    (process,) = residents(home)
    assert set(control.describe().faults) == {str(warm.root), str(other.root)}
    (path,) = control.running()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]
    assert process.net_connections("inet") == []


def test_the_client_imports_almost_nothing(warm):
    script = (
        "import sys; before = set(sys.modules)\n"
        "from scrooge.query.resident import client; client.BUSY_SECONDS = 30\n"
        "assert client.forward(['source', 'add']) == 0\n"
        "print(*set(sys.modules) - before, file=sys.stderr)"
    )
    command = [sys.executable, "-P", "-c", script]
    done = subprocess.run(command, cwd=warm.root, capture_output=True, text=True)
    assert done.stdout == ADD
    assert {name for name in done.stderr.split() if "scrooge" not in name} <= {"_socket", "zlib"}


def test_output_and_status_are_those_of_the_command_alone(warm, home):
    warm.write({"sums.py": "def add(a, b, c):\n    return a + b  # \x1b[31m\n"})
    warm.run("source", "add")
    cases = [
        (["source", "add", "--json"], {}),
        (["grep", "a . b"], {}),
        (["lookup", "missing"], {}),
        (["skeleton", "é.py"], {"cwd": warm.root / "lib"}),
        (["-C", "..", "find", "*.py"], {"cwd": warm.root / "lib"}),
        (["query", "-"], {"input": "add one"}),
        (["explore"], {"input": "add_one"}),
        (["impact", "--tests"], {}),
        (["source", "add", "--rev", "nowhere"], {}),
        (["callers"], {}),
    ]
    served = [outcome(warm.run(*arguments, **options)) for arguments, options in cases]
    assert {status for status, _, _ in served} == {0, 1, 2}
    set_personal(home, vectors=False, resident=False)
    assert served == [outcome(warm.run(*arguments, **options)) for arguments, options in cases]


def test_the_environment_travels_with_each_request(warm, home, monkeypatch):
    monkeypatch.chdir(warm.root)
    warm.write({"new.py": "def fresh(): pass\n"})
    for _ in range(3):
        assert client.ask(["source", "fresh"])[0] == 0
    (home / "patterns").write_text("new.py\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_CONFIG_PARAMETERS", f"'core.excludesFile={home / 'patterns'}'")
        patch.setenv("SCROOGE_MODEL", "some-model")
        assert client.ask(["source", "fresh"])[0] == 1
    assert client.ask(["source", "fresh"])[0] == 0
    records = (home / ".scrooge/usage.jsonl").read_text().splitlines()
    assert ["some-model" in each for each in records[-3:]] == [False, True, False]


@pytest.mark.parametrize("fate", ["kill", "suspend"])
def test_a_command_answers_whatever_befalls_the_process(warm, home, fate):
    getattr(residents(home)[0], fate)()
    assert outcome(warm.run("source", "add")) == (0, ADD, "")


@pytest.mark.parametrize("is_killed", [False, True])
def test_while_one_command_holds_the_process(warm, home, is_killed):
    pipe = subprocess.PIPE
    script = (
        "from scrooge.query.resident import client; client.BUSY_SECONDS = 30\n"
        "from scrooge.query.cli.main import main; main()"
    )
    command = [sys.executable, "-P", "-c", script, "query", "-"]
    with subprocess.Popen(command, cwd=warm.root, stdin=pipe, stdout=pipe, text=True) as slow:
        with pytest.raises((EOFError, ConnectionError)):  # turned away, once `slow` has arrived
            while slow.poll() is None:
                control.describe()
        assert outcome(warm.run("source", "add")) == (0, ADD, "")
        if is_killed:
            residents(home)[0].kill()
        assert "add_one" in slow.communicate("add one")[0]
    assert slow.returncode == 0


def test_another_sandbox_is_declined(warm, monkeypatch):
    monkeypatch.setattr(wire, "identity", lambda: ["elsewhere"])
    assert client.ask(["-C", str(warm.root), "source", "add"]) is None


def test_a_folder_that_others_can_write_is_not_used(warm):
    os.chmod(wire.resident_folder(), 0o777)
    assert client.forward(["-C", str(warm.root), "source", "add"]) is None
    assert outcome(warm.run("source", "add")) == (0, ADD, "")
    assert "open to other users" in warm.run("doctor").stdout


def test_the_setting_turns_it_off(repo, home):
    repo.commit(FILES | {".scrooge.toml": "resident = false\n"})
    assert repo.run("source", "add").stdout.endswith(ADD)
    assert residents(home) == []


def test_it_exits_once_its_last_repository_turns_it_off(warm, home):
    (process,) = residents(home)
    assert warm.run("config", "set", "--local", "resident", "false").returncode == 0
    assert warm.run("grep", "add").returncode == 0
    assert has_ended(process)


@pytest.mark.parametrize("is_on", ["true", "false"])
def test_a_closed_pipe_is_no_failure(warm, is_on):
    assert warm.run("config", "set", "--local", "resident", is_on).returncode == 0
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as output:
        assert subprocess.call(["scrooge", "grep", "add"], cwd=warm.root, stdout=output) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the limit of another process")
def test_it_outgrows_a_low_limit_on_descriptors(repo, home):
    set_personal(home)
    repo.commit(FILES)
    subprocess.run("ulimit -Sn 64; scrooge grep add", shell=True, cwd=repo.root, check=True)
    (process,) = residents(home)
    assert process.rlimit(psutil.RLIMIT_NOFILE)[0] > 256


def test_doctor_shows_it_and_uninstall_stops_it(warm, home):
    (process,) = residents(home)
    assert control.describe().pid == process.pid
    assert f"process {process.pid}," in warm.run("doctor").stdout
    assert "stop the resident" in warm.run("uninstall", "--dry-run").stdout
    assert control.running()
    warm.run("uninstall", "--yes")
    assert has_ended(process)
    assert "not running" in warm.run("doctor").stdout


@pytest.mark.parametrize("gone", ["repository", "home"])
def test_it_exits_when_it_has_nothing_left(warm, home, gone):
    (process,) = residents(home)
    shutil.rmtree(warm.root if gone == "repository" else home / ".scrooge")
    assert has_ended(process)


def start_changed(repo, home, monkeypatch, line):
    """A resident process that has run `line` before it serves."""
    popen = subprocess.Popen
    script = (
        f"import runpy; from scrooge.query.resident import server; {line}; "
        f"runpy.run_module('{start.MODULE}', run_name='__main__')"
    )
    set_personal(home, vectors=False)
    repo.commit(FILES)
    with monkeypatch.context() as patch:
        patch.setattr(
            subprocess,
            "Popen",
            lambda command, **options: popen(
                [*command[:2], "-c", script, *command[4:], start.MODULE], **options
            ),
        )
        assert client.ask(["-C", str(repo.root), "source", "add"])[0] == 0
    return residents(home)[0]


def test_it_exits_when_idle(repo, home, monkeypatch):
    assert has_ended(start_changed(repo, home, monkeypatch, "server.IDLE_SECONDS = 1"))


def test_it_declines_and_exits_once_the_libraries_change(repo, home, monkeypatch, tmp_path):
    (libraries := tmp_path / "site-packages").mkdir()
    line = f"import sysconfig; sysconfig.get_path = lambda _: {str(libraries)!r}"
    process = start_changed(repo, home, monkeypatch, line)
    monkeypatch.setattr(client, "BUSY_SECONDS", 30)
    (libraries / "scrooge_index-9.dist-info").mkdir()
    assert client.ask(["-C", str(repo.root), "source", "add"]) is None
    assert has_ended(process)


def test_its_own_code_is_part_of_the_installation():
    assert {server.__file__, client.__file__} < set(Installation()._paths)


def test_a_long_home_folder(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("SCROOGE_HOME", str(tmp_path / ("long" * 50)))
    repo.commit(FILES)
    assert client.ask(["-C", str(repo.root), "source", "add"])[0] == 0


def test_a_random_walk(home, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "BUSY_SECONDS", 30)
    set_personal(home, vectors=False)
    assert walk.walk(tmp_path / "repo", steps=60, seed=1) == {"steps": 60}
