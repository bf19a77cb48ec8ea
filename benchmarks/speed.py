"""Scrooge beside semble, ripgrep and git, interleaved in one run.

    python benchmarks/speed.py DJANGO --semble VENV [--rounds 9] [--builds 3]

VENV is a virtual environment with `semble[mcp]==0.7.0`. Set SEMBLE_MODEL_NAME to use a local model.
The queries and the edited file suit Django; the options below name others. Linux only.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from pathlib import Path
from statistics import median
from typing import NamedTuple

import harness
from harness import SCROOGE, PeakMemory, folder_bytes, interleaved, run, seconds

from scrooge.indexer.embedding.embedder import load_embedder, model_inputs
from scrooge.indexer.embedding.text import chunk_texts
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.search import Search

QUESTIONS = (
    "how are database migrations applied",
    "csrf token validation",
    "render a template with context",
    "cache middleware key prefix",
    "password hashing algorithm upgrade",
    "resolve url pattern to view",
    "form field validation errors",
    "queryset lazy evaluation",
    "session cookie expiry",
)
MEGABYTE = 1e6
BARE_SAMPLE = 6000  # texts

# Times one search for each line that it reads.
SEMBLE_WARM = """
import sys, time
from semble import SembleIndex
index = SembleIndex.from_path(sys.argv[1])
for line in sys.stdin:
    started = time.perf_counter()
    index.search(line.strip(), top_k=8)
    print(time.perf_counter() - started, flush=True)
"""


class Row(NamedTuple):
    name: str
    ours: float
    peer: float | None
    unit: str

    def __str__(self) -> str:
        if self.peer is None:
            return f"| {self.name} | {self.ours:.4g} {self.unit} | | |"
        ratio = self.ours / self.peer
        values = " | ".join(f"{value:.4g} {self.unit}" for value in (self.ours, self.peer))
        return f"| {self.name} | {values} | {ratio:.2f} |"


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.options = options
        self.repo = harness.clone(options.corpus, folder / "ours")
        self.peer_repo = harness.clone(options.corpus, folder / "peer")
        self.cache = folder / "semble-cache"
        os.environ["SEMBLE_CACHE_LOCATION"] = str(self.cache)
        self.edits = count()
        time.sleep(1.1)  # files written in the index's own second are hashed by every status
        run(self.repo, "git", "status")

    def query(self, text: str = QUESTIONS[0]) -> str:
        return run(self.repo, SCROOGE, "query", text)

    def semble(self, text: str = QUESTIONS[0]) -> str:
        return run(self.peer_repo, self.options.semble / "bin" / "semble", "search", text)

    def edit(self, repo: Path) -> str:
        name = f"freshly_added_{next(self.edits)}"
        with (repo / self.options.file).open("a") as file:
            file.write(f"\n\ndef {name}(value):\n    return value\n")
        return name

    def semble_after_edit(self) -> None:
        self.semble(self.edit(self.peer_repo))

    def first_answer(self) -> Iterator[Row]:
        results: dict[Callable[[], str], list[tuple[float, int]]] = {}
        for _ in range(self.options.builds):
            shutil.rmtree(self.repo / ".scrooge", ignore_errors=True)
            shutil.rmtree(self.cache, ignore_errors=True)
            for work in (self.query, self.semble):
                with PeakMemory() as memory:
                    took = seconds(work)
                harness.stop_builders()
                results.setdefault(work, []).append((took, memory.largest))
        ours, peer = ([*map(median, zip(*each, strict=True))] for each in results.values())
        yield Row("No index to first answer", ours[0], peer[0], "s")
        yield Row("Its largest process", ours[1] / MEGABYTE, peer[1] / MEGABYTE, "MB")

    def vector_stage(self) -> Iterator[Row]:
        files = harness.open_snapshot(self.repo).files
        texts = sorted(
            {t for each in files for t in chunk_texts(each.path, each.chunks, each.lines)}
        )
        embedder = load_embedder()
        sample = texts[:: max(1, len(texts) // BARE_SAMPLE)]
        inputs = [model_inputs(embedder.token_ids(text)) for text in sample]
        cores = len(os.sched_getaffinity(0))

        def one_core(first: int) -> None:
            for each in inputs[first::cores]:
                embedder.session.run(None, each)

        def bare() -> float:
            with ThreadPoolExecutor(cores) as pool:
                took = seconds(lambda: list(pool.map(one_core, range(cores))))
            return took * len(texts) / len(sample)

        shutil.rmtree(self.repo / ".scrooge" / "vectors", ignore_errors=True)
        before, ours, after = bare(), seconds(lambda: run(self.repo, SCROOGE, "build")), bare()
        yield Row("Vector stage, to bare onnxruntime", ours, (before + after) / 2, "s")
        sizes = (folder_bytes(each) / MEGABYTE for each in (self.repo / ".scrooge", self.cache))
        yield Row("On disk", next(sizes), next(sizes), "MB")

    def whole_processes(self) -> Iterator[Row]:
        ours, theirs, symbol = cycle(QUESTIONS), cycle(QUESTIONS), self.options.symbol
        works = {
            "semble": lambda: self.semble(next(theirs)),
            "query": lambda: self.query(next(ours)),
        }
        for command in ("lookup", "source", "callers"):
            works[command] = lambda command=command: run(self.repo, SCROOGE, command, symbol)
        times = interleaved(self.options.rounds, works)
        peer = times.pop("semble")
        for name, took in times.items():
            yield Row(f"`{name}`, whole process", took, peer, "s")
        timed = ["/usr/bin/time", "-f", "%M", SCROOGE, "query", QUESTIONS[0]]
        done = subprocess.run(timed, cwd=self.repo, capture_output=True, text=True, check=True)
        assert "lexical ranking" not in done.stdout
        yield Row("`query`, memory", int(done.stderr) * 1024 / MEGABYTE, None, "MB")

    def warm(self) -> Iterator[Row]:
        answer, rounds = harness.warm_answers(self.repo), 5 * self.options.rounds
        command = [self.options.semble / "bin" / "python", "-P", "-c", SEMBLE_WARM, self.peer_repo]
        pipe, pairs = subprocess.PIPE, []
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as peer:
            for _, text in zip(range(rounds), cycle(QUESTIONS), strict=False):
                print(text, file=peer.stdin, flush=True)
                theirs = float(next(iter(peer.stdout or ())))
                pairs.append((seconds(lambda text=text: answer(Search(query=text))), theirs))
        ours, theirs = (1000 * median(each) for each in zip(*pairs, strict=True))
        yield Row("Search in a warm process", ours, theirs, "ms")

        literal, questions = self.options.literal, cycle(QUESTIONS)
        with harness.mcp_server(self.repo) as call:
            works = {
                "status": lambda: run(self.repo, "git", "status"),
                "search": lambda: call("search", query=next(questions)),
                "lookup": lambda: call("lookup", symbol=self.options.symbol),
                "grep": lambda: answer(Grep(pattern=literal)),
                "rg": lambda: run(self.repo, "rg", "-n", literal, "."),
            }
            ms = {name: 1000 * took for name, took in interleaved(rounds, works).items()}
        for name in ("search", "lookup"):
            yield Row(f"MCP {name}, to `git status`", ms[name], ms["status"], "ms")
        yield Row("Warm grep, to `rg`", ms["grep"], ms["rg"], "ms")

    def after_edits(self) -> Iterator[Row]:
        def ours() -> None:
            name = self.edit(self.repo)
            assert f"def {name}" in self.query(name)

        times = interleaved(self.options.rounds, {"ours": ours, "peer": self.semble_after_edit})
        yield Row("Query after a one-file edit", times["ours"], times["peer"], "s")

    def commits(self) -> Iterator[Row]:
        def commit(*config: str) -> float:
            self.edit(self.repo)
            run(self.repo, "git", "add", self.options.file)
            return seconds(
                lambda: run(self.repo, "git", *config, "commit", "-qm", "Add a function")
            )

        run(self.repo, SCROOGE, "hooks", "install")
        rows = []
        for _ in range(self.options.rounds):
            plain = commit("-c", f"core.hooksPath={os.devnull}")
            run(self.repo, SCROOGE, "build")
            hooked = commit()
            indexed = hooked + seconds(lambda: harness.wait_until_indexed(self.repo))
            assert json.loads(run(self.repo, SCROOGE, "status", "--json"))["vectors"] == 1
            rows.append((plain, hooked, indexed, seconds(self.semble_after_edit)))
        plain, hooked, indexed, peer = map(median, zip(*rows, strict=True))
        yield Row("`git commit`, to one without hooks", 1000 * hooked, 1000 * plain, "ms")
        yield Row("One-file commit until fully indexed", indexed, peer, "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--semble", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--builds", type=int, default=3)
    parser.add_argument("--file", default="django/utils/text.py", help="a Python file to edit")
    parser.add_argument("--symbol", default="QuerySet.get_or_create")
    parser.add_argument("--literal", default="get_or_create")
    options = parser.parse_args()
    with harness.scratch() as folder:
        bench = Bench(folder, options)
        print("| Measure | Scrooge | Peer | Ratio |\n|---|---|---|---|")
        for part in (
            *(bench.first_answer, bench.vector_stage, bench.whole_processes),
            *(bench.warm, bench.after_edits, bench.commits),
        ):
            for row in part():
                print(row, flush=True)


if __name__ == "__main__":
    main()
