"""What the benchmarks share: a scratch home, clones of a corpus, timers, and an MCP client."""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from scrooge.indexer.settings import Settings
from scrooge.query.api import Scrooge
from scrooge.query.index.snapshot import Snapshot

SCROOGE = str(Path(sys.executable).with_name("scrooge"))
COMMENT_MARKS = {".py": "#", ".rb": "#"} | dict.fromkeys(
    (".js", ".ts", ".go", ".rs", ".java"), "//"
)


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder, with a home in it for this process and its children."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name).resolve() / "home"
        home.mkdir()
        (home / ".gitconfig").write_text(
            "[user]\nname = Benchmark\nemail = benchmark@example.com\n[gc]\nauto = 0\n"
        )
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
        os.environ.update(HOME=str(home), SCROOGE_HOME=str(home / ".scrooge"))
        os.environ.pop("XDG_CACHE_HOME", None)
        try:
            yield home.parent
        finally:
            stop_builders()
            os.environ.clear()
            os.environ.update(before)


def run(folder: Path, *command: object) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    has_found_nothing = command[0] == SCROOGE and done.returncode == 1 and not done.stderr
    if done.returncode and not has_found_nothing:
        raise RuntimeError(f"{command} failed: {done.stderr or done.stdout}")
    return done.stdout


def clone(corpus: Path, target: Path) -> Path:
    run(target.parent, "git", "clone", "-q", corpus.resolve(), target)
    return target


def add_comment(repo: Path, text: str, chooser: random.Random) -> None:
    """Edit one source file, chosen at random."""
    names = run(repo, "git", "ls-files", "-z").split("\0")
    path = repo / chooser.choice([name for name in names if Path(name).suffix in COMMENT_MARKS])
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{COMMENT_MARKS[path.suffix]} {text}\n")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def interleaved(rounds: int, works: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """The median seconds of each. They take turns, so that drift in the machine hits all alike."""
    times = [{name: seconds(work) for name, work in works.items()} for _ in range(rounds)]
    return {name: median(each[name] for each in times) for name in works}


def folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _started(*modules: str) -> list[psutil.Process]:
    """The processes of the scratch home that run one of these modules."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            is_named = not set(modules).isdisjoint(process.cmdline())
            if is_named and process.environ().get("HOME") == os.environ["HOME"]:
                found.append(process)
    return found


def builders() -> list[psutil.Process]:
    return _started("scrooge.githooks.builder", "scrooge.githooks.trigger")


def residents() -> list[psutil.Process]:
    return _started("scrooge.query.cli.resident")


def stop_builders() -> None:
    """And the resident process, which could start another."""
    for find in (residents, builders):
        for process in find():
            with contextlib.suppress(psutil.Error):
                process.kill()


class PeakMemory:
    """While open, follows every other process of the scratch home. Linux only."""

    def __init__(self) -> None:
        self.together = 0  # the highest sum of their resident memory, in bytes
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow)

    def __enter__(self) -> "PeakMemory":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def _follow(self) -> None:
        # Each process is examined once, so that this takes little of the cores that it measures.
        ours: dict[int, psutil.Process | None] = {os.getpid(): None}
        while not self._stop.wait(0.2):
            total = 0
            for pid in psutil.pids():
                with contextlib.suppress(psutil.Error):
                    if pid not in ours:
                        ours[pid], process = None, psutil.Process(pid)
                        if process.environ().get("HOME") == os.environ["HOME"]:
                            ours[pid] = process
                    if process := ours[pid]:
                        total += process.memory_info().rss
            self.together = max(self.together, total)


@contextlib.contextmanager
def mcp_server(repo: Path) -> Iterator[Callable[..., str]]:
    """Yields `call(tool, **arguments)`. Bare JSON lines, so that no client library is timed."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [SCROOGE, "serve"], cwd=repo, stdin=pipe, stdout=pipe, text=True
    ) as server:

        def send(method: str, **fields: Any) -> None:
            message = {"jsonrpc": "2.0", "method": method, **fields}
            print(json.dumps(message), file=server.stdin, flush=True)

        def request(method: str, **params: Any) -> Any:
            send(method, id=1, params=params)
            return json.loads(next(iter(server.stdout or ())))["result"]

        def call(tool: str, **arguments: Any) -> str:
            result = request("tools/call", name=f"scrooge_{tool}", arguments=arguments)
            if result.get("isError"):
                raise RuntimeError(result)
            return result["content"][0]["text"]

        client = {"name": "benchmark", "version": "1"}
        request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send("notifications/initialized")
        yield call


def open_snapshot(repo: Path) -> Snapshot:
    return Scrooge(repo).session.refresh(Settings())[0]


def wait_until_indexed(repo: Path) -> None:
    """Until HEAD has a manifest, and the builder has no vectors left to make."""
    store, head = repo / ".scrooge", run(repo, "git", "rev-parse", "HEAD").strip()
    while not any(store.glob(f"commits/{head}/*.json")) or any(store.glob("queue/*")):
        time.sleep(0.02)
