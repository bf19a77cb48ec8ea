"""Scrooge beside semble, codegraph and ripgrep, interleaved in one run.

    python benchmarks/speed.py DJANGO --semble VENV [--codegraph PROGRAM] [--rounds 9] [--builds 3]

VENV is a virtual environment with `semble[mcp]==0.7.0`. Set SEMBLE_MODEL_NAME to use a local model.
No question or name is asked twice: both are drawn from the corpus, which is in Python. Linux only.
"""

import argparse
import os
import shutil
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

import harness
from harness import SCROOGE, PeakMemory, folder_bytes, interleaved, run, seconds
from questions import names_in, questions_in

MEGABYTE = 1e6
IDLE_SECONDS = 60
# Without these, codegraph would use the network or leave a process behind.
CODEGRAPH_SETTINGS = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}
HEADER = "| Measure | Scrooge | Peer | Ratio | Target | codegraph |\n|---|---|---|---|---|---|"


class Row(NamedTuple):
    name: str
    unit: str
    ours: float
    peer_name: str = ""
    peer: float | None = None
    target: float | None = None
    codegraph: float | None = None

    def __str__(self) -> str:
        def amount(value: float | None) -> str:
            scale = 1000 if self.unit == "ms" else 1
            return "" if value is None else f"{float(f'{scale * value:.3g}'):g} {self.unit}"

        ratio = f"{self.ours / self.peer:.2f}" if self.peer else ""
        peer = f"{self.peer_name} {amount(self.peer)}".strip()
        cells = self.name, amount(self.ours), peer, ratio, self.target or "", amount(self.codegraph)
        return f"| {' | '.join(map(str, cells))} |"


class Bench:
    """Each tool has a clone of its own, so that none finds another's index among the files."""

    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.options = options
        tools = ["scrooge", "semble", *(["codegraph"] if options.codegraph else [])]
        self.repos = {tool: harness.clone(options.corpus, folder / tool) for tool in tools}
        self.repo = self.repos["scrooge"]
        self.cache = folder / "semble-cache"
        os.environ.update(CODEGRAPH_SETTINGS, SEMBLE_CACHE_LOCATION=str(self.cache))
        self.edits = count()
        # Each tool is asked the same ones, in the same order.
        questions, names = questions_in(self.repo), names_in(self.repo)
        self.questions = {tool: iter(questions) for tool in tools}
        self.names = {tool: iter(names) for tool in (*tools, "rg")}
        time.sleep(1.1)  # files written in the index's own second are hashed by every status
        run(self.repo, "git", "status")

    def search(self, tool: str, text: str = "") -> str:
        command = {
            "scrooge": (SCROOGE, "query"),
            "semble": (self.options.semble / "bin" / "semble", "search"),
            "codegraph": (self.options.codegraph, "explore"),
        }[tool]
        return run(self.repos[tool], *command, text or next(self.questions[tool]))

    def codegraph(self, *arguments: str) -> str:
        return run(self.repos["codegraph"], self.options.codegraph, *arguments)

    def ripgrep(self) -> str:
        return run(self.repo, "rg", "-n", next(self.names["rg"]), ".")

    def for_each_tool(self, work: Callable[[str], object]) -> dict[str, Callable[[], object]]:
        return {tool: lambda tool=tool: work(tool) for tool in self.repos}

    def beside_semble(self, name: str, unit: str, by_tool: dict, target: float | None) -> Row:
        ours, peer = by_tool["scrooge"], by_tool["semble"]
        return Row(name, unit, ours, "semble", peer, target, by_tool.get("codegraph"))

    def first_answer(self) -> Iterator[Row]:
        def from_nothing(tool: str) -> None:
            if tool == "codegraph":
                self.codegraph("init", "-y", ".")
            self.search(tool)

        runs: dict[str, list[tuple[float, float, float]]] = {tool: [] for tool in self.repos}
        for _ in range(self.options.builds):
            harness.stop_builders()
            for folder in self.stores().values():
                shutil.rmtree(folder, ignore_errors=True)
            for tool, work in self.for_each_tool(from_nothing).items():
                with PeakMemory() as memory:
                    first = complete = seconds(work)
                    if tool == "scrooge":
                        complete += seconds(lambda: harness.wait_until_indexed(self.repo))
                if tool == "scrooge":
                    assert not self.search(tool).startswith("["), "the index is not complete"
                    harness.stop_builders()  # or else they would count as the next tool's
                    for peer in self.repos.keys() - {tool}:
                        next(self.questions[peer])
                runs[tool].append((first, complete, memory.together / MEGABYTE))
        first, complete, memory = (
            {tool: median(each[column] for each in runs[tool]) for tool in runs}
            for column in range(3)
        )
        sizes = {tool: folder_bytes(path) / MEGABYTE for tool, path in self.stores().items()}
        yield self.beside_semble("No index to first search answer", "s", first, 0.5)
        yield self.beside_semble("No index to complete, vectors too", "s", complete, 4)
        yield self.beside_semble("Memory of all processes meanwhile", "MB", memory, None)
        yield self.beside_semble("Index on disk", "MB", sizes, None)

    def stores(self) -> dict[str, Path]:
        return {tool: repo / f".{tool}" for tool, repo in self.repos.items()} | {
            "semble": self.cache
        }

    def commands(self) -> Iterator[Row]:
        times = interleaved(self.options.rounds, self.for_each_tool(self.search))
        yield self.beside_semble("`query`, whole process", "ms", times, 0.1)
        for command in ("lookup", "callers", "grep"):
            works = {
                "scrooge": lambda command=command: run(
                    self.repo, SCROOGE, command, next(self.names["scrooge"])
                ),
                "rg": self.ripgrep,
            }
            times = interleaved(5 * self.options.rounds, works)
            name, target = f"`{command}`, whole process", 1 if command == "lookup" else None
            yield Row(name, "ms", times["scrooge"], "`rg -n`", times["rg"], target)

    def over_mcp(self) -> Iterator[Row]:
        with harness.mcp_server(self.repo) as call:
            works = {
                "search": lambda: call("search", query=next(self.questions["scrooge"])),
                "rg": self.ripgrep,
            }
            times = interleaved(5 * self.options.rounds, works)
        yield Row(
            "MCP search, freshness included", "ms", times["search"], "`rg -n`", times["rg"], 0.25
        )

    def after_edits(self) -> Iterator[Row]:
        def edit_and_search(tool: str) -> None:
            name = f"freshly_added_{next(self.edits)}"
            with (self.repos[tool] / self.options.file).open("a") as file:
                file.write(f"\n\ndef {name}(value):\n    return value\n")
            if tool == "codegraph":
                self.codegraph("sync")
            answer = self.search(tool, name)
            assert tool != "scrooge" or (f"def {name}" in answer and "lexical" not in answer)

        times = interleaved(self.options.rounds, self.for_each_tool(edit_and_search))
        yield self.beside_semble("`query` after a one-file edit", "ms", times, 0.1)

    def at_rest(self) -> Iterator[Row]:
        (resident,) = harness.residents()
        family = [resident, *resident.children()]
        before = sum(sum(each.cpu_times()[:2]) for each in family)
        time.sleep(IDLE_SECONDS)
        used = sum(sum(each.cpu_times()[:2]) for each in family) - before
        yield Row(f"Resident process: processor time in {IDLE_SECONDS} s of rest", "ms", used)
        memory = sum(each.memory_info().rss for each in family) / MEGABYTE
        yield Row("Its memory after all of the above, with its parser's", "MB", memory)

    def alone(self) -> Iterator[Row]:
        run(self.repo, SCROOGE, "config", "set", "--local", "resident", "false")
        times = interleaved(self.options.rounds, self.for_each_tool(self.search))
        yield self.beside_semble("`query` with the resident process off", "ms", times, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--semble", type=Path, required=True)
    parser.add_argument("--codegraph", type=Path)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--builds", type=int, default=3)
    parser.add_argument("--file", default="django/utils/text.py", help="a Python file to edit")
    options = parser.parse_args()
    with harness.scratch() as folder:
        bench = Bench(folder, options)
        print(HEADER)
        for part in (
            *(bench.first_answer, bench.commands, bench.over_mcp),
            *(bench.after_edits, bench.at_rest, bench.alone),
        ):
            for row in part():
                print(row, flush=True)


if __name__ == "__main__":
    main()
