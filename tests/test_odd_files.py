"""No file can sink a build, and `status` says why one was not parsed."""

import os
import sys
from contextlib import closing

import psutil
import pytest
from index_support import FILES, function, indexed, posix_only, set_personal
from pyarrow.parquet import read_table
from support import Repo

from scrooge.indexer.build.workers.pool import Worker
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.extract.parse import ParseJob
from scrooge.query.api import Scrooge
from scrooge.query.tools.find import Find
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.source import Source
from scrooge.query.tools.status import Status

pytestmark = pytest.mark.usefixtures("inline_builder")


@pytest.fixture(params=["libgit2", "git program", "untracked", "plain folder"])
def holding(request, tmp_path, home):
    """Opens an index of some files, which reach it by each route in turn."""
    set_personal(home)
    repo, route = Repo(tmp_path / "project"), request.param
    if route != "plain folder":
        Repo.create(repo.root, f"--object-format={'sha256' if route == 'git program' else 'sha1'}")
        repo.commit()

    def holding(files, links=()):
        repo.write(files)
        for name, target in links:
            (repo.root / name).symlink_to(target)
        if route in ("libgit2", "git program"):
            repo.git("add", "-f", "-A", ":!.scrooge")
            repo.commit()
        return Scrooge(repo.root)

    return holding


def reasons(scrooge):
    scrooge.ask(Find(pattern="*"))
    return {each["path"]: each["reason"] for each in scrooge.ask(Status()).data["skipped"]}


def matching(scrooge, pattern):
    return {file["path"] for file in scrooge.ask(Grep(pattern=pattern)).data["files"]}


def test_odd_names(holding):
    names = ["with space.py", "-dash.py", "目录/文件.py", "Main.PY", "[x].py"]
    if os.name != "nt":
        names += ["new\nline.py", 'quo"te\t.py', ":(top)*.py", "back\\slash.py"]
    if sys.platform == "linux":
        names.append(os.fsdecode(b"caf\xe9.py"))
    scrooge = holding({name: function(f"odd{at}") for at, name in enumerate(names)})
    spelled = [name.replace("\udce9", "\\xe9") for name in names]
    assert matching(scrooge, "odd") == set(spelled)
    for at, name in enumerate(spelled):
        answer = scrooge.ask(Source(symbol=f"odd{at}"))
        (chunk,) = answer.data["chunks"]
        assert chunk["path"] == name
        assert name.replace("\n", "\\n").replace("\t", "\\t") in answer.content
        assert scrooge.ask(Source(chunk_id=chunk["id"])).data["chunks"] == [chunk]
    printed = Repo(scrooge.session.repo.root).run("find", "*")
    assert (printed.returncode, printed.stderr) == (0, "")


@pytest.mark.parametrize("holding", ["libgit2"], indirect=True)
def test_files_that_crash_or_stall_a_parser(holding, home):
    set_personal(home, parse_seconds=2)
    deep = "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + f"{' ' * 600}'needle'\n"
    hostile = {
        "quotes.md": ">" * 300 + " needle\n",
        "deep.py": deep,
        "brackets.js": "needle = " + "[" * 100_000 + "]" * 100_000,
        "one_line.js": "var a=1;" * 625_000 + "needle()",
    }
    scrooge = holding(FILES | hostile)
    assert matching(scrooge, "needle") == hostile.keys()
    assert "price * 2" in scrooge.ask(Source(symbol="levy")).content
    why = reasons(scrooge)
    assert why.keys() <= hostile.keys()
    assert why["one_line.js"] == "over max_parse_bytes (1,000,000)"
    assert why["deep.py"] == "parser crashed"


def test_a_file_past_the_time_limit_is_cut_by_lines():
    slow, quick = (
        ParseJob(b"x = f(1)\n" * 300_000, "python"),
        ParseJob(function("f").encode(), "python"),
    )
    with closing(Worker()) as worker:
        first, second = worker.parse([slow, quick], 0.5)
    assert first.problem == "parsing took over 0.5 s" and first.chunks
    assert not second.problem


def test_a_worker_killed_from_outside_blames_no_file():
    with closing(Worker()) as worker:
        psutil.Process(worker.start().pid).kill()
        assert not worker.parse([ParseJob(function("f").encode(), "python")], 5)[0].problem


@posix_only
def test_what_is_not_parsed_has_a_reason(holding, home, tmp_path):
    set_personal(home, max_parse_bytes=200, max_file_bytes=1000)
    (tmp_path / "outside.py").write_text(function("needle"))
    files = {
        "binary.py": b"needle\0\1\2\3" * 9,
        "pointer.py": "version https://git-lfs.github.com/spec/v1\noid sha256:needle\nsize 9\n",
        "large.py": function("needle") * 10,
        "huge.py": function("needle") * 100,
        "empty.py": "",
    }
    scrooge = holding(files, [("link.py", tmp_path / "outside.py"), ("up", "..")])
    assert reasons(scrooge) == {
        "binary.py": "binary",
        "pointer.py": "Git LFS pointer",
        "large.py": "over max_parse_bytes (200)",
        "huge.py": "over max_file_bytes (1,000)",
        "link.py": "symbolic link",
        "up": "symbolic link",
    }
    assert matching(scrooge, "needle") == {"large.py"}
    assert scrooge.ask(Find(pattern="huge")).data["paths"] == ["huge.py"]
    set_personal(home)
    assert matching(scrooge, "needle") == {"large.py", "huge.py"}


def test_secrets_reach_no_artifact(holding):
    secrets = dict.fromkeys([".env", "keys/id_rsa"], "hunter2hunter2\n")
    scrooge = holding(FILES | secrets | {".scrooge.toml": 'allow = [".env", "id_rsa"]\n'})
    assert indexed(scrooge).keys() == {*FILES, ".scrooge.toml"}
    tables = list(scrooge.session.store.path.rglob("*.parquet"))
    assert tables and not any("hunter2" in str(read_table(path).to_pylist()) for path in tables)


def test_too_many_files_are_refused(holding, home):
    set_personal(home, max_files=3)
    assert indexed(holding(FILES)) == FILES
    scrooge = holding({"fourth.py": function("fourth")})
    with pytest.raises(ScroogeError, match=r"more than 3 files.*max_files.*config ignore"):
        indexed(scrooge)


@posix_only
def test_a_pipe_in_place_of_a_file_is_not_opened(repo, home):
    set_personal(home)
    repo.commit(FILES)
    (repo.root / "main.py").unlink()
    os.mkfifo(repo.root / "main.py")
    assert indexed(Scrooge(repo.root)).keys() == FILES.keys() - {"main.py"}
