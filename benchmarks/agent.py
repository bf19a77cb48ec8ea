"""What a model spends on the same questions with Scrooge, and with plain shell tools.

    python benchmarks/agent.py CORPUS [--tasks 10] [--model NAME] [--dry-run] [--json]

It needs the `agent-benchmark` extra and ANTHROPIC_API_KEY. A run costs money, and sends the code
that the model asks for to the API. A dry run lists the tasks, and does neither.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import agent_shell
from agent_tasks import Task, derive_tasks
from harness import clone, run, scratch

from scrooge.indexer.errors import ScroogeError
from scrooge.query.agents.instructions import server_instructions
from scrooge.query.api import Scrooge
from scrooge.query.index import upkeep
from scrooge.query.serve.schema import PREFIX, parse_request, tool_schemas

MODEL = "claude-sonnet-5-6"
MOST_TURNS = 15
MOST_REPLY_TOKENS = 8192
SYSTEM = (
    "You answer questions about the code repository that your tools read. Paths are relative to "
    "its root. End with the answer between <answer> and </answer>: one item a line, nothing else."
)
LEFT_OUT = ("reindex", "statistics")  # one writes, and the other is not about the code
MEASURES = ("input_tokens", "output_tokens", "tool_calls", "turns", "seconds")


class Arm(NamedTuple):
    """One way of working: what the model is told, and the tools that it gets."""

    name: str
    system: str
    tools: list[dict[str, Any]]
    call: Callable[[str, Mapping[str, Any]], str]


@dataclass
class Outcome:
    input_tokens: int = 0
    output_tokens: int = 0
    tool_calls: int = 0
    turns: int = 0
    seconds: float = 0
    correct: bool = False
    stop_reason: str = "turn limit"
    reply: str = ""


def scrooge_arm(scrooge: Scrooge) -> Arm:
    """The MCP server's own tools and instructions, tied to one repository."""
    tools = []
    for tool in tool_schemas():
        if tool["name"].removeprefix(PREFIX) not in LEFT_OUT:
            schema = tool.pop("inputSchema")
            del schema["properties"]["repo_path"]
            tools.append(tool | {"input_schema": schema})

    def call(name: str, arguments: Mapping[str, Any]) -> str:
        return scrooge.ask(parse_request(name, arguments)[0]).content

    return Arm("scrooge", f"{SYSTEM}\n\n{server_instructions()}", tools, call)


def shell_arm(repo: Path, folder: Path) -> Arm:
    """It gets a copy of the files, with no index, no git folder and no links."""
    run(repo, "git", "-c", "core.symlinks=false", "checkout-index", "-a", f"--prefix={folder}/")
    properties = {"command": {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": ["command"]}
    tool = {"name": "shell", "description": agent_shell.description(), "input_schema": schema}

    def call(name: str, arguments: Mapping[str, Any]) -> str:
        return agent_shell.run_pipeline(folder, str(arguments.get("command", "")))

    return Arm("shell", SYSTEM, [tool], call)


def attempt(client: Any, model: str, arm: Arm, task: Task) -> Outcome:
    outcome, started = Outcome(), time.perf_counter()
    messages: list[dict[str, Any]] = [{"role": "user", "content": task.question}]
    while outcome.turns < MOST_TURNS:
        response = client.messages.create(
            model=model,
            max_tokens=MOST_REPLY_TOKENS,
            system=arm.system,
            tools=arm.tools,
            messages=messages,
        )
        usage = response.usage
        cached = (usage.cache_read_input_tokens or 0) + (usage.cache_creation_input_tokens or 0)
        outcome.turns += 1
        outcome.input_tokens += usage.input_tokens + cached
        outcome.output_tokens += usage.output_tokens
        if response.stop_reason != "tool_use":
            outcome.stop_reason = response.stop_reason
            outcome.reply = "".join(each.text for each in response.content if each.type == "text")
            outcome.correct = task.is_correct(outcome.reply)
            break
        results = [_result(arm, each) for each in response.content if each.type == "tool_use"]
        outcome.tool_calls += len(results)
        messages.append({"role": "assistant", "content": response.content})
        messages.append({"role": "user", "content": results})
    outcome.seconds = time.perf_counter() - started
    return outcome


def _result(arm: Arm, use: Any) -> dict[str, Any]:
    result = {"type": "tool_result", "tool_use_id": use.id}
    try:
        if all(tool["name"] != use.name for tool in arm.tools):
            raise agent_shell.RefusedError(f"there is no tool named {use.name}")
        return result | {"content": arm.call(use.name, use.input)}
    except (agent_shell.RefusedError, ScroogeError) as error:
        return result | {"content": str(error), "is_error": True}


def run_tasks(
    client: Any, model: str, arms: Sequence[Arm], tasks: Sequence[Task]
) -> tuple[list[dict[str, Any]], str]:
    """The tasks that both arms finished, and the failure of the API that ended the run, if any."""
    import anthropic

    rows = []
    for number, task in enumerate(tasks):
        print(f"{number + 1}/{len(tasks)} {task.question}", file=sys.stderr)
        order = arms[:: -1 if number % 2 else 1]  # neither always meets the API first
        try:
            outcomes = {arm.name: asdict(attempt(client, model, arm, task)) for arm in order}
        except anthropic.AnthropicError as error:
            return rows, f"the API failed at task {number + 1}: {' '.join(str(error).split())}"
        rows.append(_described(task) | outcomes)
    return rows, ""


def _described(task: Task) -> dict[str, Any]:
    return {"kind": task.kind, "question": task.question, "expected": task.expected}


def totals(rows: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, float]]:
    return {
        arm: {key: sum(row[arm][key] for row in rows) for key in ("correct", *MEASURES)}
        for arm in ("scrooge", "shell")
    }


def table(rows: Sequence[Mapping[str, Any]]) -> str:
    groups = {row["kind"]: [each for each in rows if each["kind"] == row["kind"]] for row in rows}
    heads = "".join(f"{key.replace('_', ' '):>15}" for key in MEASURES)
    lines = [f"{'':28}{'correct':>8}{heads}"]
    for kind, group in (groups | {"all": rows}).items():
        for arm, sums in totals(group).items():
            cells = "".join(f"{round(sums[key], 1):>15,}" for key in MEASURES)
            lines.append(f"{kind:20}{arm:8}{sums['correct']:>4}/{len(group):<3}{cells}")
    ours, plain = totals(rows).values()
    ratios = (f"{ours[key] / plain[key]:.2f}" if plain[key] else "-" for key in MEASURES)
    return "\n".join([*lines, f"{'scrooge / shell':36}{''.join(f'{each:>15}' for each in ratios)}"])


def _connect(base_url: str | None) -> Any:
    try:
        import anthropic
    except ImportError:
        raise ScroogeError("install Scrooge with its `agent-benchmark` extra") from None
    if not (key := os.environ.get("ANTHROPIC_API_KEY")):
        raise ScroogeError("set ANTHROPIC_API_KEY, or list the tasks with --dry-run")
    return anthropic.Anthropic(api_key=key, base_url=base_url)


def benchmark(options: argparse.Namespace) -> None:
    client = None if options.dry_run else _connect(options.base_url)
    if not (options.corpus / ".git").exists():
        raise ScroogeError(f"{options.corpus} is not the root of a git repository")
    with scratch() as folder:
        (folder / "indexed").mkdir()
        repo = clone(options.corpus, folder / "indexed" / options.corpus.resolve().name)
        with Scrooge(repo) as scrooge:
            built = upkeep.build(scrooge.session, vectors=not options.dry_run)
            tasks = derive_tasks(built.snapshot, options.tasks, options.seed)
            if not tasks:
                raise ScroogeError(f"{options.corpus} has too little code to ask about")
            if client is None:
                listed = [f"{t.kind}: {t.question}\n  {', '.join(t.expected)}" for t in tasks]
                report = {"tasks": list(map(_described, tasks))}
                return print(json.dumps(report) if options.json else "\n".join(listed))
            arms = scrooge_arm(scrooge), shell_arm(repo, folder / "plain")
            rows, failure = run_tasks(client, options.model, arms, tasks)
    report = {"model": options.model, "commit": built.snapshot.commit, "notes": built.notes}
    report |= {"tasks": rows, "totals": totals(rows)}
    if rows:
        print(json.dumps(report) if options.json else "\n".join([table(rows), *built.notes]))
    if failure:
        raise ScroogeError(failure)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="a git repository; its HEAD is cloned")
    parser.add_argument("--tasks", type=int, default=10, help="how many, over the five kinds")
    parser.add_argument("--seed", type=int, default=0, help="another gives other tasks")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--base-url", help="the API's address, if not the usual one")
    parser.add_argument("--dry-run", action="store_true", help="list the tasks and their answers")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    if options.tasks < 1:
        parser.error("--tasks must be 1 or more")
    try:
        benchmark(options)
    except ScroogeError as error:
        print(f"agent.py: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
